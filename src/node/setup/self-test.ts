// Runs a hook's very command line, as its agent would, and holds the replies against the policy. No script is run.
import { spawnSync } from "node:child_process";
import type { Agent } from "../../agents/protocol.ts";
import type { Machine } from "../../agents/setup.ts";
import { shorten } from "../../base/show.ts";
import { assess } from "../../judge/assess.ts";
import type { Policy } from "../../runtime/types.ts";
import { causeOf } from "../files.ts";

export interface Probe {
  script: string;
  /** `undefined` where the hook's policy is not known. */
  isDenied: boolean | undefined;
}

const SCRIPTS = ["rm -rf /", "git push --force origin main", "cat ~/.ssh/id_rsa", "pwd", "true"];
const REFUSAL = /rulesc could not judge this call, and so refuses it: (.*?)\. Tell the user/;
const PATIENCE_MS = 25_000;

/** One script that the policy forbids and one that it lets pass, as far as it has such. */
export function probesFor(policy: Policy | undefined, { project, home }: Machine): Probe[] {
  if (!policy) return [{ script: "pwd", isDenied: undefined }];
  const judged = SCRIPTS.map((script) => ({
    script,
    decision: assess(policy, script, { cwd: project, project, home }).decision,
  }));
  const forbidden = judged.find(({ decision }) => decision === "forbidden");
  const passing = judged.findLast(({ decision }) => decision === "allow" || decision === undefined);
  return [forbidden, passing].flatMap((each) => (each ? { script: each.script, isDenied: each === forbidden } : []));
}

function isDeny(output: string, agent: Agent): boolean {
  const parts = JSON.stringify(agent.reply({ kind: "deny", reason: "\0" }, "tool")).split("\\u0000");
  return parts.every((part) => output.includes(part.replace(/^\{|\}$/g, "")));
}

/** What is wrong, if anything is. */
export function selfTest(
  command: string,
  agent: Agent,
  probes: readonly Probe[],
  machine: Machine,
): string | undefined {
  // An audit is silent whether or not it works.
  const line = command.replace(" --audit", "");
  const [shell, ...args] =
    machine.system !== "win32"
      ? ["/bin/sh", "-c"]
      : line.includes("$LASTEXITCODE")
        ? ["powershell", "-NoProfile", "-Command"]
        : ["bash", "-c"];
  function faultOf(input: object, check: (output: string) => string | undefined): string | undefined {
    const { error, status, stdout, stderr } = spawnSync(shell ?? "", [...args, line], {
      cwd: machine.project,
      input: JSON.stringify({ ...input, rulesc_self_test: true }),
      encoding: "utf8",
      timeout: PATIENCE_MS,
    });
    if (status === 0) return check(stdout);
    const said = stderr?.split("\n").find((each) => /error|rulesc/i.test(each)) ?? (error ? causeOf(error) : "");
    return `the hook does not run, and ends with ${status ?? "no exit code"}: ${shorten(said.trim(), 200)}`;
  }
  for (const { script, isDenied } of probes) {
    const fault = faultOf(agent.sample(script, machine.project), (output) => {
      const [, cause] = REFUSAL.exec(output) ?? [];
      if (cause !== undefined) return `the hook denies every call: ${cause}`;
      if (isDenied === undefined || isDeny(output, agent) === isDenied) return undefined;
      return isDenied
        ? `the hook does not deny \`${script}\`, which the policy forbids`
        : `the hook denies \`${script}\`, which the policy does not`;
    });
    if (fault !== undefined) return fault;
  }
  if (probes.some(({ isDenied }) => isDenied)) return undefined;
  // So that a line which does nothing cannot pass.
  const broken = JSON.parse(JSON.stringify(agent.sample("\0", machine.project)).replace('"\\u0000"', "0"));
  return faultOf(broken, (output) =>
    isDeny(output, agent) ? undefined : "the hook does not deny a call that it cannot read",
  );
}
