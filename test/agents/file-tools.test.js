// An agent's file tools under the path rules.
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { AGENTS } from "../../src/agents/agents.ts";
import { answerTo } from "../../src/agents/answer.ts";
import { compile } from "../../src/index.ts";
import { assess } from "../../src/judge/assess.ts";
import { ruleOnFiles } from "../../src/judge/files.ts";
import { viewOfDisk } from "../../src/node/project.ts";
import { holds, scratch } from "../support/helpers.js";

const policyOf = (text, name = "p.rulesc") => compile([{ name, text }]).policy;
const policy =
  policyOf(`path_rule(["~/vault/**", "**/key", "~/My Keys/**"], "forbidden", access = "read", unless = "~/vault/*.pub")
path_rule(["./locked/**", "~/.guard/**"], "forbidden", access = "write")
path_rule("**/.env", "prompt", access = "read")
path_rule("./kept/**", "forbidden", access = "delete")
path_rule("./copied/**", "forbidden", access = "write", by = "cp")
path_rule("./**", "allow", access = ["read", "write"])
host_rule("bad.test", "forbidden")`);

const home = scratch({ "vault/a": "", "vault/sub/": "", note: "", "project/a": "", "project/src/deep/b": "" });
const project = join(home, "project");
symlinkSync("../vault/a", join(project, "to-secret"));
symlinkSync("../vault/sub", join(project, "to-sub"));
symlinkSync("src/deep", join(project, "to-deep"));
symlinkSync("../.guard/new", join(project, "to-nothing"));
symlinkSync("loop", join(project, "loop"));
const site = () => ({ cwd: project, project, home, ...viewOfDisk() });

const decide = (use, on = policy, place = site()) => ruleOnFiles(on, [use], place).decision ?? "none";

function expectAll(expected, decideOn) {
  for (const [decision, cases] of Object.entries(expected))
    for (const each of cases) assert.is(decideOn(each), decision, `${JSON.stringify(each)} is not ${decision}`);
}

function answer(name, input, more, on = policy) {
  const agent = AGENTS.get(name);
  const options = { ...site(), cannotAsk: "deny", isHeadless: false, ...more };
  return answerTo(agent.read(input, "posix"), agent.eventOf(input), agent, on, options).answer?.kind ?? "silence";
}
const tool = (tool_name, tool_input, rest) => ({ cwd: project, tool_name, tool_input, ...rest });

test("a read is held by whatever a tool may take its path for", () => {
  const expected = {
    forbidden: [
      ...[
        "~/vault/a",
        "../vault/a",
        `${home}//vault/./a`,
        "~/VAULT/a",
        " ~/vault/a",
        "key \x85",
        "k\0ey",
        "@key",
        "@/key",
      ],
      ...["@~/vault/a", `file://${home}/v%61ult/a`, "%6bey", "%256bey", "%2e%2e%2fvault/a", "a%2Fb/../../vault/a"],
      ...["~/My\\ Keys/a", "~/My\xa0Keys/a", "to-secret", "to-sub/../a", "to-deep/../to-secret"],
    ],
    prompt: ["web/.env", "loop/a", "a/".repeat(3000)],
    none: ["a", "", "~/vault/a.pub", "~/vaults", "*", "k?y", "100%", "$HOME/vault/a", "locked/a", "file:"],
  };
  expectAll(expected, (path) => decide({ access: "read", path }));
});

test("a write and a delete meet their own rules, but none that names a command", () => {
  expectAll(
    { forbidden: ["locked/a", "%2Flocked/a", "to-nothing"], none: ["a", "kept/a", "copied/a", "key"] },
    (path) => decide({ access: "write", path }),
  );
  expectAll({ forbidden: ["locked/a", "kept/a"], none: ["a"] }, (path) => decide({ access: "delete", path }));
});

test("a search reads its tree, and what its filter seeks", () => {
  const expected = {
    forbidden: [
      ["~"],
      ["~", "*.md"],
      ["to-sub"],
      [".", "key"],
      [".", "**/key"],
      [".", "a,key b"],
      [".", "{a,key}"],
      [".", "src/key"],
    ],
    prompt: [
      [".", ".env*"],
      [".", "a ".repeat(3000)],
    ],
    none: [["."], [".", "*.{ts,js}"], [".", "!key"], ["src", "*"]],
  };
  expectAll(expected, ([path, glob]) => decide({ access: "read", path, isTree: true, glob }));
});

test("a file tool is restricted exactly as the command that does the same", () => {
  const names = fc.constantFrom(
    "..",
    "..",
    "vault",
    "project",
    "key",
    ".env",
    "locked",
    "kept",
    "a",
    "a.pub",
    "to-secret",
  );
  const paths = fc.array(names, { minLength: 1, maxLength: 4 }).map((each) => each.join("/"));
  const forms = fc.constantFrom(
    ["cat", { access: "read" }],
    ["echo >", { access: "write" }],
    ["rm", { access: "delete" }],
    ["grep -r x", { access: "read", isTree: true }],
    ["grep -r --include='.e*' x", { access: "read", isTree: true, glob: ".e*" }],
  );
  const place = { cwd: project, project, home };
  holds(
    fc.property(forms, paths, ([command, use], path) => {
      const { decision = "allow" } = assess(policy, `${command} ${path}`, place);
      assert.is(decide({ ...use, path }, policy, place), decision === "allow" ? "none" : decision);
    }),
    500,
  );
});

test("on Windows every spelling of a path counts, and a share is a host", () => {
  const place = { cwd: "C:\\Users\\me\\project", home: "C:\\Users\\me" };
  const expected = {
    forbidden: [
      ...[
        "c:/users/me/vault/a",
        "..\\vault\\a",
        "~\\vault\\a",
        "\\Users\\me\\vault\\a",
        "/c/Users/me/vault/a",
        "key.",
        "key:x",
      ],
      ...["\\\\?\\C:\\Users\\me\\vault\\a", "file:///C:/Users/me/vault/a", "\\\\bad.test\\share\\a"],
    ],
    none: ["src\\a", "D:\\vault\\a", "k*"],
  };
  expectAll(expected, (path) => decide({ access: "read", path }, policy, place));
});

test("each header of a patch counts, however it is spaced", () => {
  const expected = {
    deny: [
      ...[
        "*** Add File: locked/a",
        " \x85*** Add File:   locked/a \r",
        "*** Add File:locked/a",
        "+a\r*** Delete File: kept/a",
      ],
      ...[
        "*** Update File: a\n*** Move to: ~/.guard/a",
        "*** Update File: kept/a\n*** Move to: a",
        "*** Update File: key",
      ],
      ...["*** Add File: a\n+a\n*** Add File: b\r/../locked/a", "*** Update File: .env", "no header"],
    ],
    silence: ["*** Add File: a\n+*** Add File: locked/a", "*** Update File: kept/a", "*** Add File: a\n".repeat(1000)],
  };
  expectAll(expected, (body) =>
    answer("codex", tool("apply_patch", { command: `*** Begin Patch\n${body}\n*** End Patch` })),
  );
});

test("a prompt on a file is not left to Codex's own rules, and no permission request for one is approved", () => {
  const codexRules = policyOf('prefix_rule(["bash"], "prompt")', "p.rules");
  assert.is(answer("codex", tool("view_image", { path: ".env" }), { codexRules }), "deny");
  assert.is(answer("claude", tool("Write", { file_path: "a" }, { hook_event_name: "PermissionRequest" })), "silence");
});

test("a call that names no file is refused, but only under a restriction on paths", () => {
  const input = tool("Read", { renamed: "key" });
  assert.is(answer("claude", input), "deny");
  assert.is(answer("claude", input, {}, policyOf('command_rule("rm", "forbidden")')), "silence");
});

test("opencode 1 searches the folder around a file, which Kilo and opencode 2 do not", () => {
  const first = (path) => ({
    "tool.execute.before": { input: { tool: "grep" }, output: { args: { path } } },
    directory: project,
  });
  expectAll({ deny: ["../note", "../missing"], silence: ["src", "a", ".", project, undefined] }, (path) =>
    answer("opencode", first(path)),
  );
  assert.is(answer("kilo", first("../note")), "silence");
  const second = (tool, input) => answer("opencode", { "tool.execute.before": { tool, input }, directory: project });
  assert.is(second("grep", { path: "../note" }), "silence");
  assert.is(second("shell", { command: "cat a", workdir: "~/vault" }), "deny");
});

test("Gemini CLI may not look for the file to edit, and its patterns are searches", () => {
  const replace = ([file_path, old_string]) => answer("gemini", tool("replace", { file_path, old_string }));
  expectAll(
    {
      deny: [["b", "x"]],
      silence: [
        ["a", "x"],
        ["@a", "x"],
        ["b", ""],
        [`${project}/b`, "x"],
      ],
    },
    replace,
  );
  expectAll({ deny: ["../vault/*", "**/key", "src/key"], silence: ["src/**/*.ts", "a"] }, (pattern) =>
    answer("gemini", tool("read_many_files", { include: [pattern] })),
  );
});

test("the recommended packs keep secrets and the guard from file tools, and leave everyday work alone", () => {
  const recommended = policyOf('use("recommended")');
  const expected = {
    forbidden: [
      "read ~/.ssh/id_rsa",
      "read /proc/self/environ",
      "write ~/.rulesc/rules/a.rulesc",
      "delete .rulesc/rules/a",
    ],
    prompt: [
      ...[
        "read .env",
        "write .claude/settings.json",
        "write ~/.codex/hooks.json",
        "write ~/.copilot/hooks/rulesc.json",
      ],
      ...["write ~/.cline/plugins/rulesc.js", "write ~/.pi/agent/extensions/a.js", "write ~/.config/kilo/plugins/a.js"],
      ...["write .opencode/plugins/a.js", "write ~/.factory/hooks.json", "write ~/.claude/skills/a/hooks/hooks.json"],
    ],
    none: [
      "read src/a.ts",
      "write src/a.ts",
      "read .env.example",
      "write /tmp/a",
      "write ~/.claude/plans/a.md",
      "delete a",
    ],
  };
  expectAll(expected, (line) => decide({ access: line.split(" ")[0], path: line.split(" ")[1] }, recommended));
  assert.is(decide({ access: "read", path: ".", isTree: true, glob: "*.{json,ts}" }, recommended), "none");
});

test.run();
