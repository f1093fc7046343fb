// Which folders of a project Codex trusts. Trust is recorded outside the project, never by it.
import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { Diagnostic } from "../base/diagnostics.ts";
import { SourceFile } from "../compiler/source-file.ts";
import { TomlTable } from "../compiler/toml.ts";
import { upwardsFrom } from "./resolve-path.ts";
import { readSource } from "./sources.ts";

export interface TrustConfig {
  markers: string[];
  trusted: Map<string, boolean>;
}

/** Later files override earlier ones. */
export function readTrustConfig(paths: readonly string[], diagnostics: Diagnostic[]): TrustConfig {
  const config: TrustConfig = { markers: [".git"], trusted: new Map() };
  for (const input of paths.filter(existsSync).flatMap((path) => readSource(path, diagnostics))) {
    const file = new SourceFile(input, diagnostics);
    file.attempt(() => {
      const root = TomlTable.parse(file, "invalid-config");
      config.markers = root.strings("project_root_markers") ?? config.markers;
      const projects = root.table("projects");
      for (const path of projects?.keys() ?? []) {
        const level = projects!
          .table(path)!
          .read<string>(
            "trust_level",
            '"trusted" or "untrusted"',
            (value) => value === "trusted" || value === "untrusted",
          );
        if (level) config.trusted.set(path, level === "trusted");
      }
    });
  }
  return config;
}

export function realPathOf(path: string): string {
  return existsSync(path) ? realpathSync(path) : path;
}

function isFile(path: string): boolean {
  return existsSync(path) && statSync(path).isFile();
}

function hasMarker(folder: string, marker: string): boolean {
  const path = join(folder, marker);
  return marker === ".git" ? isFile(path) || existsSync(join(path, "HEAD")) : existsSync(path);
}

/** For a linked worktree, the main checkout, provided that it names the worktree in turn: anyone can write a `.git` file. */
function mainCheckoutOf(repository: string): string {
  const dotGit = join(repository, ".git");
  const pointer = isFile(dotGit) ? /^gitdir:(.*)/.exec(readFileSync(dotGit, "utf8"))?.[1] : undefined;
  if (pointer === undefined) return repository;
  const gitFolder = resolve(repository, pointer.trim());
  const backLink = join(gitFolder, "gitdir");
  if (basename(dirname(gitFolder)) !== "worktrees" || !isFile(backLink)) return repository;
  const isNamed = realPathOf(resolve(gitFolder, readFileSync(backLink, "utf8").trim())) === realPathOf(dotGit);
  return isNamed ? resolve(gitFolder, "../../..") : repository;
}

/** Each folder from the project root down to `cwd`, and whether it is trusted. */
export function projectFolders(
  cwd: string,
  { markers, trusted }: TrustConfig,
): { folder: string; isTrusted: boolean }[] {
  const upwards = upwardsFrom(cwd);
  const rootAt = Math.max(
    0,
    upwards.findIndex((folder) => markers.some((marker) => hasMarker(folder, marker))),
  );
  const repository = upwards.find((folder) => hasMarker(folder, ".git"));
  const entryFor = (folder: string): boolean | undefined => trusted.get(realPathOf(folder)) ?? trusted.get(folder);
  const inherited =
    entryFor(upwards[rootAt]!) ?? (repository === undefined ? undefined : entryFor(mainCheckoutOf(repository)));
  return upwards
    .slice(0, rootAt + 1)
    .reverse()
    .map((folder) => ({ folder, isTrusted: entryFor(folder) ?? inherited ?? false }));
}
