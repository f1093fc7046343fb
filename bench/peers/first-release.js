// Release 1, built from this repository's history with today's dependencies.
import { execFileSync } from "node:child_process";
import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

const COMMIT = "7e77b5b";
const ROOT = fileURLToPath(new URL("../..", import.meta.url));

export async function firstRelease(parent) {
  const cwd = join(parent, "release-1");
  mkdirSync(cwd);
  const input = execFileSync("git", ["archive", COMMIT], { cwd: ROOT, maxBuffer: 2 ** 28 });
  execFileSync("tar", ["-x"], { cwd, input });
  symlinkSync(join(ROOT, "node_modules"), join(cwd, "node_modules"));
  execFileSync(process.execPath, ["scripts/build.mjs"], { cwd });
  const load = (name) => import(pathToFileURL(join(cwd, "dist", name)));
  return { ...(await load("runtime.js")), ...(await load("judge.js")), program: join(cwd, "dist/cli/main.cjs") };
}
