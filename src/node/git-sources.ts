// Reads a policy as a git revision has it. The path is looked up in the revision alone: what the working tree has
// there, be it a link to somewhere else, is part of the change under review.
import { spawnSync } from "node:child_process";
import { existsSync, lstatSync } from "node:fs";
import { join, relative, resolve, sep } from "node:path";
import { RulescError } from "../base/errors.ts";
import { isRuleFileName, kindOfName } from "../compiler/source-names.ts";
import { MAX_TABLE_BYTES } from "../runtime/table/container.ts";
import { compareStrings } from "../starlark/compare.ts";
import { causeOf } from "./files.ts";
import { upwardsFrom } from "./resolve-path.ts";

/** The top of the repository, or failing that the nearest folder above the path, from which git can look for it. */
function anchorOf(path: string): string {
  const upwards = upwardsFrom(resolve(path));
  const isTop = (folder: string): boolean => existsSync(join(folder, ".git")) && !lstatSync(folder).isSymbolicLink();
  return upwards.find(isTop) ?? upwards.slice(1).find(existsSync) ?? upwards[0]!;
}

/** Each file is named `REVISION:PATH`. There is none if the revision has no policy at `path`. */
export function readAtRevision(revision: string, path: string): { path: string; bytes: Buffer }[] {
  function fail(cause: string): never {
    throw new RulescError("git-failed", `cannot read ${path} at ${revision}: ${cause}`);
  }
  const anchor = anchorOf(path);
  function git(args: string[], input = ""): Buffer {
    const { error, status, stdout, stderr } = spawnSync("git", ["-C", anchor, ...args], {
      input,
      maxBuffer: MAX_TABLE_BYTES,
    });
    if (status === 0) return stdout;
    const said = error ? `git: ${causeOf(error)}` : stderr.toString().trim();
    return fail(said.replace(/^fatal: /, "") || "git knows no such revision");
  }
  const tree = git(["rev-parse", "--verify", "--quiet", "--end-of-options", `${revision}^{tree}`])
    .toString()
    .trim();
  const prefix = git(["rev-parse", "--show-prefix"]).toString().replace(/\n$/, "");
  const target = prefix + relative(anchor, path).replaceAll(sep, "/");

  function lookUp(name: string): { id?: string; kind?: string; bytes: Buffer } {
    if (name.includes("\n")) fail("a file's name holds a line feed");
    const output = git(["cat-file", "--batch", "--follow-symlinks"], `${tree}:${name}\n`);
    const start = output.indexOf(10) + 1;
    const [, id, kind] = /^(\w+) (blob|tree) \d+\n$/.exec(output.subarray(0, start).toString()) ?? [];
    return { id, kind, bytes: output.subarray(start, -1) };
  }

  const { id, kind, bytes } = lookUp(target);
  if (kind === "blob") return [{ path: `${revision}:${join(path)}`, bytes }];
  if (id === undefined) {
    // git also calls an object missing that a partial clone lacks, or that is a submodule.
    const isListed = git(["--literal-pathspecs", "ls-tree", "--full-tree", tree, "--", target]).length > 0;
    return isListed || bytes.length > 0 ? fail("it was not a file or folder in the repository then") : [];
  }
  return git(["ls-tree", "--full-tree", "-z", id])
    .toString()
    .split("\0")
    .flatMap((entry) => /^\d+ blob \w+\t(.*)$/s.exec(entry)?.[1] ?? [])
    .filter((name) => isRuleFileName(name) || kindOfName(name) === "settings")
    .sort(compareStrings)
    .map((name) => {
      const file = lookUp(target === "" ? name : `${target}/${name}`);
      if (file.kind !== "blob") fail(`${name} was not a file in the repository then`);
      return { path: `${revision}:${join(path, name)}`, bytes: file.bytes };
    });
}
