// The built plugins, as `install` writes them, in stand-ins for their agents.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { toBytes } from "rulesc";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { CLI, readText, rulesc, rulescPolicyOf, scratch } from "../support/helpers.js";

const folder = scratch({
  "p.bin": toBytes(
    rulescPolicyOf(`command_rule("no", "forbidden", "Never.")
command_rule("ask", "prompt", "Look first.")
command_rule("ok", "allow")
path_rule("**/key", "forbidden", "A secret.", access = "read")
host_rule("bad.test", "forbidden", "Not there.")
host_rule("ask.test", "prompt")
host_rule("good.test", "allow")`),
  ),
});
const realHook = (agent) => `'${process.execPath}' '${CLI}' hook ${agent} '${folder}/p.bin'`;

async function load(name, command, blocksOnFailure = true) {
  const text = `const HOOK = ${JSON.stringify({ command, blocksOnFailure })};\n${readText(`dist/cli/plugins/${name}.js`)}`;
  return (await import(pathToFileURL(join(scratch({ "plugin.mjs": text }), "plugin.mjs")))).default;
}

const refusalOf = (promise) =>
  promise.then(
    () => undefined,
    ({ message }) => message,
  );

// Each host gives a function from a tool and its arguments to the refusal, if there is one.

async function opencode1(plugin, client) {
  await plugin.setup({});
  const hooks = await plugin.server({ directory: folder, client });
  return (tool, args) => refusalOf(hooks["tool.execute.before"]({ tool }, { args }));
}

/** `native` is what opencode's own rules say. `requests` are those that the tool makes once it runs. */
async function opencode2(plugin, { app = "cli", native = "allow", ask = () => true } = {}) {
  const hooks = {};
  const hook = async (name, handler) => Object.assign(hooks, { [name]: handler });
  async function check(request) {
    const evaluation = { ...request, effect: native };
    await hooks.evaluate(evaluation);
    if (evaluation.effect === "deny" || (evaluation.effect === "ask" && !ask(evaluation)))
      throw new Error(evaluation.message ?? "declined");
  }
  await plugin.setup({
    app: { name: app },
    location: { directory: folder },
    tool: { hook },
    permission: { hook, assert: check },
  });
  async function run(tool, input, requests = []) {
    const call = { tool, input, id: "call", sessionID: "session", messageID: "message" };
    await hooks["execute.before"](call);
    for (const [action, resource] of requests)
      await check({ sessionID: "session", action, resources: [resource], source: { id: "call" } });
    await hooks["execute.after"](call);
  }
  return (...args) => refusalOf(run(...args));
}

async function pi(plugin, ui) {
  let handler;
  plugin({ on: (_, given) => (handler = given) });
  return async (toolName, input) => {
    const result = await handler({ toolName, input }, { cwd: folder, hasUI: ui !== undefined, ui });
    return result?.block ? result.reason : undefined;
  };
}

async function cline(plugin) {
  plugin.setup({}, { cwd: `${folder}/sub`, workspaceInfo: { rootPath: folder } });
  return async (name, input) => {
    const result = await plugin.hooks.beforeTool({ tool: { name }, input });
    return result?.skip ? result.reason : undefined;
  };
}

const HOSTS = [
  { host: opencode1, file: "opencode", agent: "opencode", shell: "bash", unjudged: "glob" },
  { host: opencode1, file: "opencode", agent: "kilo", shell: "background_process", unjudged: "glob" },
  { host: opencode2, file: "opencode", agent: "opencode", shell: "shell", unjudged: "glob" },
  { host: pi, file: "pi", agent: "pi", shell: "bash", unjudged: "ls" },
  { host: cline, file: "cline", agent: "cline", shell: "run_commands", unjudged: "submit_and_exit" },
];

const FAULTS = {
  "./no-such-hook": /no-such-hook/,
  "echo boom >&2; exit 1": /boom/,
  "kill -9 $$": /SIGKILL/,
  true: /cannot be read/,
  "echo hello": /cannot be read/,
  "echo null": /cannot be read/,
  "echo {}": /cannot be read/,
  'echo \'{"decision":"none","cancel":false}\'; exit 3': /exit code 3/,
  yes: /rulesc hook failed/,
};

for (const { host, file, agent, shell, unjudged } of HOSTS) {
  test(`${agent}'s ${shell} is refused when the hook fails, unless it only audits`, async () => {
    const input = { command: `ok ${"a".repeat(200_000)}` };
    for (const [command, cause] of Object.entries(FAULTS)) {
      const call = await host(await load(file, command));
      assert.match(await call(shell, input), cause);
      assert.is(await call(unjudged, {}), undefined);
      assert.is(await (await host(await load(file, command, false)))(shell, input), undefined);
    }
  });

  if (agent === "cline") continue;
  test(`${agent}'s ${shell} and its file tools get the hook's answer, and a prompt that cannot be put is refused`, async () => {
    const call = await host(await load(file, realHook(agent)));
    assert.match(await call(shell, { command: "no" }), "Never.");
    assert.match(await call(shell, { command: "ask" }), /Look first.*Ask the user/);
    assert.match(await call("read", { path: "key" }), "A secret.");
    for (const command of ["ok", "other"]) assert.is(await call(shell, { command }), undefined);
  });
}

test("a plugin imports only Node's modules, and leaves HOOK to be defined", () => {
  for (const name of ["opencode", "pi", "cline"]) {
    const text = readText(`dist/cli/plugins/${name}.js`);
    assert.equal(text.match(/^import .*/gm), ['import { spawn } from "node:child_process";']);
    assert.not.match(text, /(?:var|let|const) HOOK/);
  }
});

// The real hook is run apart, since on a busy machine it may not meet Cline's time limit.
test("Cline's plugin sends what the hook reads, and obeys its reply", async () => {
  const saved = join(scratch(), "input.json");
  for (const [command, expected] of [
    ["no", /Never/],
    ["ask", /Look first/],
    ["ok", /^undefined$/],
  ]) {
    await (await cline(await load("cline", `cat > '${saved}'`)))("run_commands", { commands: [command] });
    const input = readFileSync(saved, "utf8");
    assert.equal([JSON.parse(input).cwd, JSON.parse(input).workspaceRoots], [`${folder}/sub`, [folder]]);
    const reply = scratch({ reply: rulesc(folder, "hook cline p.bin", { input }).stdout });
    assert.match(
      String(await (await cline(await load("cline", `cat '${reply}/reply'`)))("run_commands", {})),
      expected,
    );
  }
});

test("Cline's plugin refuses a call while a slow hook is still at work", async () => {
  const done = join(scratch(), "done");
  const call = await cline(await load("cline", `echo $$ > '${done}.pid'; sleep 15; touch '${done}'`));
  assert.match(await call("run_commands", {}), "no reply");
  assert.not(existsSync(done));
  process.kill(-Number(readFileSync(`${done}.pid`, "utf8")));
});

test("pi asks when it has a UI", async () => {
  const plugin = await load("pi", realHook("pi"));
  const asked = [];
  const answering = (isYes) => pi(plugin, { confirm: async (_, text) => asked.push(text) && isYes });
  assert.is(await (await answering(true))("bash", { command: "ask" }), undefined);
  assert.match(await (await answering(false))("bash", { command: "ask" }), "declined");
  assert.match(await (await answering(true))("bash", { command: "no" }), "Never.");
  assert.equal(
    asked.map((text) => text.includes("Look first.")),
    [true, true],
  );
});

test("opencode 2 asks under ACP, even for a call that makes no request of its own", async () => {
  const plugin = await load("opencode", realHook("opencode"));
  const asked = [];
  const answering = (isYes) => opencode2(plugin, { app: "acp", ask: ({ message }) => asked.push(message) && isYes });
  assert.is(await (await answering(true))("shell", { command: "ask" }), undefined);
  assert.match(await (await answering(false))("shell", { command: "ask" }), "not approved");
  assert.match(await (await answering(false))("execute", {}, [["webfetch", "https://ask.test"]]), "not approved");
  assert.is(
    await (await answering(true))("webfetch", { url: "https://ask.test" }, [["webfetch", "https://ask.test"]]),
    undefined,
  );
  assert.is(asked.length, 4);
});

test("opencode 2 has each fetch judged, and an allow answers only the request that it is about", async () => {
  const plugin = await load("opencode", realHook("opencode"));
  const call = await opencode2(plugin);
  assert.match(await call("execute", {}, [["webfetch", "https://bad.test"]]), "Not there.");
  assert.match(await call("execute", {}, [["webfetch", "https://ask.test"]]), "Ask the user");
  assert.match(await call("webfetch", { url: "https://good.test" }, [["webfetch", "https://bad.test"]]), "Not there.");
  const asking = await opencode2(plugin, { native: "ask", ask: () => false });
  assert.is(await asking("shell", { command: "ok" }, [["shell", "ok"]]), undefined);
  assert.is(await asking("shell", { command: "ok" }, [["external_directory", "/"]]), "declined");
  assert.is(await asking("shell", { command: "other" }, [["shell", "other"]]), "declined");
});

test("a notice is shown in pi and opencode 1, and changes no answer", async () => {
  const command = `echo '{"decision":"none","notice":"Mend it."}'`;
  const shown = [];
  const inPi = await pi(await load("pi", command), { notify: (text) => shown.push(text) });
  const inOpencode = await opencode1(await load("opencode", command), {
    tui: { showToast: async ({ body }) => shown.push(body.message) },
  });
  assert.equal(
    [await inPi("bash", {}), await inOpencode("bash", {}), ...shown],
    [undefined, undefined, "Mend it.", "Mend it."],
  );
});

test.run();
