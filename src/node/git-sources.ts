// Reads a policy as a git revision has it, without touching the working tree.
import { spawnSync } from "node:child_process";
import { statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { MAX_TABLE_BYTES } from "../runtime/container.ts";
import { RulescError } from "../runtime/errors.ts";
import { compareStrings } from "../starlark/compare.ts";
import { causeOf } from "./files.ts";
import { isRuleFileName, SETTINGS_FILE } from "./sources.ts";

/** `path` is a file or folder of the working tree. Each file is named `REVISION:PATH`. */
export function readAtRevision(revision: string, path: string): { path: string; bytes: Buffer }[] {
  function fail(cause: string): never {
    throw new RulescError("git-failed", `cannot read ${path} at ${revision}: ${cause}`);
  }
  const isFolder = statSync(path, { throwIfNoEntry: false })?.isDirectory();
  const folder = isFolder ? path : dirname(path);
  function git(args: string[], input = ""): Buffer {
    const { error, status, stdout, stderr } = spawnSync("git", ["-C", folder, ...args], {
      input,
      maxBuffer: MAX_TABLE_BYTES,
    });
    return status === 0
      ? stdout
      : fail(
          error
            ? `git: ${causeOf(error)}`
            : stderr
                .toString()
                .trim()
                .replace(/^fatal: /, "") || "git knows no such revision",
        );
  }
  const tree = git(["rev-parse", "--verify", "--quiet", "--end-of-options", `${revision}^{tree}`])
    .toString()
    .trim();
  const prefix = git(["rev-parse", "--show-prefix"]).toString().replace(/\n$/, "");
  const names = isFolder
    ? git(["ls-tree", "-z", tree, "./"])
        .toString()
        .split("\0")
        .flatMap((entry) => /^\d+ blob \w+\t(.*)$/s.exec(entry)?.[1] ?? [])
        .filter((name) => isRuleFileName(name) || name === SETTINGS_FILE)
        .sort(compareStrings)
    : [basename(path)];
  if (isFolder && !names.some(isRuleFileName)) fail("the folder held no .rules file then");
  return names.map((name) => {
    const output = name.includes("\n")
      ? fail("a file's name holds a line feed")
      : git(["cat-file", "--batch", "--follow-symlinks"], `${tree}:${prefix}${name}\n`);
    const start = output.indexOf(10) + 1;
    if (!/^\w+ blob \d+\n$/.test(output.subarray(0, start).toString()))
      fail(`${name} was not a file in the repository then`);
    return { path: `${revision}:${join(folder, name)}`, bytes: output.subarray(start, -1) };
  });
}
