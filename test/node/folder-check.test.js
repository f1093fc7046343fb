import { chmodSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { checkFolders } from "rulesc";
import { defaultPrograms } from "rulesc/programs";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { programsOf, scratch, throwsCode } from "../support/helpers.js";

const root = scratch({
  "app/src/a": "",
  "app/out/": "",
  "apple/": "",
  "secret/deep/": "",
  "bin/plain": "",
  "bin/tool": "",
});
const app = join(root, "app");
const folders = { cwd: app, readable: [app], writeable: [join(app, "out")] };
for (const [link, target] of Object.entries({
  away: "../secret/deep",
  home: "src",
  loop: "loop",
  "out/dangling": "../../secret/new",
}))
  symlinkSync(target, join(app, link));
symlinkSync(Buffer.from([0xff]), join(app, "raw"));
chmodSync(join(root, "bin/tool"), 0o755);

function check(line, where = folders, programs = defaultPrograms()) {
  return checkFolders(programs, JSON.parse(JSON.stringify(programs.classify(line.split(" ")).match)), where);
}

test("paths within the folders pass, whether or not they exist", () => {
  for (const line of [
    "cp src/a out/new/b",
    "cat home/a ./x//../src/ ~",
    `ls ${app}`,
    "ls",
    "cat away/../../app/src/a",
    "cat src/a/b",
  ])
    assert.ok(check(line).ok, line);
});

test("reading and writing have separate lists, compared by whole components", () => {
  assert.equal(check("cp src/a src/b").error, {
    type: "WriteablePathNotInWriteableFolders",
    file: join(app, "src/b"),
    folders: folders.writeable,
  });
  assert.equal(check("ls ../apple").error, {
    type: "ReadablePathNotInReadableFolders",
    file: join(root, "apple"),
    folders: [app],
  });
  assert.not.ok(check("cat out/x", { ...folders, readable: [] }).ok);
  assert.ok(check("cat /../etc/x", { readable: ["/"], writeable: [] }).ok);
});

test("no link or .. gets a path out", () => {
  const escapes = {
    "cat away/x": "secret/deep/x",
    "cat away/../x": "secret/x",
    "cat missing/../away/x": "secret/deep/x",
    "cp src/a out/dangling": "secret/new",
    "cat ../x": "x",
  };
  for (const [line, file] of Object.entries(escapes)) assert.is(check(line).error.file, join(root, file), line);
  assert.is(check("cat x", { ...folders, cwd: join(app, "away") }).error.file, join(root, "secret/deep/x"));
});

test("a path that cannot be followed is an error", () => {
  for (const path of ["loop/x", "raw", "a\0b", ...(process.platform === "linux" ? ["/proc/self/cwd/x"] : [])])
    assert.is(check(`cat ${path}`).error.type, "CannotCanonicalizePath", path);
  assert.equal(check("cat x", { ...folders, cwd: undefined }).error, { type: "CannotCheckRelativePath", file: "x" });
  for (const change of [{ readable: [""] }, { writeable: ["out"] }, { cwd: "." }])
    throwsCode(() => check("pwd", { ...folders, ...change }), "invalid-request");
});

test("reads that have no typed operand are checked", () => {
  for (const line of ["ls", "rg x"]) assert.is(check(line, { ...folders, cwd: root }).error.file, root);
  assert.is(check("rg --files ../secret").error.file, join(root, "secret"));
  assert.ok(check("rg ../secret").ok);
});

test("options are checked, an unverified value fails, and the executable is the first that can run", () => {
  const paths = JSON.stringify(["gone", "", "plain", "tool"].map((name) => join(root, "bin", name)));
  const programs = programsOf(
    `define_program("t", ${paths}, options=[opt("-o", ARG_WFILE)], args=[ARG_UNVERIFIED_VARARGS])`,
  );
  assert.equal(check("t -o out/x", folders, programs), { ok: true, executable: join(root, "bin/tool") });
  assert.not.ok(check("t -o x", folders, programs).ok);
  assert.equal(check("t x", folders, programs).error, { type: "CannotCheckUnknownArg", value: "x" });
  assert.equal(check("pwd"), { ok: true, executable: "pwd" });
});

test.run();
