import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { holds } from "../support/helpers.js";
import { geminiPolicy, imported } from "../support/imports.js";
import { machineWith } from "../support/machine.js";

const claude = (permissions) => imported({ "settings.json": { permissions } });
const gemini = (...rules) => imported({ "policy.toml": geminiPolicy(...rules) });
const outcomesOf = ({ accounts }) => accounts.map(({ outcome }) => outcome);

function assertAnswers({ answer, text }, expected) {
  assert.equal(Object.fromEntries(Object.keys(expected).map((script) => [script, answer(script)])), expected, text);
}

test("each of Claude Code's entries gets its rule and its account", () => {
  for (const [list, entry, outcome, ...rules] of [
    ["allow", "Bash(npm test:*)", "exact", 'command_rule("npm test ...", "allow")'],
    ["allow", "Bash(make lint)", "exact", 'command_rule("make lint", "allow")'],
    ["allow", "Bash(zork * main)", "narrowed", 'command_rule("zork * main", "allow")'],
    ["allow", "Bash(zork --help *)", "exact", 'prefix_rule(["zork", "--help"], "allow")'],
    ["allow", "Bash(zork 'a {b,c}' ...)", "exact", `command_rule("zork 'a {b,c}' '...'", "allow")`],
    [
      "allow",
      "Edit(/docs/**)",
      "exact",
      'path_rule("./docs/**", "allow", access = "write", unless = ["**/.git/**", "**/.claude/**", "**/.vscode/**", "**/.idea/**"])',
    ],
    ["allow", "Read(//opt/data/**)", "exact", 'path_rule("/opt/data/**", "allow", access = "read")'],
    ["allow", "WebFetch(domain:*.example.org)", "exact", 'host_rule("*.example.org", "allow")'],
    ["ask", "Bash(git push)", "widened", 'command_rule("git push", "prompt")'],
    ["deny", "Bash(X=1 zork:*)", "widened", 'command_rule("zork", "forbidden")'],
    ["deny", "Read(~/.ssh/**)", "exact", 'path_rule("~/.ssh/**", "forbidden")'],
    ["deny", "Write(/dist/**)", "widened", 'path_rule("./dist/**", "forbidden", access = "write")'],
    ["deny", "WebFetch(domain:a*.example.org)", "widened", 'host_rule("*.example.org", "forbidden")'],
    ...[
      "Bash(fi)",
      "Bash(do echo:*)",
      "Bash(a && b)",
      "Bash(echo $x)",
      "Bash(git commit -m ':*)",
      "Bash(A=1 b)",
      "Bash",
      "Bash(a\x01)",
      "Write(a)",
      "mcp__a__b",
      "Bash(a",
    ].map((each) => ["allow", each, "left out"]),
  ]) {
    const result = claude({ [list]: [entry] });
    const written = result.text
      .replace(/\[\n +/g, "[")
      .replace(/,\n\]/g, "]")
      .replace(/,\n +/g, ", ")
      .match(/^\w+_rule.*/gm);
    assert.equal([outcomesOf(result), written ?? []], [[outcome], rules], entry);
  }
});

test("a deny holds for every text that its wildcards span", () => {
  const deny = ["rm -rf /*", "rm -rf ~*", "kubectl * prod", "*sudo*", "chmod -R*", "cat $HOME/.netrc"];
  assertAnswers(claude({ deny: deny.map((text) => `Bash(${text})`) }), {
    "rm -rf /home/user/project/a": "forbidden",
    "rm -rf ~/a": "forbidden",
    "kubectl get pods -n prod": "forbidden",
    "sudo ls": "forbidden",
    "ls /etc/sudoers": "forbidden",
    "chmod -Rv 700 a": "forbidden",
    "cat $HOME/.netrc": "forbidden",
    "rm -rf dist": "none",
    "kubectl get pods -n production": "none",
  });
});

test("an allow for a subcommand admits no option before it", () => {
  assertAnswers(claude({ allow: ["Bash(git log *)", "Bash(git -C sub status *)"] }), {
    "git log -p": "allow",
    "git -C sub status -s": "allow",
    "git -C sub log": "none",
    "git --bare -C sub status": "none",
  });
});

test("an exception for a subcommand admits no option before it", () => {
  assertAnswers(imported({ "opencode.json": { permission: { bash: { "git *": "deny", "git log *": "allow" } } } }), {
    "git log -p": "allow",
    "git -C sub log": "forbidden",
  });
});

test("a ban on a name in any folder does not refuse a search of the project", () => {
  assertAnswers(claude({ allow: ["Bash(grep *)"], deny: ["Read(./.env)"] }), {
    "grep KEY web/.env": "forbidden",
    "grep -r KEY .": "allow",
  });
});

test("`/` in the user's settings is Claude Code's own folder", () => {
  const { rules } = imported({ "/home/user/.claude/settings.json": { permissions: { deny: ["Edit(/hooks/**)"] } } });
  assert.equal(rules, ['path_rule("~/.claude/hooks/**", "forbidden", access = "write")']);
});

test("a deny that is left out takes the allows that it could beat with it", () => {
  const result = claude({ allow: ["Bash(sh *)", "Bash(ls *)"], deny: ["Bash(curl * | sh)"] });
  assert.equal(outcomesOf(result), ["left out", "exact", "left out"]);
});

test("Gemini CLI's priorities become exceptions, and the first rule wins a tie", () => {
  const result = gemini(
    { commandPrefix: "zork", decision: "deny", priority: 1, denyMessage: "Not here." },
    { commandPrefix: ["zork a", "zork b"], decision: "allow", priority: 5 },
    { commandRegex: 'zork (a|c) x( |")', decision: "ask_user", priority: 9 },
    { commandPrefix: "zork b", decision: "deny", priority: 5 },
    { commandPrefix: "zork d", decision: "allow", priority: 5, modes: ["yolo"] },
  );
  assert.is(
    result.rules[0],
    'command_rule("zork", "forbidden", "Not here.", unless = ["zork a ...", "zork b ...", "zork a x ...", "zork c x ..."])',
  );
  assertAnswers(result, {
    "zork a": "allow",
    "zork b": "allow",
    "zork a x": "prompt",
    "zork c x": "prompt",
    "zork d": "forbidden",
  });
});

test("a file that Gemini CLI ignores gives only its restrictions", () => {
  const result = gemini(
    { commandPrefix: "a", decision: "allow", priority: 1 },
    { commandPrefix: "b", decision: "deny" },
  );
  assert.equal(outcomesOf(result), ["left out", "widened"]);
});

test("Gemini CLI's patterns for files, and the lists in its settings", () => {
  const result = imported({
    "policy.toml": geminiPolicy({ toolName: "read_file", argsPattern: '\\.pem"', decision: "deny", priority: 1 }),
    "settings.json": { tools: { allowed: ["run_shell_command(zork)"], exclude: ["run_shell_command(zork nuke)"] } },
  });
  assertAnswers(result, { "cat keys/a.pem": "forbidden", "zork a": "allow", "zork nuke": "forbidden" });
});

test("Gemini CLI's `tools.core` is accounted for, and only the allows within it stay", () => {
  const allowed = ["run_shell_command(zork a)", "run_shell_command(quux)"];
  const withCore = (core) => imported({ "settings.json": { tools: { core, allowed } } });
  const result = withCore(["read_file", "run_shell_command(zork)"]);
  assert.equal(outcomesOf(result), ["exact", "left out", "left out"]);
  assert.match(result.text, "deny `tools.core`, is left out: it denies all that it does not list");
  assertAnswers(result, { "zork a": "allow", "zork b": "none", quux: "none" });
  assertAnswers(withCore(["run_shell_command"]), { "zork a": "allow", quux: "allow" });
  assert.equal(withCore([]).rules, []);
});

test("Gemini CLI's asks and its older exclusions beat its allows", () => {
  const tools = { allowed: ["run_shell_command(zork)"], confirmationRequired: ["run_shell_command(zork push)"] };
  const result = imported({ "settings.json": { tools, excludeTools: ["ShellTool(zork nuke)"] } });
  assertAnswers(result, { "zork a": "allow", "zork push": "prompt", "zork nuke": "forbidden" });
  const deny = geminiPolicy({ commandPrefix: "zork push", decision: "deny", priority: 900 });
  assertAnswers(imported({ "a.toml": deny, "settings.json": { tools } }), { "zork push": "forbidden" });
});

test("a setting that restricts has an account, also where it is alone in its file", () => {
  for (const [settings, text] of [
    [{ coreTools: [] }, "coreTools"],
    [{ mcp: { excluded: ["a"] } }, "mcp.excluded"],
    [{ policyPaths: ["a.toml"] }, "policyPaths"],
    [{ sandbox: { network: { deniedDomains: ["a.org"] } } }, "sandbox.network.deniedDomains"],
  ])
    assert.match(imported({ "settings.json": settings }).text, `deny \`${text}\`, is left out`);
  assertAnswers(imported({ "opencode.json": { mode: { build: { tools: { bash: false } } } } }), { ls: "forbidden" });
});

test("a deny with a wildcard in the tool's name beats the allows of the tools that it names", () => {
  const permission = { bash: { "zork *": "allow" }, "b*": "deny", "mcp_*": "deny" };
  assertAnswers(imported({ "opencode.json": { permission } }), { zork: "forbidden" });
  assertAnswers(claude({ allow: ["Bash(zork *)"], deny: ["Bash*"] }), { zork: "forbidden" });
  assertAnswers(claude({ allow: ["Bash(zork *)"], deny: ["mcp__*"] }), { zork: "allow" });
});

test("an allow for a script admits none of its interpreter's options", () => {
  assertAnswers(claude({ allow: ["Bash(python3 a.py *)", "Bash(bash a.sh *)"] }), {
    "python3 a.py -i": "allow",
    "python3 -i a.py": "none",
    "bash a.sh -l": "allow",
    "bash -l a.sh": "none",
  });
});

test("a key of another agent's name does not hide a file's entries", () => {
  assert.equal(outcomesOf(imported({ "a.json": { tools: ["a"], permissions: { deny: ["Bash(a *)"] } } })), ["exact"]);
  const both = { tools: { allowed: ["run_shell_command(a)"] }, permissions: { deny: ["Bash(a *)"] } };
  assert.throws(() => imported({ "a.json": both }), /lists of both Gemini CLI and Claude Code/);
});

test("entries that do not overlap count against no limit, and too many that do are refused", () => {
  const many = (count, entry) => Array.from({ length: count }, (_, at) => entry(at));
  const allow = many(1001, (at) => `Bash(zork a${at})`);
  assert.is(claude({ allow, deny: many(1001, (at) => `Bash(zork b${at})`) }).rules.length, 2002);
  assert.throws(() => claude({ allow, deny: many(1001, (at) => `Bash(zork * b${at})`) }), /1,000,000 pairs/);
  const bash = [...many(150, (at) => [`zork * b${at}`, "deny"]), ...many(150, (at) => [`zork a${at}`, "allow"])];
  assert.throws(
    () => imported({ "opencode.json": { permission: { bash: Object.fromEntries(bash) } } }),
    /20,000 exceptions/,
  );
});

test("opencode's last match wins, and a project's entry takes the place of the user's", () => {
  const result = imported({
    "user/opencode.json": {
      permission: { bash: { "*": "deny", "zork *": "deny", "zork nuke *": "deny", "ls *": "allow" } },
    },
    "opencode.jsonc": '// Ours\n{"permission": {"bash": {"zork *": "allow"}, "external_directory": {"~/*": "deny"}},}',
  });
  assertAnswers(result, {
    "zork a": "allow",
    "zork nuke": "forbidden",
    make: "forbidden",
    ls: "allow",
    "zork > ~/a": "forbidden",
    "zork < a": "allow",
  });
});

test("a credential is in neither the file nor the summary", () => {
  const [token, password] = [`ghp_${"a1".repeat(18)}`, "hunter2"];
  const entries = [`Bash(gh auth login ${token})`, `Bash(redis-cli -a ${password} ping)`];
  const machine = machineWith({
    "a.json": JSON.stringify({ permissions: { allow: entries, deny: entries } }),
  });
  const { stdout, stderr } = machine.run(["import", machine.path("a.json")]);
  assert.match(
    stderr,
    /4 left out\n {2}warning: line 1, deny \(not shown\), is left out: it holds what looks like a credential/,
  );
  assert.not.match(stdout + stderr, new RegExp(`${token}|${password}`));
});

test("any text stays text: the file compiles, and nothing in it is hidden", () => {
  const text = fc.string({
    unit: fc.constantFrom(..."ab -/.~*?\\'\"{},[]()$#:!\n\r\t\x01\x1b\u202e\u2028\xa0é", "\ud800", "..."),
  });
  const law = (specifier, tool, list) => {
    const result = imported({
      "settings.json": { permissions: { [list]: [`${tool}(${tool === "WebFetch" ? "domain:" : ""}${specifier})`] } },
      "a\n\x1b/opencode.json": {
        permission: { "*": "deny", bash: { [specifier]: list }, read: { [specifier]: list } },
      },
    });
    assert.is(result.accounts.length, 4);
    assert.not.match(result.text, /[^\n -~é]/);
  };
  holds(
    fc.property(text, fc.constantFrom("Bash", "Read", "WebFetch"), fc.constantFrom("allow", "ask", "deny"), law),
    300,
  );
});

test("with no file it finds the user's and the project's, and the output is never replaced unasked", () => {
  const machine = machineWith({
    ".claude/settings.json": '{"permissions": {"allow": ["Bash(a *)"]}}',
    ".gemini/settings.json": '{"theme": "dark"}',
    ".gemini/policies/mine.toml": geminiPolicy({ commandPrefix: "b", decision: "deny", priority: 1 }),
    ".config/opencode/opencode.json": '{"permission": {"bash": {"c *": "ask"}}}',
    "project/.cursor/cli.json": '{"permissions": {"deny": ["Shell(d)"]}}',
    "project/out.rulesc": "# Mine\n",
  });
  const refusal = machine.run("import -o out.rulesc");
  assert.equal([refusal.status, machine.read("project/out.rulesc")], [1, "# Mine\n"]);
  assert.match(refusal.stderr, "add --force");
  assert.is(machine.run("import -o out.rules").status, 2);
  const { stderr } = machine.run("import -o out.rulesc --force");
  assert.match(stderr, /^~\/.claude\/settings.json \(Claude Code\): 1 exact, 0 narrowed, 0 widened, 0 left out$/m);
  assert.match(stderr, "note: these rules hold together");
  assert.equal(
    machine
      .read("project/out.rulesc")
      .match(/(?<=^command_rule\(")\w/gm)
      .sort(),
    ["a", "b", "c", "d"],
  );
  assert.match(machineWith().run("import").stderr, "error: found no permissions");
});

test("a fault is reported with its file and line", () => {
  for (const [name, text, message] of [
    ["a.json", '{\n"permissions": {"allow": ["a" "b"]}}', "line 2: this is not JSON"],
    ["a.json", '{"permissions": {\n"deny": "Bash"}}', "line 2: `deny` must be a list of strings"],
    ["a.json", '{"permissions": {"deny": [],\n"deny": []}}', "line 2: `deny` stands twice"],
    ["a.json", '{"permissions": {\n"Deny": ["Bash"]}}', "line 2: `Deny` is no list of permissions"],
    ["a.json", '{"permission": {\n"bash": "never"}}', "line 2: a decision is"],
    ["a.json", `{"a": ${"[".repeat(100_000)}`, "it is nested too deeply"],
    ["a.toml", "[[rule]]\npriority = ", "line 2: Invalid TOML"],
    ["a.toml", '\n[rule]\ndecision = "deny"', "line 2: each rule starts with `[[rule]]`"],
    [
      "a.toml",
      `\n${geminiPolicy({ commandRegex: "a(", decision: "deny", priority: 1 })}`,
      "line 2: its regular expression",
    ],
  ])
    assert.throws(
      () => imported({ [name]: text }),
      (error) => error.message.startsWith(`${name}: ${message}`),
      message,
    );
  const { status, stderr } = machineWith().run("import missing.json");
  assert.equal([status, /cannot read this.*missing\.json/s.test(stderr)], [1, true]);
});

// Other people's settings cannot be committed, so this runs only where a folder of them is named.
const CORPUS = process.env.RULESC_NATIVE_CORPUS;

for (const name of CORPUS ? readdirSync(CORPUS).filter((each) => /\.(?:jsonc?|toml)$/.test(each)) : []) {
  test(`${name} imports, and loses no deny`, () => {
    const { accounts } = imported({ [name]: readFileSync(join(CORPUS, name), "utf8") });
    assert.ok(accounts.length > 0);
    assert.equal(
      accounts.filter(({ entry, outcome }) => entry.decision === "forbidden" && outcome === "left out"),
      [],
    );
  });
}

test.run();
