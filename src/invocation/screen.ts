// Tells at a glance that a command starts nothing, so that most commands need no invocation to be judged.
//
// It does not read the arguments. Any word may be a subcommand, wherever it stands, and any that looks like an option may
// be one. In `git log -p -- rebase`, it looks at `git`, `git log` and `git rebase`, and finds that `-p` resembles neither
// `-c` nor `-x`, nor any other option of theirs that starts something. A property test holds it against `unwrap`.
import type { Work } from "../base/limits.ts";
import { type Behaviour, isCommandRole, isLanguage, type Role, SCRIPT_ROLES, wordsIn } from "../catalog/schema.ts";
import type { Syntax } from "../catalog/syntax.ts";
import { mayBe, mayBeOption, type Word } from "../script/word.ts";

const OTHER_STARTING = new Set<string>([
  ...SCRIPT_ROLES,
  "program",
  "code-file",
  "shell-file",
  "git-alias",
  "keyed",
  "sed",
  "awk",
]);
const MAX_SYNTAXES = 8;

const isStarting = (role: string): boolean =>
  isCommandRole(role as Role) || isLanguage(role as Role) || OTHER_STARTING.has(role);

const behavesAsWrapper = ({ operands = "", after_dashes = "", input, does = [] }: Behaviour): boolean =>
  [operands, after_dashes, input, ...does]
    .join(" ")
    .split(/[\s.]+/)
    .some(isStarting);

/** The names of the options that can make it start something, without their dashes; or `always`. */
type Triggers = readonly string[] | "always";

function findTriggers(syntax: Syntax): Triggers {
  const { entry } = syntax;
  const { reader, acts_as, transparent, shaping } = entry;
  if ((reader ?? acts_as ?? transparent ?? shaping) !== undefined || behavesAsWrapper(entry)) return "always";
  const names = syntax.optionNames().filter((name) => syntax.option(name)?.roles.some(isStarting));
  for (const { options, when } of syntax.variants()) {
    if (!behavesAsWrapper(when) && !Object.values(when.roles ?? {}).some(isStarting)) continue;
    if (options.length === 0) return "always";
    // An operand can stand for these, as `+main` does.
    if (wordsIn(entry.operands).some((role) => role.startsWith("refspec"))) return "always";
    for (const option of options) names.push(...syntax.spellingsOf(option.names[0] ?? ""));
  }
  const needsNoDash = syntax.style === "tar" || syntax.style === "slash";
  return needsNoDash && names.length > 0 ? "always" : names.map((name) => name.replace(/^-+/, ""));
}

const triggersBySyntax = new WeakMap<Syntax, Triggers>();

function triggersOf(syntax: Syntax): Triggers {
  let triggers = triggersBySyntax.get(syntax);
  if (!triggers) triggersBySyntax.set(syntax, (triggers = findTriggers(syntax)));
  return triggers;
}

/** As the name itself, cut short, or as a letter of a bundle. */
function resembles({ value }: Word, names: readonly string[], { style }: Syntax): boolean {
  if (value === undefined) return true;
  const start = /^-*([^=]*)/.exec(value)?.[1] ?? "";
  const mayBundle = value[1] !== "-" || style === "npm";
  return names.some(
    (name) => (start !== "" && name.startsWith(start)) || (mayBundle && name.length <= 1 && value.includes(name)),
  );
}

/** Whether the program, or a subcommand that some word can name, may pass the test. */
function mayReach(words: readonly Word[], program: Syntax, work: Work, test: (syntax: Syntax) => boolean): boolean {
  const syntaxes = [program];
  // The loop also meets the subcommands that it adds.
  for (const syntax of syntaxes) {
    if (syntax.entry.same_as !== undefined || syntaxes.length > MAX_SYNTAXES || test(syntax)) return true;
    const subcommands = syntax.subcommandNames();
    for (let at = 1; subcommands.size > 0 && at < words.length; at++) {
      const word = words[at] as Word;
      work.spend(2 + subcommands.size / 8);
      if (word.value === undefined) for (const name of subcommands.keys()) if (mayBe(word, name)) return true;
      const child = word.value === undefined ? undefined : syntax.subcommand(word.value);
      if (child && !syntaxes.includes(child)) syntaxes.push(child);
    }
  }
  return false;
}

export function mayStart(words: readonly Word[], program: Syntax, work: Work): boolean {
  return mayReach(words, program, work, (syntax) => {
    const triggers = triggersOf(syntax);
    // A cmdlet's parameter may be given by its position alone.
    if (triggers === "always" || (triggers.length > 0 && syntax.style === "cmdlet")) return true;
    work.spend((words.length * triggers.length) / 8);
    return triggers.length > 0 && words.some((word) => mayBeOption(word) && resembles(word, triggers, syntax));
  });
}

/** A test of whether a command may have an argument, or a deed, with one of these roles. */
function mayHaveRole(roles: RegExp): (words: readonly Word[], program: Syntax, work: Work) => boolean {
  const known = new WeakMap<Syntax, boolean>();
  function mentions(syntax: Syntax): boolean {
    let answer = known.get(syntax);
    if (answer === undefined) {
      const { options, operands, after_dashes, does, when, environment } = syntax.entry;
      answer = roles.test(
        JSON.stringify([options?.match(/[=?]\S+/g), operands, after_dashes, does, when, environment]),
      );
      known.set(syntax, answer);
    }
    return answer;
  }
  return (words, program, work) => mayReach(words, program, work, mentions);
}

const mayNameHost = mayHaveRole(/\b(?:url|download|endpoint|host|remote|copy-from|copy-to|mirror|requirement|keyed)\b/);
export const mayContact: typeof mayNameHost = (words, program, work) =>
  words.some(({ pieces }) => /^\/\/|:\/\/|\\\\/.test(pieces[0] ?? "")) || mayNameHost(words, program, work);
export const mayCopy = mayHaveRole(/\b(?:destination|copy-to|mirror)\b/);

const saysWhatItPrints = (syntax: Syntax): boolean =>
  syntax.entry.prints !== undefined || syntax.variants().some(({ when }) => when.prints !== undefined);

export const mayPrint = (words: readonly Word[], program: Syntax, work: Work): boolean =>
  mayReach(words, program, work, saysWhatItPrints);
