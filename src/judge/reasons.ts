// An assessment in words, for a person or a model. Each sentence is one line that is safe to print.
import { printable, printableJson } from "../base/printable.ts";
import { quoted } from "../base/show.ts";
import type { Command } from "../invocation/command.ts";
import { type Effect, effectsOfRedirection, showPathOf } from "../invocation/effects.ts";
import { asPatternWord } from "../pattern/command.ts";
import { asPathPattern } from "../pattern/path.ts";
import type { Decision } from "../runtime/types.ts";
import { isAdrift, showPath } from "../script/paths.ts";
import { textOf } from "../script/word.ts";
import type { Assessment, PlacedFinding } from "./assess.ts";
import type { Gap } from "./gaps.ts";
import { textOfCommand } from "./proof.ts";
import { nameOfRule } from "./rules.ts";

type Place = Assessment["place"];

const MOST_WORDS = 12;
const VERDICTS: Record<Decision, string> = {
  allow: "is allowed",
  prompt: "needs approval",
  "prompt-user": "needs a person's approval",
  forbidden: "is forbidden",
};
const POSSIBLE_VERDICTS: Record<Decision, string> = {
  allow: "may be allowed",
  prompt: "may need approval",
  "prompt-user": "may need a person's approval",
  forbidden: "may be forbidden",
};
const PLAIN_EFFECTS = {
  code: "runs code that rulesc cannot read",
  change: "changes something other than a named file",
  unknown: "may have other effects that rulesc does not know of",
};

/** "reads `~/.ssh/id_rsa`". `quote` makes a name fit for the sentence. */
export function phraseFor(effect: Effect, { start, home }: Place, quote = quoted): string {
  if ("path" in effect) {
    const path = showPathOf(effect, start, home);
    return `${effect.kind}s ${/^\?+$/.test(path) ? "a path that is not known" : quote(path)}${effect.isTree ? ", with all that is under it" : ""}`;
  }
  if ("text" in effect) return `starts ${quote(effect.text)}`;
  if (!("name" in effect)) return PLAIN_EFFECTS[effect.kind];
  const { kind, name } = effect;
  if (kind === "host") return `contacts ${name === undefined ? "a host that is not known" : quote(name)}`;
  if (kind === "set") return `sets ${name === undefined ? "a variable that is not known" : quote(name)}`;
  return `reads ${name === undefined ? "the environment" : quote(`$${name}`)}`;
}

const subjectOf = (command: Pick<Command, "words"> | undefined): string =>
  command ? quoted(textOfCommand(command)) : "the script";

export function sentenceFor(gap: Gap, place: Place): string {
  if ("sentence" in gap) return gap.sentence;
  if ("redirection" in gap) return `the script ${gap.redirection.access}s ${quoted(textOf(gap.redirection.target))}`;
  const subject = subjectOf(gap.command);
  switch (gap.code) {
    case "no-rule":
      return `no allow rule covers ${subject}`;
    case "builtin":
      return `${subject} can set variables or run text, so a rule must match all of its words`;
    case "open":
      return `${subject} ${phraseFor(gap.effect, place)}, which a prompt or forbidden rule may cover`;
    case "variable":
      return `${subject} ${phraseFor(gap.effect, place)}, which \`public_env\` does not list`;
    case "host":
    case "path":
      return `${subject} ${phraseFor(gap.effect, place)}, which no rule allows`;
  }
}

function ruleForEffect(effect: Effect, { start, home }: Place): string | undefined {
  if ("path" in effect) {
    const { kind, path, isTree, name } = effect;
    const shown = showPath(
      path.replace(/[^\x01-\x03/]+/g, asPathPattern),
      asPathPattern(start),
      home && asPathPattern(home),
    );
    const anchored =
      /^(?:\/|~(?:\/|$)|\.$)/.test(shown) && (shown[0] !== "~" || !path.startsWith(start)) ? shown : `./${shown}`;
    const whole = isTree || name !== undefined ? `${anchored.replace(/\/$/, "")}/**` : anchored;
    if (isAdrift(path) || path.includes("\x03")) return undefined;
    return `path_rule(${printableJson(whole)}, "allow", access = "${kind === "list" ? "read" : kind}")`;
  }
  if (!("name" in effect) || effect.name === undefined) return undefined;
  const name = printableJson(effect.name);
  if (effect.kind === "host") return `host_rule(${name}, "allow")`;
  return /^\w+$/.test(effect.name)
    ? `env_rule(${name}, "allow", access = "${effect.kind === "set" ? "set" : "read"}")`
    : undefined;
}

function ruleForCommand(command: Command, isExact: boolean): string | undefined {
  const words = command.words.filter(({ text }) => text !== "");
  const end = words.findIndex(
    ({ value }, at) => value === undefined || at === MOST_WORDS || value.length > 80 || /[^ -~]/.test(value),
  );
  if (end === 0 || (isExact && end > 0)) return undefined;
  const spelled = (end < 0 ? words : words.slice(0, end)).map(({ value = "" }) => asPatternWord(value));
  return `command_rule(${printableJson([...spelled, ...(end < 0 ? [] : ["..."])].join(" "))}, "allow")`;
}

/** The rule that would close the gap, if one can. */
export function ruleFor(gap: Gap, place: Place): string | undefined {
  const effect =
    "redirection" in gap ? effectsOfRedirection(gap.redirection, gap.folders)[0] : "effect" in gap && gap.effect;
  // No rule allows bash's `/dev/tcp`.
  if (gap.code === "open" || (effect && gap.code === "path" && effect.kind === "host")) return undefined;
  if (effect) return ruleForEffect(effect, place);
  const isAboutWords = gap.code === "no-rule" || gap.code === "builtin" || gap.code === "argument";
  return gap.command && isAboutWords ? ruleForCommand(gap.command, gap.code !== "no-rule") : undefined;
}

/** The justification comes first, since it tells the model what to do instead. */
export function reasonOf(
  { finding, words }: Omit<PlacedFinding, "span">,
  place: Place,
  subject = subjectOf(words && { words }),
): string {
  const { rule, pattern, doubt, effect } = finding;
  if (!rule) return `${doubt}, so it may start something that is restricted`;
  const name = nameOfRule({ rule, pattern });
  const verdict = `${VERDICTS[rule.decision]} by ${name}`;
  const deed = effect && `${subject} ${phraseFor(effect, place)}, which`;
  const certain = `${deed ?? subject} ${verdict}`;
  const perhaps = `${POSSIBLE_VERDICTS[rule.decision]} by ${name}`;
  const possible = deed ? `${deed} ${perhaps}: ${doubt}` : `${doubt}, so ${subject} ${perhaps}`;
  const sentence = doubt === undefined ? certain : possible;
  if (rule.justification === undefined) return sentence;
  const advice = printable(rule.justification.trim()).replace(/(?<![.!?:])$/, ".");
  return `${advice} ${sentence.replace(/^[a-z]/, (letter) => letter.toUpperCase())}`;
}

export function reasonFor({ deciding, fault, gaps, place }: Assessment): string | undefined {
  if (!deciding || (fault !== undefined && deciding.finding.doubt !== undefined))
    return fault ?? (gaps[0] && sentenceFor(gaps[0], place));
  return reasonOf(deciding, place);
}
