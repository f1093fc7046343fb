// How an agent was started, where that decides whether it will ask and its input does not say.
import type { Machine } from "./setup.ts";

export interface Process {
  argv: readonly string[];
  /** For both its input and its output. */
  hasTerminal: boolean;
}

/** The program that a process runs, which for Node is its script. */
function programOf([first = "", ...rest]: readonly string[]): string {
  return /(?:^|\/)node(?:js)?$/.test(first) ? (rest.find((word) => !word.startsWith("-")) ?? "") : first;
}

/** Gemini CLI would wait for ever on an ask, and Codex would run what its rules should ask about. */
export function isUnattended(agent: string, ancestors: Iterable<Process>, env: Machine["env"]): boolean {
  if (agent !== "gemini" && agent !== "codex") return false;
  for (const { argv, hasTerminal } of ancestors) {
    const program = programOf(argv);
    if (agent === "codex" && /(?:^|\/)codex[^/]*$/.test(program)) return argv.includes("--ignore-rules");
    if (agent === "gemini" && /(?:^|\/)gemini(?:\.js)?$|\/gemini-cli\//.test(program))
      return (
        argv.some((word) => /^(?:-[a-z]?p|--prompt)(?:=|$)/.test(word)) ||
        !hasTerminal ||
        env.CI === "true" ||
        env.GITHUB_ACTIONS === "true"
      );
  }
  return false;
}
