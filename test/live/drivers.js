// The ways to sit in front of an agent. Each starts it, says "go", and answers yes to every question.
// A driver gets {command, cwd, env, question, step, onQuestion}, and returns the process. `step()` is the call in hand.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

export const quoted = (words) => words.map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(" ");

function headless({ command: [program, ...args], cwd, env }) {
  return spawn(program, args, { cwd, env, stdio: ["ignore", "pipe", "pipe"] });
}

function piped({ command: [program, ...args], cwd, env }) {
  const child = spawn(program, args, { cwd, env });
  child.stdin.end("go");
  return child;
}

/** Long enough for a dialog to take keys, and for a redraw of an answered one to be overtaken by the next step. */
const SETTLE_MS = 1500;

function terminal({ command, cwd, env, question, step, onQuestion }) {
  const line = `stty rows 50 cols 140; exec ${quoted(command)}`;
  const child = spawn("script", ["-qfec", line, "/dev/null"], { cwd, env: { ...env, TERM: "xterm-256color" } });
  // Programs place words with cursor movements, so spaces cannot be relied on.
  const letters = (text) => text.replace(/\x1b\[[\d;?<>=]*[a-z]|\s/gi, "");
  let screen = {};
  child.stdout.on("data", (data) => {
    if (data.includes("\x1b[c")) child.stdin.write("\x1b[?62c");
    if (data.includes("\x1b[6n")) child.stdin.write("\x1b[1;1R");
    if (screen.step !== step()) screen = { step: step(), text: "" };
    const shown = screen;
    shown.text += data;
    if (!shown.step || shown.answering || !letters(shown.text).includes(letters(question))) return;
    shown.answering = true;
    setTimeout(() => {
      if (shown.step !== step()) return;
      onQuestion();
      child.stdin.write("\r");
    }, SETTLE_MS);
  });
  return child;
}

/** JSON-RPC, a message a line. `answer(method, params)` serves the agent's requests. */
function connect({ command: [program, ...args], cwd, env }, answer) {
  const child = spawn(program, args, { cwd, env });
  const send = (message) => child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  const waiting = [];
  createInterface({ input: child.stdout }).on("line", (line) => {
    const { id, method, params, result, error } = line.startsWith("{") ? JSON.parse(line) : {};
    if (id === undefined) return;
    if (method) send({ id, result: answer(method, params) });
    else if (error) child.emit("error", new Error(error.message));
    else waiting[id](result);
  });
  const call = (method, params) => new Promise((done) => send({ id: waiting.push(done) - 1, method, params }));
  return { child, send, call };
}

/** The Agent Client Protocol, as an editor speaks it. */
function acp(seat) {
  const { child, call } = connect(seat, (method, { options }) => {
    if (method !== "session/request_permission") return {};
    seat.onQuestion();
    return { outcome: { outcome: "selected", optionId: options.find(({ kind }) => kind === "allow_once").optionId } };
  });
  (async () => {
    await call("initialize", { protocolVersion: 1, clientCapabilities: {} });
    const { sessionId } = await call("session/new", { cwd: seat.cwd, mcpServers: [] });
    await call("session/prompt", { sessionId, prompt: [{ type: "text", text: "go" }] });
    child.kill();
  })();
  return child;
}

/** Codex's app server. With `trustsHooks`, the user first trusts each hook, as `/hooks` lets one do. */
function appServer(seat) {
  const { child, send, call } = connect(seat, () => {
    seat.onQuestion();
    return { decision: "accept" };
  });
  (async () => {
    await call("initialize", { clientInfo: { name: "live", version: "0" }, capabilities: { experimentalApi: true } });
    send({ method: "initialized" });
    if (seat.trustsHooks) {
      const [{ hooks }] = (await call("hooks/list", { cwds: [seat.cwd] })).data;
      const value = Object.fromEntries(hooks.map(({ key, currentHash }) => [key, { trusted_hash: currentHash }]));
      const edits = [{ keyPath: "hooks.state", mergeStrategy: "upsert", value }];
      await call("config/batchWrite", { edits, reloadUserConfig: true });
    }
    const { thread } = await call("thread/start", { cwd: seat.cwd, ...seat.thread });
    await call("turn/start", { threadId: thread.id, input: [{ type: "text", text: "go" }] });
  })();
  return child;
}

export const DRIVERS = { headless, piped, terminal, acp, appServer };
