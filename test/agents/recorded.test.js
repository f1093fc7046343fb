// The inputs that real agents sent, through the protocols and through the built command.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { toBytes } from "rulesc";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { AGENTS, callerOf } from "../../src/agents/agents.ts";
import { holds, ROOT, readText, rulesc, rulescPolicyOf, scratch } from "../support/helpers.js";

const recordedBy = (name) =>
  readText("test/agents/recorded", `${name}.jsonl`)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

const PROGRAMS = "{zz,zza,zzb,zzno,zzok,zzask,zork,zget,zrepl,cd}";
const tableFor = (decision) =>
  toBytes(
    rulescPolicyOf(`command_rule("${PROGRAMS} ...", "${decision}", "Because.")
host_rule(["127.0.0.1", "*.test"], "${decision}", "Because.")
path_rule("~/**", "${decision}", "Because.", access = ["read", "write"])`),
  );
const folder = scratch({
  ...Object.fromEntries(["forbidden", "prompt", "allow"].map((decision) => [`${decision}.bin`, tableFor(decision)])),
  "none.bin": toBytes(rulescPolicyOf('command_rule("other", "forbidden")')),
});

function hook(name, table, input) {
  const { status, stdout } = rulesc(folder, `hook ${name} ${table}.bin`, {
    input: typeof input === "string" ? input : JSON.stringify(input),
    env: { HOME: "/home/user" },
  });
  assert.is(status, 0);
  return stdout === "" ? undefined : JSON.parse(stdout);
}

/** The kind of answer and its reason, if the reply is exactly what this agent's protocol makes of them. */
function answerIn(reply, agent, event = "tool") {
  if (JSON.stringify(reply) === JSON.stringify(agent.silence)) return { kind: "silence" };
  const reason = JSON.parse(/"rulesc(?:[^"\\]|\\.)*"/.exec(JSON.stringify(reply))?.[0] ?? '""');
  const fits = (kind) => JSON.stringify(agent.reply({ kind, reason }, event)) === JSON.stringify(reply);
  return { kind: ["deny", "ask", "allow"].find(fits), reason };
}

const callsIn = (agent, input) => [callerOf(agent, input).read(input, "posix") ?? []].flat();
const deedsOf = ({ script, cwd, hosts, files = [] }) => [
  ...(script === undefined ? [] : [`run ${script} in ${cwd}`]),
  ...hosts.map((host) => `fetch ${host}`),
  ...files.map(
    ({ access, path, isTree, glob }) => `${isTree ? "search" : access} ${path}${glob ? ` for ${glob}` : ""}`,
  ),
];

/** What becomes of a prompt before a script runs, and of an allow. */
const ANSWERS = {
  claude: "ask allow",
  codex: "deny silence",
  gemini: "ask silence",
  copilot: "ask allow",
  cursor: "ask silence",
  opencode: "deny allow",
  qwen: "ask silence",
  droid: "deny allow",
  pi: "deny silence",
  cline: "deny silence",
  kilo: "deny silence",
};

test("every agent has recordings", () => {
  const files = readdirSync(join(ROOT, "test/agents/recorded")).flatMap(
    (file) => /^(\w+)\.jsonl$/.exec(file)?.[1] ?? [],
  );
  assert.equal(files.sort(), [...AGENTS.keys()].sort());
});

for (const [name, agent] of AGENTS) {
  const recorded = recordedBy(name);
  const judged = recorded.filter(({ does }) => does.length > 0);

  test(`${name}: each call is read for what it does, with its folder`, () => {
    for (const { does, input } of recorded) {
      const calls = callsIn(agent, input);
      assert.equal(calls.flatMap(deedsOf), does);
      for (const { cwd } of calls) assert.ok(cwd, does[0]);
    }
  });

  test(`${name}: each call that a rule forbids is denied, and any other tool is passed over`, () => {
    for (const { does, input } of recorded) {
      const { kind, reason } = answerIn(hook(name, "forbidden", input), agent, agent.eventOf(input));
      assert.is(kind, does.length > 0 ? "deny" : "silence", does[0]);
      if (does.length > 0) assert.match(reason, "Because.");
    }
  });

  test(`${name}: its sample gets each answer that the agent honours`, () => {
    const input = agent.sample("zz a", "/home/user/project");
    const kinds = ["forbidden", "prompt", "allow", "none"].map(
      (table) => answerIn(hook(name, table, input), agent).kind,
    );
    assert.is(kinds.join(" "), `deny ${ANSWERS[name]} silence`);
  });

  test(`${name}: a file tool and a fetch are held by a prompt, and a file tool is never allowed`, () => {
    for (const verb of ["write", "fetch"]) {
      const found = judged.find(({ does, input }) => does[0].startsWith(verb) && agent.eventOf(input) === "tool");
      if (!found) continue;
      const [prompted, allowed] = ["prompt", "allow"].map(
        (table) => answerIn(hook(name, table, found.input), agent).kind,
      );
      assert.is(prompted, name === "cursor" ? "deny" : ANSWERS[name].split(" ")[0]);
      assert.is(allowed, verb === "write" ? "silence" : ANSWERS[name].split(" ")[1]);
    }
  });

  test(`${name}: bad input is denied, and so is its call to another agent's hook, in its own form`, () => {
    for (const input of ["", "{}", agent.sample(7, "/")])
      assert.is(answerIn(hook(name, "none", input), agent).kind, "deny");
    const { kind, reason } = answerIn(hook(name === "gemini" ? "pi" : "gemini", "none", judged.at(-1).input), agent);
    assert.is(kind, "deny");
    assert.match(reason, name === "kilo" ? "from opencode" : `from ${agent.title}; it needs \`rulesc hook ${name}\``);
  });

  test(`${name}: no other agent's hook passes over one of its calls`, () => {
    for (const [otherName, other] of AGENTS) {
      const isBorrowed = otherName === "claude" && (name === "copilot" || name === "cursor");
      for (const { does, input } of other === agent ? [] : judged) {
        let deeds;
        try {
          deeds = callsIn(other, input).flatMap(deedsOf);
        } catch (error) {
          assert.not(isBorrowed);
          assert.match(error.message, name === "kilo" ? /from (?:Kilo|opencode)/ : `from ${agent.title}`);
          continue;
        }
        assert.ok(isBorrowed || [name, otherName].sort().join() === "kilo,opencode", `${does[0]} to ${otherName}`);
        assert.equal(deeds, does);
      }
    }
  });

  test(`${name}: a call with any value in any place is read, or else refused as bad input`, () => {
    const withValue = (whole, [step, ...rest], value) => {
      const keys = typeof whole === "object" && whole !== null ? Object.keys(whole) : [];
      if (step === undefined || keys.length === 0) return value;
      const key = keys.at(-1 - (step % keys.length));
      return Object.assign(structuredClone(whole), { [key]: withValue(whole[key], rest, value) });
    };
    const steps = fc.array(fc.nat(8), { minLength: 1, maxLength: 4 });
    holds(
      fc.property(fc.constantFrom(...recorded), steps, fc.jsonValue({ maxDepth: 2 }), ({ input }, path, value) => {
        try {
          callsIn(agent, withValue(input, path, value));
        } catch (error) {
          assert.is(error.code, "invalid-hook-input", error.stack);
        }
      }),
    );
  });
}

test("each matcher lets through the recorded tools that are judged, and no others", async () => {
  for (const name of ["claude", "codex", "gemini", "copilot", "cursor", "qwen", "droid"]) {
    const matcher = new RegExp(`^(?:${(await import(`../../src/agents/${name}/hook.ts`)).MATCHER})$`);
    for (const { does, input } of recordedBy(name)) {
      const tool = name === "copilot" ? input.toolName : input.tool_name;
      if (tool !== undefined) assert.is(matcher.test(tool), does.length > 0 && tool !== "Shell", `${name} ${tool}`);
    }
  }
});

test("pi and opencode 2 are asked where their plugin says that it can ask", () => {
  const [pi, opencode] = [AGENTS.get("pi"), AGENTS.get("opencode")];
  const withUi = { ...pi.sample("zz", "/"), context: { cwd: "/", hasUI: true } };
  assert.is(hook("pi", "prompt", withUi).decision, "ask");
  assert.is(hook("opencode", "prompt", { ...opencode.sample("zz", "/"), canAsk: true }).decision, "ask");
});

test("Cline's commands stay apart in every shape, and their number is limited", () => {
  const scriptsOf = (input) =>
    callsIn(AGENTS.get("cline"), { tool_call: { name: "run_commands", input } }).map(({ script }) => script);
  assert.equal(scriptsOf(["echo '", "rm a #'"]), ["echo '", "rm a #'"]);
  assert.equal(scriptsOf("a"), ["a"]);
  assert.equal(scriptsOf({ commands: { command: "a", args: ["it's", "$b", ""] }, cmd: "c" }), [
    "a 'it'\\''s' '$b' ''",
    "c",
  ]);
  assert.equal(scriptsOf({ command: "a; b", args: [1] }), ["a; b"]);
  assert.throws(() => scriptsOf(Array(65).fill("a")), /limit of 64/);
  assert.throws(() => scriptsOf({ script: "a" }), /no text/);
  const second = { tool_call: { name: "run_commands", input: { commands: ["echo a", "zz"] } } };
  assert.is(hook("cline", "forbidden", second).cancel, true);
});

test("Cursor's project on Windows is a path, and serves as the folder of a call that names none", () => {
  const input = { cursor_version: "3", workspace_roots: ["/C:/a"], tool_name: "Read", tool_input: { file_path: "b" } };
  const { cwd, project } = AGENTS.get("cursor").read(input, "windows");
  assert.equal([cwd, project], ["C:/a", "C:/a"]);
});

test.run();
