// A program written against release 1, through every export, command and flag. It is frozen, and so is output.txt,
// which release 1 printed. It prints no message, since wording may change.
import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import {
  type Amendment,
  type Compiled,
  type CompileOptions,
  checkFolders,
  compile,
  compilePrograms,
  createPolicyStore,
  type Diagnostic,
  type Diff,
  diff,
  type FolderCheck,
  type Layers,
  lint,
  loadCodexLayers,
  type PolicyStore,
  RulescError,
  type Source,
  saveAmendment,
  toBytes,
  toModule,
} from "rulesc";
import { type ApprovalRequest, approve, type Verdict } from "rulesc/approval";
import { type Judgement, type JudgeOptions, judge } from "rulesc/judge";
import { type Classification, defaultPrograms, loadPrograms, type Programs } from "rulesc/programs";
import {
  createPolicy,
  type Decision,
  type Evaluation,
  evaluate,
  loadPolicy,
  type Match,
  type Policy,
  type RuleSet,
  type Settings,
  segments,
} from "rulesc/runtime";

const show = (name: string, ...values: unknown[]): void => console.log(name, JSON.stringify(values));
const codesOf = (found: Diagnostic[]): unknown => found.map(({ severity, code, line }) => [severity, code, line]);

function must<T>(compiled: Compiled<T>): T {
  if (!compiled.ok) throw new Error(compiled.diagnostics[0]?.message);
  return compiled;
}

/** This stops compiling if there is ever a fifth decision. */
const RANKS: Record<Decision, number> = { allow: 0, prompt: 1, "prompt-user": 2, forbidden: 3 };

const RULES = `prefix_rule(["ls"])
prefix_rule(["git", "push"], "prompt")
prefix_rule(["git", "push", ["--force", "-f"]], "forbidden", justification="No.")
network_rule("a.test", "https", "deny")
host_executable("git", ["/usr/bin/git"])
`;
const REQUIREMENTS = '[rules]\nprefix_rules = [{ pattern = [{ token = "ship" }], decision = "prompt-user" }]\n';
const PROGRAMS = 'define_program("copy", args=[ARG_RFILE, ARG_WFILE])\n';

const source: Source = { name: "a.rules", text: RULES };
const options: CompileOptions = {
  platform: "posix",
  strict: true,
  settings: { name: "rulesc.toml", text: '[shell]\nwrappers = ["tracer"]\n' },
  requirements: { name: "requirements.toml", text: REQUIREMENTS },
};
const policy: Policy = loadPolicy(toBytes(must(compile([source], options)).policy));
const matches: Match[] = policy.match(["/usr/bin/git", "push", "-f"], { resolveHostExecutables: true, cwd: "/" });
show("match", matches, RANKS[policy.decide(["ship"]) ?? "allow"], policy.decideHost("A.test"), policy.domains());
show("faults", codesOf(compile([{ name: "b.rules", text: '\nprefix_rule(["a"], "deny")' }]).diagnostics));

const settings: Settings = { wrappers: [], harmlessEnv: ["APP"], programs: [] };
const rules: RuleSet = {
  platform: "posix",
  prefixRules: [{ pattern: ["make"], decision: "allow" }],
  networkRules: [],
  hostExecutables: [],
  settings,
};
const layered = policy.overlay(createPolicy(rules));
show("layers", layered.rules(), layered.decide(["make"]), layered.withoutAllowRules().decide(["make"]));

const script = ["bash", "-lc", "ls && git push; make"];
const evaluation: Evaluation = evaluate(policy, script, { unmatched: () => "allow", platform: "posix" });
show("evaluate", evaluation, segments(script));

const place: JudgeOptions = { cwd: "/repo", home: "/home/user", shell: "bash" };
for (const text of ["APP=1 make 2>&1", "ls > out", "git $verb", "tracer git push origin -f"]) {
  const { decision, commands }: Judgement = judge(layered, text, place);
  show("judge", decision, commands.map((command) => [command.text, command.depth, command.matches.length]));
}

const request: ApprovalRequest = { command: script, approvalPolicy: "on-request", sandbox: "restricted" };
const verdict: Verdict = approve(policy, request);
show("approve", verdict, approve(policy, { ...request, approvalPolicy: "never" }).action);

const changes: Diff = diff(policy, layered);
show("review", changes, codesOf(lint(must(compile([source, source])).policy)));
show("module", (await toModule(policy)).match(/^export (?:function|const) \w+/gm));

const programs: Programs = loadPrograms(toBytes(must(compilePrograms([{ name: "a.policy", text: PROGRAMS }])).programs));
const classified: Classification = programs.classify(["copy", "/in/a", "/out/b"]);
if (classified.result === "match") {
  const check: FolderCheck = checkFolders(programs, classified.match, { readable: ["/in"], writeable: ["/in"] });
  show("classify", classified, check, defaultPrograms().classify(["pwd"]).result);
}

mkdirSync("codex/rules", { recursive: true });
const amendment: Amendment = { prefix: ["cargo", "test"] };
const store: PolicyStore = createPolicyStore(policy, "codex/rules/default.rules");
show("amend", (await store.amend(amendment)).decide(["cargo", "test"]), await saveAmendment("codex/rules/default.rules", amendment));
const layers: Layers = must(loadCodexLayers({ cwd: resolve("."), codexHome: "codex", systemFolder: "none" }));
show("codex", layers.fellBack, layers.ignoresAllowRules("m"), layers.policy.decide(["cargo", "test"]));

try {
  loadPolicy(new Uint8Array(3));
} catch (error) {
  show("error", error instanceof RulescError && error.code);
}

const files = {
  "a.rules": RULES,
  "b.rules": `${RULES}prefix_rule(["make"])\nprefix_rule(["make", "all"])\n`,
  "a.policy": PROGRAMS,
  "requirements.toml": REQUIREMENTS,
  "a.tests": "allow: ls\nallow: make\n",
};
for (const [name, text] of Object.entries(files)) writeFileSync(name, text);
const { bin } = JSON.parse(readFileSync("node_modules/rulesc/package.json", "utf8"));

/** Shows the exit code, and the fields of the JSON that the command prints. */
function run(line: string, fields: string[] = [], input = ""): void {
  const argv = [`node_modules/rulesc/${bin.rulesc}`, ...line.split(" ")];
  const { status, stdout } = spawnSync(process.execPath, argv, { input, encoding: "utf8" });
  show(line, status, fields.length > 0 && stdout ? JSON.stringify(JSON.parse(stdout), fields) : null);
}

const call = (command: string): string => JSON.stringify({ tool_name: "Bash", tool_input: { command } });
const REPLY = ["hookSpecificOutput", "hookEventName", "permissionDecision", "decision", "permission"];
run("init starter");
run("test starter starter/policy.tests --shell bash");
run("compile a.rules --requirements requirements.toml --platform posix --strict -o a.bin -o a.ts");
run("compile a.policy --output programs.bin");
run("compile missing.rules -o a.bin");
run("compile a.rules");
run("check --pretty --resolve-host-executables -r a.bin /usr/bin/git push", ["matchedRules", "prefixRuleMatch", "decision"]);
run("inspect a.bin --json", ["platform", "prefixRules", "pattern"]);
run("explain a.bin ls --cwd /repo --shell bash --json", ["decision", "codex", "verdict", "action"]);
run("approve a.bin --approval-policy granular --no-rule-approval --no-sandbox-approval -- git push", ["action"]);
run("approve a.bin --sandbox restricted --escalated --requested-prefix make --model m --cwd /repo -- make", ["action", "amendment"]);
run("approve a.bin --ignore-allow-rules --platform posix -- ls", ["action", "bypassSandbox"]);
run("hook claude a.bin --log hook.jsonl", REPLY, call("git push"));
run("hook codex a.bin --same-rules --cannot-ask deny", REPLY, call("git push 2>&1"));
run("hook codex a.bin --cannot-ask pass", REPLY, call("git push"));
run("hook copilot a.bin", REPLY, '{"toolName":"bash","toolArgs":{"command":"ls"}}');
run("hook gemini a.bin", REPLY, '{"tool_name":"run_shell_command","tool_input":{"command":"git push -f"}}');
run("hook cursor missing.bin", REPLY, '{"command":"ls"}');
run("hook nobody a.bin");
run("replay a.bin hook.jsonl --json", ["total", "answers", "prompt"]);
run("test a.bin a.tests --json", ["failures", "line", "expected", "actual"]);
run("diff a.rules b.rules --fail-on looser --json", ["commands", "command", "before", "after", "loosens", "complete"]);
run("diff b.rules a.rules --fail-on looser");
run("diff b.rules a.rules --fail-on any");
run("lint b.rules --format json", ["code", "line"]);
run("lint b.rules --fix --format github");
run("amend b.rules --host b.test --protocol http --decision deny --justification No.");
run("amend b.rules -- cargo build");
show("b.rules", readFileSync("b.rules", "utf8"));
run("classify --require-safe -p programs.bin check copy a b", ["result"]);
