// Paths are read as text, by the rules of the policy's platform. The file system is never asked.
import { asciiLowerCase } from "../text.ts";
import type { MatchOptions, Platform } from "../types.ts";

export interface ResolvedProgram {
  /** Normalized; absolute unless the working or home directory was needed and not given. */
  path: string;
  /** The key of its last component. */
  name: string;
}

/** The name under which a program's rules and `host_executable` list are found. */
export function executableKey(name: string, platform: Platform): string {
  return platform === "windows" ? asciiLowerCase(name).replace(/\.(exe|cmd|bat|com)$/, "") : name;
}

/** Splits a path into its root, which is empty unless the path is absolute, and the rest. */
export function splitRoot(path: string, platform: Platform): [root: string, rest: string] {
  if (platform === "posix") return [path[0] === "/" ? "/" : "", path];
  const plain = path.replaceAll("/", "\\").replace(/^\\\\[?.]\\(?:(?=[a-z]:)|UNC(\\))/i, "$1$1");
  const root = /^[a-z]:\\|^\\\\[^\\]+\\[^\\]+/i.exec(plain)?.[0] ?? "";
  return [root[1] === ":" ? root.toUpperCase() : root && `${root}\\`, plain.slice(root.length)];
}

export function resolveProgram(token: string, platform: Platform, place?: MatchOptions): ResolvedProgram | undefined {
  const windows = platform === "windows";
  const separator = windows ? "\\" : "/";
  const fromHome = (windows ? /^~($|[\\/])/ : /^~($|\/)/).test(token);
  if (token === "~" && !place?.home) return undefined;
  let [root, rest] = splitRoot(fromHome && place?.home ? place.home + token.slice(1) : token, platform);
  if (!root && !fromHome) {
    const [cwdRoot, cwd] = splitRoot(place?.cwd ?? "", platform);
    // `C:tool` is relative to that drive's own directory, which is known only for the current drive.
    const drive = windows && /^[a-z]:/i.test(rest) ? rest.slice(0, 2).toUpperCase() : "";
    rest = rest.slice(drive.length);
    root = cwdRoot.startsWith(drive) ? cwdRoot : "";
    if (root && rest[0] !== separator) rest = cwd + separator + rest;
  }
  const parts: string[] = [];
  for (const part of rest.split(separator)) {
    if (part === ".." && (root || (parts.at(-1) ?? "..") !== "..")) parts.pop();
    else if (part !== "" && part !== ".") parts.push(part);
  }
  const name = parts.at(-1) ?? "..";
  return name === ".." ? undefined : { path: root + parts.join(separator), name: executableKey(name, platform) };
}

export function baseName(path: string): string {
  return path.slice(Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\")) + 1);
}
