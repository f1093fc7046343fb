// `.rulesc` files through the commands and the hook.
import { spawn, spawnSync } from "node:child_process";
import { existsSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { judge } from "rulesc/judge";
import { loadPolicy } from "rulesc/runtime";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { CLI, ROOT, rulesc, scratch, until } from "../support/helpers.js";
import { createProject } from "../support/manual.js";

const TEAM = `command_rule("{cat,echo,rm} ...", "allow")
command_rule("docker", "prompt", "Ask \\x1b first.", unless = "docker ps ...", id = "docker")
command_rule("psql", "forbidden", text = "drop")
path_rule("~/.ssh/**", "forbidden")
path_rule("./**", "allow", access = ["write", "delete"])
host_rule("*.bad.test", "forbidden", "Not ours.")
host_rule("good.test", "allow")
env_rule("*_TOKEN", "prompt", access = "read")
prefix_rule(["wipe"], "prompt")`;

const home = scratch({
  "rules/codex.rules": 'prefix_rule(["ls"])\nprefix_rule(["ship"], "prompt")',
  "rules/team.rulesc": TEAM,
  ".ssh/key": "",
  "other/": "",
  "project/.git/": "",
  "project/src/a.txt": "",
  "project/docs/": "",
});
const project = join(home, "project");
for (const [name, target] of Object.entries({
  "docs/a.txt": "../../.ssh/key",
  "src/new": "../../.ssh/new",
  away: "../other",
  "src/loop": "loop",
}))
  symlinkSync(target, join(project, name));
const env = { HOME: home, PATH: process.env.PATH };
const run = (args, options) => rulesc(home, args, { env, ...options });
const compiled = run("compile rules -o p.bin");

function hook(line, input, variables) {
  const { stdout } = run(`hook ${line}`, { input: JSON.stringify(input), env: { ...env, ...variables } });
  return /"(allow|ask|deny)"/.exec(stdout)?.[1];
}
const bash = (command, cwd = project) => ({ tool_name: "Bash", tool_input: { command }, cwd });

test("a folder gives both kinds of file, and inspect shows them", () => {
  assert.match(compiled.stdout, "compiled 11 rules (4 allow, 4 prompt, 3 forbidden) from 2 files");
  const { stdout } = run("inspect p.bin");
  for (const part of [
    "prompt     docker  docker  team.rulesc:2  Ask \\x1b first.\n             unless docker ps ...",
    "with the text drop",
    "Paths\nforbidden  read, write, delete: ~/.ssh/**",
    "Hosts\nforbidden  *.bad.test",
    "Variables\nprompt     read: *_TOKEN",
  ])
    assert.match(stdout, part);
  assert.is(JSON.parse(run("inspect rules --json").stdout).hostRules.length, 2);
  assert.match(run("compile rules -o rules/a.rulesc").stderr, "named like a source file");
});

test("check and approve use Codex's part, and say so on stderr", () => {
  for (const [line, expected] of Object.entries({
    "check -r rules docker run": '{"matchedRules":[]}',
    "approve p.bin -- ls": '"action":"run"',
  })) {
    const { status, stdout, stderr } = run(line);
    assert.is(status, 0);
    assert.match(stdout, expected);
    assert.match(stderr, /^note: this answers as Codex would, without/);
  }
  assert.is(run("check -r rules/codex.rules ls").stderr, "");
});

test("explain says what would have to be allowed, and mentions Codex only when asked", () => {
  const args = ["explain", "p.bin", "--cwd", "project/src", "cat ../a /etc/hosts && make"];
  const { stdout } = run(args);
  assert.match(
    stdout,
    'would need\n  path_rule("/etc/hosts", "allow", access = "read")\n  command_rule("make", "allow")\n',
  );
  assert.not.match(stdout, "Codex");
  assert.match(run([...args, "--codex"]).stdout, "Codex alone would");
  assert.match(run([...args, "--project", "project/src"]).stdout, 'path_rule("~/project/a"');
  assert.equal(
    JSON.parse(run([...args, "--json"]).stdout).gaps.map(({ code }) => code),
    ["path", "no-rule"],
  );
});

test("the hook resolves links: also to a file that is not there yet, before a `..`, and behind a glob", () => {
  const expected = {
    "cat src/a.txt > src/b.txt": "allow",
    "cat src/*.txt": "allow",
    "cat docs/a.txt": "deny",
    "cat docs/*.txt": "deny",
    "cat */a.txt": "deny",
    "echo > src/new": "deny",
    "cat away/../.ssh/key": "deny",
    "echo > away/deep/new": undefined,
    "rm -rf aw*/": undefined,
    "rm docs/*": "allow",
    "cat src/loop": "ask",
    [`cat /proc/self/root${home}/.ssh/key`]: process.platform === "linux" ? "ask" : undefined,
    "psql -c drop": "deny",
  };
  for (const [script, answer] of Object.entries(expected))
    assert.is(hook("claude p.bin", bash(script)), answer, script);
});

test("the hook's project is the agent's, else the git root, and does not follow the model out of it", () => {
  const [src, other] = [join(project, "src"), join(home, "other")];
  assert.is(hook("claude p.bin --log log.jsonl", bash("cat ../a", src)), "allow");
  assert.is(JSON.parse(readFileSync(join(home, "log.jsonl"))).project, project);
  assert.is(JSON.parse(run("replay p.bin log.jsonl --json").stdout).answers.allow, 1);
  assert.is(hook("claude p.bin", bash("cat ../a", src), { CLAUDE_PROJECT_DIR: src }), undefined);
  assert.is(hook("claude p.bin", bash("cat a", other), { CLAUDE_PROJECT_DIR: project }), undefined);
  assert.is(hook("claude p.bin", bash("cat a", home)), undefined);
  const decisionOf = (agent, input) => {
    hook(`${agent} p.bin --log ${agent}.jsonl`, input);
    return JSON.parse(readFileSync(join(home, `${agent}.jsonl`))).decision;
  };
  assert.is(
    decisionOf("gemini", {
      tool_name: "run_shell_command",
      cwd: project,
      tool_input: { command: "cat a", dir_path: other },
    }),
    null,
  );
  assert.is(
    decisionOf("cursor", { command: "cat ../a", cwd: join(other, "sub"), workspace_roots: [project, other] }),
    "allow",
  );
});

test("a fetch tool is under the host rules", () => {
  const fetching = (url) => hook("claude p.bin", { tool_name: "WebFetch", tool_input: { url } });
  assert.equal(["https://good.test@A.bad.test./", "https://good.test/a", "https://bad.test"].map(fetching), [
    "deny",
    "allow",
    undefined,
  ]);
});

test("with --same-rules, the hook is silent only for a prompt that Codex has read", () => {
  const asked = (script) => hook("codex p.bin --same-rules", { ...bash(script), turn_id: "1" });
  assert.equal(["ship", "wipe", "docker run a"].map(asked), [undefined, "deny", "deny"]);
});

test("test judges by these rules, and the gate of diff fails when one goes", () => {
  writeFileSync(
    join(project, "a.tests"),
    "forbidden: cat ~/.ssh/key\nallow: cat a > b\nprompt: echo $A_TOKEN\nnone: cat a",
  );
  assert.match(
    run("test ../rules a.tests", { cwd: project }).stdout,
    "allowed by the rule `{cat,echo,rm} ...` (../rules/team.rulesc:1)\n\n3 passed, 1 failed",
  );
  const folder = scratch({ "old/a.rulesc": TEAM, "new/a.rulesc": TEAM.replace(/^path_rule\("~.*/m, "") });
  assert.equal(
    ["old new", "new old"].map((pair) => rulesc(folder, `diff ${pair} --fail-on looser`).status),
    [1, 0],
  );
});

test("a folder's [programs] hide no restriction of another folder, or of the requirements", () => {
  const folder = scratch({
    "managed/a.rulesc": 'path_rule("**/.env", "forbidden")',
    "user/b.rules": 'prefix_rule([["cat", "ship"]])\nprefix_rule(["own", "stop"], "forbidden")',
    "user/rulesc.toml":
      '[programs.cat]\noperands = "text..."\n[programs.ship]\nvalue_options = ["-v"]\n[programs.own]\nvalue_options = ["-v"]',
    "requirements.toml":
      '[[rules.prefix_rules]]\npattern = [{ token = "ship" }, { token = "prod" }]\ndecision = "forbidden"',
  });
  for (const sources of ["managed user", "user managed"]) {
    rulesc(folder, `compile ${sources} --requirements requirements.toml -o p.bin`);
    const policy = loadPolicy(readFileSync(join(folder, "p.bin")));
    assert.equal(
      ["cat .env", "ship -v prod", "own -v stop", "cat a"].map((script) => judge(policy, script).decision),
      ["forbidden", "prompt", undefined, "allow"],
    );
  }
  rulesc(folder, "compile user/b.rules user/rulesc.toml managed/a.rulesc -o same.bin");
  writeFileSync(join(folder, "user/a.rulesc"), readFileSync(join(folder, "managed/a.rulesc")));
  assert.is(rulesc(folder, "diff same.bin user --fail-on looser").status, 1);
});

test("--watch sees a .rulesc file change", async () => {
  const folder = scratch({ "rules/a.rulesc": 'command_rule("a", "prompt")' });
  const watcher = spawn(process.execPath, [CLI, "compile", "rules", "-o", "p.bin", "--watch"], {
    cwd: folder,
    stdio: "ignore",
  });
  const answer = () =>
    existsSync(join(folder, "p.bin")) && judge(loadPolicy(readFileSync(join(folder, "p.bin"))), "a").decision;
  try {
    await until(() => answer() === "prompt");
    writeFileSync(join(folder, "rules/a.rulesc"), 'command_rule("a", "forbidden")');
    await until(() => answer() === "forbidden");
  } finally {
    watcher.kill();
  }
  assert.is(answer(), "forbidden");
});

test("a generated module exports judge, imports only rulesc, and passes strict tsc", () => {
  const { folder, write, shell } = createProject();
  write("a.rulesc", `${TEAM}\ncommand_rule("x", "forbidden", "*/ \\" \\u2028 \${a}")`);
  write(
    "main.mjs",
    'import * as esm from "./p.mjs"; console.log(Object.keys(esm), esm.judge("cat ~/.ssh/a").decision, esm.judge(["x"]).reason);',
  );
  shell("rulesc compile a.rulesc -o p.mts -o p.mjs");
  assert.equal(readFileSync(join(folder, "p.mts"), "utf8").match(/(?<=^import .* from ).*/gm), [
    '"rulesc/judge";',
    '"rulesc/runtime";',
  ]);
  assert.match(shell("node main.mjs"), `[ 'judge', 'rules' ] forbidden */ " \\u2028 \${a}. \`x\` is forbidden`);
  const tsc = [
    join(ROOT, "node_modules/typescript/bin/tsc"),
    ..."--strict --noEmit --module nodenext --target es2022 p.mts".split(" "),
  ];
  assert.is(spawnSync(process.execPath, tsc, { cwd: folder, encoding: "utf8" }).stdout, "");
});

test.run();
