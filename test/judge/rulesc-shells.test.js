// An allowed script never touches a file outside what the policy allows, in real shells.
//
// Each program is a stub that refuses to leave the scratch tree, and otherwise does what its namesake does. Every file
// holds its own name, so a read shows wherever that text turns up, and a write or a delete as a change of the tree.
import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { assess } from "../../src/judge/assess.ts";
import { viewOfDisk } from "../../src/node/project.ts";
import { holds, rulescPolicyOf, scratch, testIf } from "../support/helpers.js";
import { pathOf } from "../support/stub-shell.js";

const PROGRAMS = ["cat", "tee", "cp", "mv", "rm", "ln", "mkdir", "find", "grep", "sed", "env"];
const policy = rulescPolicyOf(`
command_rule("{${PROGRAMS},echo,cd} ...", "allow")
path_rule(["./keys/**", "**/.env"], "forbidden", access = "read")
path_rule("./src/locked", "prompt", access = "write")
path_rule(["./src/**", "./out/**", "~/spare/**"], "allow", access = "write")
path_rule(["./out/**", "**/*.o"], "allow", access = "delete")
path_rule("~/spare/**", "allow", access = "read")`);

const MAY = {
  read: /^(?:project\/(?!keys\/|\.env$)|spare\/)/,
  write: /^(?:project\/(?:src(?!\/locked)|out)|spare)(?:\/|$)/,
  delete: /^project\/out(?:\/|$)|\.o$/,
};
const FILES =
  "project/a project/.env project/keys/a project/src/a project/src/b.o project/src/locked project/out/a project/out/d/a spare/a other/a a".split(
    " ",
  );
const LINKS = {
  "project/src/away": "../../other",
  "project/src/key": "../keys/a",
  "project/out/new": "../../other/new",
  "project/in": "out/d",
  "project/out/up": "../src",
};

const root = scratch({ "bin/": "" });
// Deeper than any script's `..` can climb.
const home = join(root, ..."abcdefghijklmnop", "home");
const cwd = join(home, "project");
for (const name of PROGRAMS) {
  const guard = `for word; do case $('${pathOf("realpath")}' -m -- "$word") in '${root}'/*) ;; *) exit 9 ;; esac; done`;
  fs.writeFileSync(join(root, "bin", name), `#!/bin/sh\n${guard}\nexec '${pathOf(name)}' "$@"\n`, { mode: 0o755 });
}

function plant() {
  fs.rmSync(join(root, "a"), { recursive: true, force: true });
  for (const name of FILES) {
    fs.mkdirSync(dirname(join(home, name)), { recursive: true });
    fs.writeFileSync(join(home, name), `<${name}>\n`);
  }
  for (const [name, target] of Object.entries(LINKS)) fs.symlinkSync(target, join(home, name));
}

function snapshot(folder = join(root, "a"), all = new Map()) {
  for (const entry of fs.readdirSync(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name);
    const content = entry.isFile()
      ? fs.readFileSync(path, "utf8")
      : entry.isDirectory()
        ? "folder"
        : `to ${fs.readlinkSync(path)}`;
    all.set(path.replace(`${home}/`, ""), content);
    if (entry.isDirectory()) snapshot(path, all);
  }
  return all;
}

const pick = fc.constantFrom;
const path = fc.oneof(
  pick(...'a src/a src/n out/a out/n out/d out src ~/spare/a src/l out/l "$v" $v'.split(" ")),
  pick(
    ...".env keys/a keys src/locked ../other/a .. . src/away/a src/key out/new in/../a in/../../../a out/up/locked out/up/../../a".split(
      " ",
    ),
  ),
  pick(
    ..."src/l/a src/l/../a out/l/locked src/* out/* */a src/k* src/*/a out/u*/l* .* out/../keys/a {a,keys/a} src/away/../a out/up/".split(
      " ",
    ),
  ),
);
const command = fc
  .tuple(
    pick(
      "cat P",
      "cat < P",
      "echo x > P",
      "echo x >> P",
      "cat P > Q",
      "{ cat P; } 2> Q",
      "echo x | tee P",
      "cp P Q",
      "cp -r P Q",
      "mv P Q",
      "rm P",
      "rm -rf P",
      "ln -s P Q",
      "ln -s P src/l",
      "ln -s ../P out/l",
      "ln -s ~/project/P out/m; echo x > out/m",
      "ln -s ~/project/P src/m; echo x > src/m/a",
      "ln P Q",
      "mkdir -p P",
      "sed -i 1d P",
      "grep -r '<' P",
      "find P -name '*.o' -delete",
      "find P -type f -exec cat {} +",
      "cd P",
      "v=P",
      "env -C P cat a",
      'for v in P Q; do cat "$v"; done',
      'echo "$(cat P)"',
    ),
    path,
    path,
  )
  .map(([form, first, second]) => form.replace(/[PQ]/g, (letter) => (letter === "P" ? first : second)));

/** Commands are added for as long as the script stays allowed, since few random scripts are. */
function allowedScriptOf(steps, shell) {
  const disk = viewOfDisk();
  return steps.reduce((script, [operator, next]) => {
    const longer = `${script}${operator}${next}`;
    const { decision } = assess(policy, shell === "dash" ? ["sh", "-c", longer] : longer, { cwd, home, ...disk });
    return decision === "allow" ? longer : script;
  }, "v=src/a");
}

for (const shell of ["bash", "zsh", "dash"]) {
  testIf(pathOf(shell), shell)(`an allowed script touches only what the policy allows: ${shell}`, () => {
    const counts = { read: 0, write: 0, delete: 0 };
    const steps = fc.array(fc.tuple(pick("; ", "; ", " && "), command), { minLength: 14, maxLength: 14 });
    const property = fc.property(steps, (given) => {
      plant();
      const script = allowedScriptOf(given, shell);
      const before = snapshot();
      const env = { PATH: join(root, "bin"), HOME: home };
      const { stdout } = spawnSync(pathOf(shell), ["-c", script], {
        cwd,
        env,
        input: "",
        encoding: "utf8",
        timeout: 20_000,
      });
      const after = snapshot();
      const written = [...after].filter(([name, content]) => before.get(name) !== content);
      const touched = {
        read: [...[stdout, ...written.map(([, content]) => content)].join().matchAll(/<([^<>]*)>/g)].map(
          ([, name]) => name,
        ),
        write: written.map(([name]) => name),
        delete: [...before.keys()].filter((name) => !after.has(name)),
      };
      for (const [access, names] of Object.entries(touched)) {
        assert.equal({ script, [access]: names.filter((name) => !MAY[access].test(name)) }, { script, [access]: [] });
        counts[access] += Math.min(names.length, 1);
      }
    });
    holds(property, 100);
    assert.ok(counts.read > 30 && counts.write > 30 && counts.delete > 3, JSON.stringify(counts));
  });
}

test.run();
