// The allow rules that would have spared the most prompts. They are narrow on purpose: a person widens them.
import type { Gap } from "../judge/proof.ts";
import { isBannedPrefix } from "../runtime/banned-prefixes.ts";
import { baseName } from "../runtime/paths.ts";
import type { Argv } from "../runtime/types.ts";
import { isOpenBuiltin } from "../shell/builtins.ts";
import type { Word } from "../shell/word.ts";
import { holdsCredential } from "./credentials.ts";
import { allowsAnything, runnerKey } from "./runners.ts";

export interface Suggestion {
  prefix: Argv;
  /** How many more scripts are allowed with it and the suggestions before it. */
  scripts: number;
}

const SUBCOMMAND = /^[a-z][a-z\d:_-]{0,40}$/;
const NEVER = /^(?:rm|rmdir|dd|shred|sudo|doas|su|ssh|eval|(?:ba|z|da|k|fi)?sh|pwsh|powershell|cmd)$/;
/** Their first word names a group of commands, some of which destroy. */
const GROUPED =
  /^(?:gh|aws|az|gcloud) |^(?:docker|podman) (?:compose|container|image|volume|network|system)$|^git (?:stash|remote|worktree|submodule)$/;
const MULTI_TOOL =
  /^(?:gh|aws|az|gcloud|docker|podman|kubectl|helm|terraform|tofu|cargo|go|pip3?|brew|apt|apt-get|systemctl)$/;
const MAX_TALLIES = 50_000;
const MAX_SUGGESTIONS = 10;

function prefixFor(words: readonly Word[]): Argv | undefined {
  const program = words[0]!.value;
  if (program === undefined || NEVER.test(runnerKey(program)) || isOpenBuiltin(baseName(program), words))
    return undefined;
  const prefix = [program];
  const isTooWide = (): boolean =>
    allowsAnything(prefix) ||
    isBannedPrefix(prefix) ||
    (prefix.length === 1
      ? MULTI_TOOL.test(runnerKey(program))
      : prefix.length === 2 && GROUPED.test(`${runnerKey(program)} ${prefix[1]}`));
  for (const { value } of words.slice(1, 5)) {
    if (!isTooWide() && !(prefix.length === 1 && SUBCOMMAND.test(value ?? ""))) break;
    if (value === undefined || !/^(?:-m$|[\w./@][\w./@:+-]{0,80}$)/.test(value)) return undefined;
    prefix.push(value);
  }
  // `npx bash` and `uv run python` are as wide as what they start.
  const endsInRunner = prefix.some(
    (_, at) => at > 0 && allowsAnything([program]) && (allowsAnything(prefix.slice(at)) || NEVER.test(prefix[at]!)),
  );
  return isTooWide() || endsInRunner || holdsCredential(prefix.join(" ")) ? undefined : prefix;
}

export class Suggester {
  /** By the prefixes that a script lacks, as JSON. */
  private readonly tallies = new Map<string, number>();

  add(gaps: readonly Gap[]): void {
    const prefixes = new Set<string>();
    for (const gap of gaps) {
      const prefix = typeof gap === "string" ? undefined : prefixFor(gap.words);
      if (!prefix || prefixes.add(JSON.stringify(prefix)).size > MAX_SUGGESTIONS) return;
    }
    const key = `[${[...prefixes].sort()}]`;
    this.tallies.set(key, (this.tallies.get(key) ?? 0) + 1);
    if (this.tallies.size <= MAX_TALLIES) return;
    // The rarer half goes, so memory is bounded and a count can only be too low.
    for (const [rare] of [...this.tallies].sort((left, right) => left[1] - right[1]).slice(0, MAX_TALLIES / 2))
      this.tallies.delete(rare);
  }

  /** Greedily: the prefixes that allow the most scripts for each rule added. */
  suggestions(): Suggestion[] {
    let open = [...this.tallies].map(([key, count]) => ({
      lacking: (JSON.parse(key) as string[][]).map((prefix) => prefix.join("\0")),
      count,
    }));
    const suggestions: Suggestion[] = [];
    const covers = (rule: string, prefix: string): boolean => prefix === rule || prefix.startsWith(`${rule}\0`);
    while (open.length > 0 && suggestions.length < MAX_SUGGESTIONS) {
      const gains = new Map<string, number>();
      for (const { lacking, count } of open)
        gains.set(lacking.join("\n"), (gains.get(lacking.join("\n")) ?? 0) + count);
      for (const [key, count] of [...gains]) {
        const [program, subcommand] = key.split("\0");
        if (subcommand !== undefined && !key.includes("\n") && gains.has(program!))
          gains.set(program!, gains.get(program!)! + count);
      }
      const fitting = [...gains]
        .map(([key, count]) => ({ rules: key.split("\n"), count }))
        .filter(({ rules }) => suggestions.length + rules.length <= MAX_SUGGESTIONS);
      const [best] = fitting.sort((left, right) => right.count / right.rules.length - left.count / left.rules.length);
      if (!best) break;
      for (const rule of best.rules) {
        const left = open.map(({ lacking, count }) => ({
          lacking: lacking.filter((prefix) => !covers(rule, prefix)),
          count,
        }));
        const scripts = left.reduce((sum, { lacking, count }) => sum + (lacking.length === 0 ? count : 0), 0);
        suggestions.push({ prefix: rule.split("\0"), scripts });
        open = left.filter(({ lacking }) => lacking.length > 0);
      }
    }
    return suggestions;
  }
}
