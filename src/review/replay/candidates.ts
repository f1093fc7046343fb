// The rule that `replay` may suggest for one gap in a proof, and what a person must know before adding it.
//
// A wildcard is offered only where the catalog vouches for the command: `cargo test -q` gives `cargo test ...`, and
// `sed -n 1p a` gives `sed ...`, under which a write or an `e` is still unproved. A program that the catalog lacks, a file
// and a host are spelled out exactly. A shell, an interpreter and whatever deletes get no rule at all.
import { limitMetBy, Work } from "../../base/limits.ts";
import { printableJson } from "../../base/printable.ts";
import { type Command, ownEffectsOf } from "../../invocation/command.ts";
import type { Effect } from "../../invocation/effects.ts";
import type { Assessment } from "../../judge/assess.ts";
import type { Gap } from "../../judge/gaps.ts";
import { ruleFor } from "../../judge/reasons.ts";
import { isKnownPath } from "../../script/paths.ts";
import { mayPrintSecrets, prefixFor } from "./suggested-prefix.ts";

export interface Candidate {
  /** One line of a `.rulesc` file. */
  rule: string;
  cautions: string[];
  /** It repeats the call's own words, and so is worth having only if they recur. */
  isExact: boolean;
}

const CAUTIONS: Partial<Record<Effect["kind"], string>> = {
  code: "It runs code, such as the project's own, which the agent can edit.",
  unknown: "The catalog does not know all that it does.",
  change: "It changes something that no path names.",
};
const HOST_CAUTION = "Every allowed command, and the agent's own fetch, can then send data to this host.";
const PLAIN_WORD = /^[\w@./:=+-]{1,60}$/;
const MOST_EXACT_WORDS = 6;

function kindsOfEffects(command: Command): Set<Effect["kind"]> {
  const kinds = new Set<Effect["kind"]>();
  const limit = limitMetBy(() => {
    for (const { kind } of ownEffectsOf(command, command.step.folders, new Work())) kinds.add(kind);
  });
  return limit === undefined ? kinds : kinds.add("unknown");
}

/** A final `...` also admits the options that no past call had, and some of those run code with no further rule. */
function cautionsForOptions({ program }: Command, [, ...subcommands]: readonly string[]): string[] {
  const syntax = subcommands.reduce((outer, word) => outer?.subcommand(word) ?? outer, program?.syntax);
  const running = syntax?.variants().find(({ options, when }) => options.length > 0 && when.nature === "project");
  const names = running?.options.map(({ names }) => names[0]).join(" ");
  return names ? [`It also admits \`${names}\`, which runs code that the project names.`] : [];
}

function prefixOfReader(command: Command, kinds: ReadonlySet<Effect["kind"]>): readonly string[] | undefined {
  const onlyReads = [...kinds].every((kind) => kind === "read" || kind === "list");
  const syntax = command.program?.syntax;
  const isReader = syntax?.entry.nature === "reads" && syntax.entry.commands === undefined;
  const name = command.words[0]?.value ?? "";
  return onlyReads && isReader && /^\w[\w-]*$/.test(name) && command.starts.length === 0 ? [name] : undefined;
}

function candidateForCommand(gap: Gap, command: Command, place: Assessment["place"]): Candidate | undefined {
  const { words, program, unreadable, isFile } = command;
  if (unreadable !== undefined || isFile) return undefined;
  const kinds = kindsOfEffects(command);
  const cautions = [...kinds].flatMap((kind) => CAUTIONS[kind] ?? []);
  const prefix = prefixFor(words) ?? prefixOfReader(command, kinds);
  if (prefix) {
    if (!kinds.has("code")) cautions.push(...cautionsForOptions(command, prefix));
    if (mayPrintSecrets(prefix) || (!prefixFor(words) && kinds.has("read"))) cautions.push("It can print a secret.");
    return { rule: `command_rule(${printableJson(`${prefix.join(" ")} ...`)}, "allow")`, cautions, isExact: false };
  }
  const isPlain = words.length <= MOST_EXACT_WORDS && words.every(({ value = "" }) => PLAIN_WORD.test(value));
  const rule = !program && isPlain && !words[0]?.value?.includes("/") ? ruleFor(gap, place) : undefined;
  const caution = "The catalog lacks this program, so the rule takes it on trust: it may do anything.";
  return rule === undefined ? undefined : { rule, cautions: [caution], isExact: true };
}

/** `undefined` for an effect that is not to be suggested. Hidden files hold settings, hooks and keys. */
function cautionFor(effect: Effect): string | undefined {
  if (effect.kind === "host") return HOST_CAUTION;
  if (!("path" in effect) || effect.isTree || effect.name !== undefined) return undefined;
  if (!isKnownPath(effect.path) || /\/\.|^\/(?:dev|proc|sys|etc)\//.test(effect.path)) return undefined;
  if (effect.kind === "write") return "Every allowed command can then write this file, and something may later run it.";
  return effect.kind === "delete" ? undefined : "Every allowed command can then read this file.";
}

export function candidateFor(gap: Gap, place: Assessment["place"]): Candidate | undefined {
  if (gap.code === "no-rule") return candidateForCommand(gap, gap.command, place);
  const caution = (gap.code === "path" || gap.code === "host") && "effect" in gap && cautionFor(gap.effect);
  const rule = caution && ruleFor(gap, place);
  return caution && rule ? { rule, cautions: [caution], isExact: true } : undefined;
}

/** For the host of an agent's fetch tool. */
export function candidateForHost(host = ""): Candidate | undefined {
  const rule = `host_rule(${printableJson(host)}, "allow")`;
  return /^[a-z\d.-]+$/.test(host) ? { rule, cautions: [HOST_CAUTION], isExact: true } : undefined;
}
