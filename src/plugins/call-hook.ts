// Runs `rulesc hook` for a plugin. The plugin holds no rules, and so need not change when they or rulesc do.
import { spawn } from "node:child_process";

/** `rulesc install` puts it in front of the plugin. */
declare const HOOK: { command: string; blocksOnFailure: boolean };

export interface Verdict {
  decision: "allow" | "ask" | "deny" | "none";
  reason: string;
  /** For the user, whatever the decision. */
  notice?: string | undefined;
}

export type Reply = Readonly<Record<string, unknown>>;

const TIME_LIMIT = 20_000;
const LONGEST_OUTPUT = 2 ** 20;
const LONGEST_CAUSE = 1000;

/** A hook that outlasts `patience` is left to run up to the limit, since it may be compiling rules for the next call. */
function outputFor(input: object, patience: number): Promise<{ stdout: string; stderr: string }> {
  return new Promise((resolve, reject) => {
    const text = JSON.stringify(input);
    const hasGroups = process.platform !== "win32";
    const child = spawn(HOOK.command, { shell: true, detached: hasGroups, windowsHide: true });
    const output = { stdout: "", stderr: "" };
    const fail = (cause: string): void => reject(new Error(output.stderr.trim() || cause));
    const stop = (): void => {
      try {
        if (hasGroups && child.pid) process.kill(-child.pid, "SIGKILL");
        else child.kill();
      } catch {
        // It has ended by itself.
      }
    };
    const timers = [setTimeout(fail, patience, `no reply in ${patience / 1000} s`), setTimeout(stop, TIME_LIMIT)];
    const end = (cause: string | undefined): void => {
      for (const timer of timers) clearTimeout(timer);
      if (cause === undefined) resolve(output);
      else fail(cause);
    };
    child.on("error", (error) => end(error.message));
    child.on("close", (code, signal) => end(code === 0 ? undefined : `it ended with ${signal ?? `exit code ${code}`}`));
    for (const name of ["stdout", "stderr"] as const)
      child[name].setEncoding("utf8").on("data", (chunk) => {
        if (output[name].length > LONGEST_OUTPUT) stop();
        else output[name] += chunk;
      });
    // A hook may end before it has read all. Its exit code and its reply tell the rest.
    child.stdin.on("error", () => {}).end(text);
  });
}

function verdictIn({ decision, reason, notice }: Reply): Verdict | undefined {
  if (decision !== "allow" && decision !== "ask" && decision !== "deny" && decision !== "none") return undefined;
  return {
    decision,
    reason: typeof reason === "string" ? reason : "rulesc gave no reason",
    notice: typeof notice === "string" ? notice : undefined,
  };
}

function replyIn(text: string): Reply {
  try {
    return Object(JSON.parse(text));
  } catch {
    return {};
  }
}

/** Never throws. `read` gives `undefined` for what is no reply. */
export async function callHook(input: object, read = verdictIn, patience = TIME_LIMIT): Promise<Verdict> {
  try {
    const { stdout, stderr } = await outputFor(input, patience);
    const verdict = read(replyIn(stdout));
    if (!verdict) throw new Error(stderr.trim() || "its reply cannot be read");
    return verdict;
  } catch (error) {
    const cause = (error instanceof Error ? error.message : String(error)).slice(0, LONGEST_CAUSE);
    return typeof HOOK === "object" && HOOK.blocksOnFailure === false
      ? { decision: "none", reason: "" }
      : {
          decision: "deny",
          reason: `rulesc hook failed, so this call is refused: ${cause}\nTell the user to run \`rulesc doctor\`.`,
        };
  }
}
