// What `judge` takes and gives under `.rulesc` rules, and what the older calls do with them.
import { posix } from "node:path";
import { compile, createPolicyStore, diff, lint, toBytes } from "rulesc";
import { approve } from "rulesc/approval";
import { judge, judgeHost } from "rulesc/judge";
import { createPolicy, evaluate, loadPolicy } from "rulesc/runtime";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { writeContainer } from "../../src/emit/container-writer.ts";
import { partsOf } from "../../src/runtime/policy.ts";
import { openContainer } from "../../src/runtime/table/container.ts";
import { EMPTY } from "../support/generators.js";
import { asJson, IN_PROJECT, policyOf, rulescPolicyOf, scratch, throwsCode } from "../support/helpers.js";

const TEXT = `prefix_rule(["ls"])
command_rule("{cat,rm,echo,curl,sort} ...", "allow")
path_rule("~/.ssh/**", "forbidden", "Ask the user for it", id = "secrets.ssh")
path_rule(["./**", "/tmp/**"], "allow", access = "write")
path_rule("/**", "prompt", access = "delete", unless = ["./**", "/tmp/**"])
env_rule("*_TOKEN", "prompt")
network_rule("a.test", "https", "allow")`;
const policy = rulescPolicyOf(TEXT);
const answer = (script, options) => judge(policy, script, { ...IN_PROJECT, ...options }).decision;

test("a reason puts the justification first, and names the effect, the rule and its id", () => {
  assert.is(
    judge(policy, "cat ../.ssh/id_rsa", IN_PROJECT).reason,
    "Ask the user for it. `cat ../.ssh/id_rsa` reads `~/.ssh/id_rsa`, which is forbidden by the rule `~/.ssh/**` (secrets.ssh, 0.rulesc:3)",
  );
});

test("findings, effects and gaps are plain data, each with its place in the script", () => {
  const script = "echo $A_TOKEN; sh -c 'cat ~/.ssh/k'; make `echo \\`date\\`` > /log";
  const { findings, effects, gaps } = asJson(judge(policy, script, IN_PROJECT));
  const at = ({ start, end }) => script.slice(start, end);
  const key = { kind: "read", path: "/home/user/.ssh/k", isTree: false, isKnown: true, start: 15, end: 35 };
  assert.equal(
    findings.map((finding) => [finding.decision, finding.rule.kind, at(finding)]),
    [
      ["prompt", "env_rule", "$A_TOKEN"],
      ["forbidden", "path_rule", "sh -c 'cat ~/.ssh/k'"],
    ],
  );
  assert.equal(
    [findings[1].effect, findings[1].rule.id, findings[1].rule.pattern],
    [key, "secrets.ssh", ["~/.ssh/**"]],
  );
  assert.equal(
    effects.filter(({ start }) => start > 0 && start < 37),
    [
      { kind: "variable", name: "A_TOKEN", start: 5, end: 13 },
      { kind: "start", text: "cat ~/.ssh/k", start: 15, end: 35 },
      key,
    ],
  );
  assert.equal(
    gaps.map((gap) => [gap.code, at(gap), gap.needs]),
    [
      ["no-rule", script.slice(37), 'command_rule("make ...", "allow")'],
      ["no-rule", "`echo \\`date\\``", 'command_rule("date", "allow")'],
      ["path", script.slice(37), 'path_rule("/log", "allow", access = "write")'],
    ],
  );
});

test("the rules that the gaps name close them, whatever text the script holds", () => {
  for (const script of [
    "cat '/opt/a {b}*' ~/notes /opt/*.txt",
    "rm -r ~/project/out 'a\"\\b'",
    "curl https://b.test/a",
    "MODE=1 tool 'a b' \"it's\" '*' ... '[x]' -v",
    "sort --odd a",
    "cd /opt && cat a",
    "export A=1",
  ]) {
    let text = TEXT;
    // A command's own gaps show only once a rule covers it.
    for (let round = 0; round < 2; round++)
      text += judge(rulescPolicyOf(text), script, IN_PROJECT)
        .gaps.map(({ needs }) => `\n${needs}`)
        .join("");
    assert.equal(
      [answer(script), judge(rulescPolicyOf(text), script, IN_PROJECT).decision],
      [undefined, "allow"],
      text,
    );
  }
});

test("the project is the option, else the folder, and never the home folder or above", () => {
  const cwd = "/home/user/project/src";
  assert.equal(
    [answer("cat ../a", { cwd }), answer("cat ../a", { cwd, project: "/home/user/project" })],
    [undefined, "allow"],
  );
  for (const folder of ["/home/user", "/home/user/", "/HOME/user", "/home", "/"]) {
    assert.equal(
      [answer("cat a", { cwd: folder }), answer("cat a", { project: folder })],
      [undefined, undefined],
      folder,
    );
    assert.is(answer("rm a", { cwd: folder }), "prompt");
  }
  const unplaced = ["cat a > b", "cat ../a", "cat /a", "cat ~/.ssh/k"].map((script) => judge(policy, script).decision);
  assert.equal(unplaced, ["allow", undefined, undefined, "forbidden"]);
});

test("with resolve, both the spelled path and its real one count", () => {
  const links = {
    "/home/user/project/key": "/home/user/.ssh/k",
    "/home/user/project/up": "/home/user/other",
    "/home/user/.ssh/out": "/home/user/project/a",
    "/tmp": "/private/tmp",
  };
  const resolverOf = (all) => (path) =>
    path.split("/").reduce((real, name) => {
      if (name === "loop") throw new Error("too many links");
      return all[posix.join(real, name)] ?? posix.join(real, name);
    }, "/");
  const expected = {
    "cat key": "forbidden",
    "cat up/../.ssh/k": "forbidden",
    "env -C up/.. cat .ssh/k": "prompt",
    "cat ~/.ssh/out": "forbidden",
    "cat up/a": undefined,
    "cat up/*": undefined,
    "cat */../a": undefined,
    "echo > up/new": undefined,
    "rm up/a": "prompt",
    "cat loop": "prompt",
    "echo > /tmp/a": "allow",
    "echo > /private/tmp/a": "allow",
    "rm /tmp/a": undefined,
  };
  for (const [script, decision] of Object.entries(expected))
    assert.is(answer(script, { resolve: resolverOf(links) }), decision, script);
  const moved = resolverOf({ "/home/user/.ssh": "/vault/ssh", "/home/user/project": "/disk/project" });
  assert.equal(
    ["cat /vault/ssh/k", "cat a > /disk/project/b", "rm a"].map((script) => answer(script, { resolve: moved })),
    ["forbidden", "allow", undefined],
  );
});

test("an allow does not follow a link that it names", () => {
  const cleaning = rulescPolicyOf(
    'command_rule("rm ...", "allow")\npath_rule("./dist/**", "allow", access = "delete")',
  );
  const resolve = (path) => path.replace("/project/dist", "/photos");
  assert.is(judge(cleaning, "rm -r dist/a", IN_PROJECT).decision, "allow");
  assert.is(judge(cleaning, "rm -r dist/a", { ...IN_PROJECT, resolve }).decision, undefined);
});

test("judge refuses an option that it does not know, and takes those of decide", () => {
  for (const options of [
    { porject: "/a" },
    { list: () => [] },
    { resolve: true },
    { project: "a" },
    { cwd: 1 },
    { shell: "fish" },
  ])
    throwsCode(() => judge(policy, "ls", options), "invalid-request");
  assert.is(answer("ls", { resolveHostExecutables: false, project: undefined }), "allow");
});

test("a host that is not known is a doubt only under `*`", () => {
  const closed = rulescPolicyOf('host_rule("*", "forbidden", unless = "a.test")');
  assert.equal(
    ["curl b.test", "curl a.test", 'curl "$url"', "git fetch"].map((script) => judge(closed, script).decision),
    ["forbidden", undefined, "prompt", "prompt"],
  );
});

test("a URL in place of a path counts, also where no other rule asks for effects", () => {
  assert.is(judge(rulescPolicyOf('host_rule("b.test", "forbidden")'), "cat https://b.test/a.ts").decision, "forbidden");
});

test("judgeHost holds a fetch against both kinds of rule, and refuses what is no host", () => {
  const hosts = policy.overlay(rulescPolicyOf('host_rule("*.b.test", "forbidden", "Use the mirror")'));
  assert.equal(
    ["A.test:443", "c.test", "x.B.test."].map((host) => judgeHost(hosts, host)),
    [
      { decision: "allow" },
      { decision: undefined },
      {
        decision: "forbidden",
        reason: "Use the mirror. The call contacts `x.b.test`, which is forbidden by the rule `*.b.test` (0.rulesc:1)",
      },
    ],
  );
  for (const host of ["https://x.b.test/", "", undefined]) throwsCode(() => judgeHost(hosts, host), "invalid-request");
});

test("public_env holds for what a command prints too, and an env rule adds to it", () => {
  const text = 'command_rule("{echo,printenv} ...", "allow")\nenv_rule("APP_*", "allow", access = "read")';
  const limited = rulescPolicyOf(text, { settings: '[shell]\npublic_env = ["USER"]' });
  const scripts = ["echo $USER $APP_A", "printenv APP_A", "echo $KEY", "printenv KEY", "printenv"];
  assert.equal(
    scripts.filter((script) => judge(limited, script).decision === "allow"),
    scripts.slice(0, 2),
  );
});

test("on Windows and in PowerShell, a path is judged however it is spelled", () => {
  const windows = rulescPolicyOf(
    `${TEXT}\npath_rule(r"D:\\keys\\**", "forbidden")\ncommand_rule("Remove-Item -Recurse", "forbidden")`,
    { platform: "windows" },
  );
  const place = { cwd: "C:\\Users\\me\\project", home: "C:\\Users\\me" };
  const under = (shell) => (script) => judge(windows, script, { ...place, shell }).decision;
  assert.equal(
    ["cat ~/.ssh/k", "cat 'd:\\Keys\\a'", "cat /d/keys/a", "cat 'C:\\a'", "cat '..\\a'", "cat a"].map(under("bash")),
    ["forbidden", "forbidden", "forbidden", undefined, undefined, "allow"],
  );
  assert.equal(
    ["cat ..\\.ssh\\k", "remove-item a -recurse", "Remove-Item $a", "cat a", "echo a"].map(under("powershell")),
    ["forbidden", "forbidden", undefined, "allow", "allow"],
  );
});

test("the older calls throw needs-judge, and answer from codexPart", () => {
  const plain = policyOf('prefix_rule(["make"])');
  const request = { command: ["ls"], approvalPolicy: "never", sandbox: "restricted" };
  for (const each of [
    policy,
    plain.overlay(policy),
    policy.overlay(plain),
    policy.withoutAllowRules(),
    createPolicy(policy.rules()),
  ]) {
    const calls = (given) => [
      () => given.decide(["ls"]),
      () => given.match(["ls"]),
      () => given.decideHost("a.test"),
      () => given.domains(),
      () => evaluate(given, ["ls"], { unmatched: "prompt" }),
      () => approve(given, request),
      () => approve(given, { ...request, ignoreAllowRules: true }),
      () => approve(plain, { ...request, overlay: given }),
    ];
    for (const call of calls(each)) throwsCode(call, "needs-judge");
    for (const call of calls(each.codexPart())) call();
  }
  const part = policy.codexPart();
  assert.equal(
    [part.decide(["ls"]), part.decideHost("a.test"), judge(part, "cat a").decision],
    ["allow", "allow", undefined],
  );
  assert.equal(Object.keys(part.rules()), Object.keys(plain.rules()));
  assert.is(plain.codexPart(), plain);
  assert.is(rulescPolicyOf('command_rule("a", "allow")').withoutAllowRules().decide(["a"]), undefined);
});

test("diff counts each of these rules by its direction, and lint and amendments take such a policy", async () => {
  const changed = rulescPolicyOf(TEXT.replace('"forbidden", "Ask', '"prompt", "Ask').replace("{cat,", "{"));
  assert.equal(
    diff(policy, changed).settings.map(({ setting, change, loosens }) => [setting, change, loosens]),
    [
      ["command_rule", "removed", false],
      ["command_rule", "added", true],
      ["path_rule", "removed", true],
      ["path_rule", "added", false],
    ],
  );
  assert.equal(diff(policy, rulescPolicyOf(`\n${TEXT.replace("for it", "")}`)), {
    commands: [],
    hosts: [],
    complete: true,
  });
  assert.equal(lint(policy), []);
  const amended = await createPolicyStore(policy, `${scratch()}/a.rules`).amend({ prefix: ["make"] });
  assert.equal(
    ["make", "cat ~/.ssh/k"].map((script) => judge(amended, script, IN_PROJECT).decision),
    ["allow", "forbidden"],
  );
});

test("a rule that was made by hand is refused, and not skipped, if its pattern is not valid", () => {
  const rule = { decision: "forbidden" };
  for (const lists of [
    { commandRules: [{ ...rule, patterns: ["a | b"] }] },
    { commandRules: [{ decision: "allow", patterns: ["ls"], text: "b" }] },
    { pathRules: [{ ...rule, paths: [".env"], access: ["read"] }] },
    { hostRules: [{ ...rule, hosts: ["a/b"] }] },
  ]) {
    const made = createPolicy({ ...EMPTY, ...lists });
    throwsCode(() => judge(made, "ls"), "invalid-rules");
    throwsCode(() => toBytes(made), "invalid-rules");
  }
  throwsCode(
    () => judge(createPolicy({ ...EMPTY, commandRules: [{ ...rule, patterns: ["ls"], text: "(" }] }), "ls a"),
    "invalid-rules",
  );
  for (const pathRules of [
    [{ ...rule, paths: [], access: ["read"] }],
    [{ ...rule, paths: ["/"], access: ["set"] }],
    [{ ...rule, paths: ["/"], access: ["read"], except: [] }],
  ])
    throwsCode(() => createPolicy({ ...EMPTY, pathRules }), "invalid-rules");
});

test("of a table, judge decodes only the rules for the script's programs, and can do without the index", () => {
  const text =
    'for n in range(500):\n  command_rule("{tool,aid}%d stop" % n, "forbidden")\n  command_rule("kit%d-* stop" % n, "prompt")';
  const bytes = toBytes(compile([{ name: "a.rulesc", text }]).policy);
  const loaded = loadPolicy(bytes);
  const records = partsOf(loaded).views[0].table.rulesc.commandRules;
  const [asked, { rule }] = [new Set(), records];
  records.rule = (id) => asked.add(id) && rule(id);
  const script = "ls; aid7 stop; kit9-a stop";
  assert.equal(
    [judge(loaded, script).findings.map(({ decision }) => decision), [...asked]],
    [
      ["forbidden", "prompt"],
      [14, 19],
    ],
  );
  const required = ["rules", "header", "network", "rulesc"];
  const sections = [...openContainer(bytes, "rules", required)].filter(([tag]) => required.includes(tag));
  const bare = loadPolicy(writeContainer(sections.map(([tag, content]) => [tag, true, content])));
  assert.equal(asJson(judge(bare, script)), asJson(judge(loaded, script)));
});

test.run();
