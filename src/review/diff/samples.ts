// Short scripts that may meet a part of a rule. They are only guesses until both policies have judged them.
import { joinWords } from "../../base/words.ts";
import { patternsOf } from "../../judge/rules.ts";
import { alternativesIn, type CommandPattern, type PatternWord, parseCommandPattern } from "../../pattern/command.ts";
import { choicesIn, type Pieces } from "../../pattern/glob.ts";
import { parseHostPattern, parseNamePattern } from "../../pattern/names.ts";
import { type PathPattern, parsePathPattern } from "../../pattern/path.ts";
import type { CommandPart } from "../inclusion/commands.ts";
import { MOST_SPELLINGS } from "../inclusion/language.ts";
import type { PathPart } from "../inclusion/paths.ts";
import type { PatternRule } from "../inclusion/rules.ts";
import { textFoundBy } from "./regex-sample.ts";
import type { Uncovered } from "./stand-ins.ts";

/** The likeliest come first. `allowed` are commands that the looser policy allows, to carry a path or a host. */
export type Sampler<Part> = (
  uncovered: Uncovered<Part>,
  rule: PatternRule,
  allowed: () => readonly string[],
) => Iterable<string>;

/** The second is for when the other policy happens to name the first. */
const FILLERS = ["a", "zq"];

const firstChoice = (pieces: Pieces): Pieces =>
  pieces.flatMap((piece) =>
    typeof piece !== "string" && "choices" in piece ? firstChoice(piece.choices[0] ?? []) : piece,
  );

const filled = (pieces: Pieces, filler: string): string =>
  firstChoice(pieces)
    .map((piece) => (typeof piece === "string" ? piece : filler))
    .join("");

const textsIn = (pieces: Pieces, fillers = FILLERS): string[] =>
  fillers.flatMap((filler) => (choicesIn(pieces, MOST_SPELLINGS) ?? [pieces]).map((each) => filled(each, filler)));

/** A `~` at the start keeps its meaning. */
const asWord = (text: string): string =>
  /^~(?:\/|$)/.test(text)
    ? text.slice(0, 2) + (text.length > 2 ? joinWords([text.slice(2)]) : "")
    : /^[\w=.,%/:@+-]+$/.test(text)
      ? text
      : joinWords([text]);

const exceptionsOf = ({ near }: Uncovered<unknown>): string[] => [
  ...new Set(near.flatMap(({ unless = [] }) => unless)),
];

export function argvIn({ program, words }: CommandPattern, filler = "a", also?: PatternWord): string[] {
  const given = words.filter((word) => word.kind === "required" || word === also);
  return [program, ...given.map(({ pieces }) => pieces)].map((pieces) => filled(pieces, filler));
}

const wordsOf = (...given: Parameters<typeof argvIn>): string[] => argvIn(...given).map(asWord);

export const commandIn = (pattern: string): string => wordsOf(parseCommandPattern(pattern)).join(" ");

export const commandSamples: Sampler<CommandPart> = function* (uncovered, rule) {
  const pattern = { ...uncovered.part.pattern, program: uncovered.part.head };
  const base = wordsOf(pattern);
  const text = "text" in rule && rule.text !== undefined ? [asWord(textFoundBy(rule.text))] : [];
  // A guess would show one text that they differ on, and pass for a comparison of two regular expressions.
  const isAgainstText = text.length > 0 && uncovered.near.some((other) => "text" in other && other.text !== undefined);
  const line = (words: readonly string[]): string => [...words, ...(isAgainstText ? [] : text)].join(" ");
  yield line(base);
  for (const exception of exceptionsOf(uncovered).map(parseCommandPattern).flatMap(alternativesIn)) {
    const [, ...words] = wordsOf(exception);
    yield line([...base.slice(0, 1), ...words]);
    if (exception.takesMore) yield line([...base.slice(0, 1), ...words, "a"]);
    yield line([...base, ...words.filter((word) => !base.includes(word))]);
  }
  for (const word of pattern.words) if (word.kind !== "required") yield line(wordsOf(pattern, "a", word));
  for (const each of alternativesIn(pattern)) for (const filler of FILLERS) yield line(wordsOf(each, filler));
  const [program = "", ...args] = base;
  yield line([program, ...args.toSorted((left, right) => Number(right[0] === "-") - Number(left[0] === "-"))]);
  for (const more of ["a", "a zq", "--zq", "-h", "true", "."]) yield line([...base, more]);
};

function pathsIn({ anchor, ups }: PathPattern, pieces: Pieces): string[] {
  const start = anchor === "home" ? "~" : anchor === "project" ? "." : "";
  const rest = anchor === "anywhere" ? pieces.slice(1) : pieces;
  const tails = textsIn(rest, ["", ...FILLERS]).filter((tail) => !/\/(?:\/|\.{0,2}$)/.test(tail));
  const starts = anchor === "anywhere" ? [".", "/zq"] : [start + "/..".repeat(ups)];
  return starts.flatMap((each) => tails.map((tail) => (each + tail).replace(/^\.\/(?=[^-~])/, "") || "/"));
}

const RESTRICTED_USES: Record<string, readonly string[]> = {
  read: ["cat", "grep -r a"],
  write: ["true >", "rm -r"],
  delete: ["rm", "rm -r"],
};
const ALLOWED_USES: Record<string, readonly string[]> = {
  read: ["true <", "cat", "ls"],
  write: ["true >", "touch"],
  delete: ["rm", "rmdir"],
};

export const pathSamples: Sampler<PathPart> = function* (uncovered, rule, allowed) {
  const { part, access, near } = uncovered;
  const tops = pathsIn(part.pattern, part.front);
  const inside = part.isTree ? FILLERS.flatMap((name) => tops.map((top) => `${top.replace(/\/$/, "")}/${name}`)) : [];
  const excepted = exceptionsOf(uncovered)
    .map((text) => parsePathPattern(text))
    .flatMap((each) => pathsIn(each, each.pieces));
  const combined = part.isTree ? excepted.map((path) => `${tops[0]}/${path.replace(/^.*\//, "")}`) : [];
  const paths = [...new Set([...inside.slice(0, 1), ...tops, ...inside, ...excepted, ...combined])].map(asWord);
  const by = "by" in rule ? rule.by?.flatMap((each) => [commandIn(each), `${commandIn(each)} a`]) : undefined;
  for (const use of by ?? (rule.decision === "allow" ? ALLOWED_USES : RESTRICTED_USES)[access] ?? [])
    for (const path of paths) yield `${use} ${path}`;
  const [path = "a"] = paths;
  if (rule.decision === "allow") {
    for (const command of allowed()) yield `${command} ${path}`;
    return;
  }
  // An anchored pattern is also met by a tree that holds it, and some patterns by a path that is partly unknown.
  const [use, onTree] = RESTRICTED_USES[access] ?? [];
  const folder = path.replace(/\/?[^/]*$/, "");
  yield `${onTree} ${folder || "."}`;
  yield `${onTree} ${part.pattern.anchor === "home" ? "~" : part.pattern.anchor === "root" ? "/" : "."}`;
  yield `${use} ${folder || "."}/*`;
  yield `${use} "$a"/${path.replace(/^~?\//, "")}`;
  for (const other of near) if ("by" in other) yield `zq ${path}`;
};

function namesIn(
  uncovered: Uncovered<Pieces>,
  parse: (text: string) => { pieces: Pieces },
  fillers: string[],
): string[] {
  const globs = [uncovered.part, ...exceptionsOf(uncovered).map((text) => parse(text).pieces)];
  return globs.flatMap((pieces) => textsIn(pieces, fillers));
}

export const hostSamples: Sampler<Pieces> = function* (uncovered, rule, allowed) {
  const hosts = namesIn(uncovered, parseHostPattern, FILLERS);
  for (const host of hosts) yield `curl ${asWord(host)}`;
  if (rule.decision !== "allow") yield 'curl "$a"';
  else for (const command of ["wget", ...allowed()]) yield `${command} ${asWord(`https://${hosts[0]}`)}`;
};

export const variableScript = (name: string, access: string): string =>
  access === "set" ? `${name}=a true` : `true "$${name}"`;

export const variableSamples: Sampler<Pieces> = function* (uncovered) {
  const names = namesIn(uncovered, parseNamePattern, ["A", "ZQ"]);
  for (const name of names) yield variableScript(name, uncovered.access);
  yield uncovered.access === "read" ? "env" : `env -u ${names[0]} true`;
};

const MOST_CARRIERS = 16;

export const allowedCommands = (rules: readonly PatternRule[]): string[] =>
  rules
    .flatMap((rule) => (rule.decision === "allow" ? patternsOf(rule) : []))
    .slice(0, MOST_CARRIERS)
    .map(commandIn);
