// What Codex alone makes of a script that its model wants to run.
import { evaluate } from "../../runtime/segments/evaluate.ts";
import type { Evaluation, MatchOptions, Policy } from "../../runtime/types.ts";
import { approve } from "./approve.ts";
import type { Verdict } from "./request.ts";

export interface CodexReading {
  /** With the approval policy `on-request`, in a sandbox. */
  verdict: Verdict;
  /** `false`: it matches rules against the shell's whole argv. */
  readsScript: boolean;
  segments: Pick<Evaluation["segments"][number], "argv" | "matches">[];
}

export function readAsCodex(
  policy: Policy,
  script: string,
  { shell, ...place }: MatchOptions & { shell?: "bash" | "powershell" },
): CodexReading {
  const command = shell === "powershell" ? ["pwsh", "-Command", script] : ["bash", "-lc", script];
  const options = { ...place, platform: shell === "powershell" ? ("windows" as const) : undefined };
  const { segments } = evaluate(policy, command, { ...options, unmatched: "allow" });
  return {
    verdict: approve(policy, { ...options, command, approvalPolicy: "on-request", sandbox: "restricted" }),
    readsScript: segments[0]!.argv !== command,
    segments: segments.map(({ argv, matches }) => ({ argv, matches })),
  };
}
