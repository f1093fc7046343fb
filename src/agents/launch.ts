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

const isCodex = ({ argv }: Process): boolean => /(?:^|\/)codex[^/]*$/.test(programOf(argv));
const isGemini = ({ argv }: Process): boolean => /(?:^|\/)gemini(?:\.js)?$|\/gemini-cli\//.test(programOf(argv));

/** Only a list that can be seen, and that has no Codex in it, says no. */
export const mayBeUnderCodex = (ancestors: readonly Process[]): boolean =>
  ancestors.length === 0 || ancestors.some(isCodex);

/** Gemini CLI would wait for ever on an ask, and Codex would run what its rules should ask about. */
export function isUnattended(agent: string, ancestors: () => readonly Process[], env: Machine["env"]): boolean {
  if (agent === "codex") return ancestors().find(isCodex)?.argv.includes("--ignore-rules") ?? false;
  const gemini = agent === "gemini" ? ancestors().find(isGemini) : undefined;
  if (!gemini) return false;
  const hasPrompt = gemini.argv.some((word) => /^(?:-[a-z]?p|--prompt)(?:=|$)/.test(word));
  return hasPrompt || !gemini.hasTerminal || env.CI === "true" || env.GITHUB_ACTIONS === "true";
}
