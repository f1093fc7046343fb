// The package as a user gets it: packed, unpacked, and with only the dependencies that it declares.
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, readdirSync, renameSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { ROOT, readText, scratch } from "./support/helpers.js";

const { scripts: _, ...manifest } = JSON.parse(readText("package.json"));
const project = scratch({ "node_modules/@types/": "", "home/": "" });
const env = { PATH: process.env.PATH, HOME: join(project, "home") };
const run = (program, args, cwd = project) => execFileSync(program, args, { cwd, env, encoding: "utf8" });

// From a copy without scripts, since `prepare` would build anew under the other tests.
const copy = scratch({ "package.json": JSON.stringify(manifest) });
for (const name of readdirSync(ROOT).filter((each) => !/^(?:node_modules|bench|\.git|package\.json)$/.test(each)))
  cpSync(join(ROOT, name), join(copy, name), { recursive: true });
run("npm", ["pack", "--offline", "--silent", "--pack-destination", project], copy);
const tarball = `rulesc-${manifest.version}.tgz`;
run("tar", ["-xzf", tarball]);
renameSync(join(project, "package"), join(project, "node_modules/rulesc"));
for (const name of [...Object.keys(manifest.dependencies), "@types/node"])
  symlinkSync(join(ROOT, "node_modules", name), join(project, "node_modules", name));

test("the tarball holds what the manifest names, and no source or test", () => {
  const packed = run("tar", ["-tzf", tarball])
    .replaceAll(/^package\//gm, "")
    .trim()
    .split("\n");
  const named = JSON.stringify([manifest.bin, manifest.exports]).match(/dist\/[^"]+/g);
  for (const path of named) assert.ok(packed.includes(path), path);
  const top = [...new Set(packed.map((path) => path.split("/")[0]))].sort();
  assert.equal(top, [
    "LICENSE",
    "README.md",
    "compiled",
    "dist",
    "docs",
    "marketplace",
    "package.json",
    "packs",
    "rules",
  ]);
});

test("its command runs by itself, from the starter policy to a deny", () => {
  const command = join(project, "node_modules/rulesc", manifest.bin.rulesc);
  run(command, ["init"]);
  run(command, ["compile", "rules", "-o", "policy.bin"]);
  const input = JSON.stringify({ tool_name: "Bash", tool_input: { command: "npm publish 2>&1" } });
  const { stdout } = spawnSync(command, ["hook", "claude", "policy.bin"], {
    cwd: project,
    env,
    input,
    encoding: "utf8",
  });
  assert.match(stdout, /"deny".*Releases go out from CI/);
});

test("a program written against release 1 type-checks, and prints what it printed then", () => {
  writeFileSync(join(project, "program.mts"), readText("test/compat/release-1/program.mts"));
  const tsc = [
    join(ROOT, "node_modules/typescript/bin/tsc"),
    ..."--strict --module nodenext --target es2022".split(" "),
  ];
  const { stdout, status } = spawnSync(process.execPath, [...tsc, "program.mts"], { cwd: project, encoding: "utf8" });
  assert.equal([stdout, status], ["", 0]);
  assert.fixture(run(process.execPath, ["program.mjs"]), readText("test/compat/release-1/output.txt"));
});

test.run();
