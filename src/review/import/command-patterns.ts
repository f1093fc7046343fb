// A glob over a command's text as patterns over its words.
//
// The glob's wildcard spans words, and may stand for options or their values. A pattern's does not. So what loosens keeps
// each wildcard within one word, and what tightens keeps the words before the first wildcard as its pattern, and looks for the
// longest text after it among the arguments:
//
//   git push * main      within: `git push * main`      around: `git push`, with the word `main` in an argument
import { ANY, everything, FOLDERS, ONE, type Target, WILDCARD } from "../../base/permissions.ts";
import { names, splitWords } from "../../base/words.ts";
import { type Bound, type Language, type Pattern, spelled, type Translation, untranslatable } from "./patterns.ts";

const KEYWORDS = names("if then elif else fi for while until do done case esac select function in ! { } [[ ]] EOF");
const QUOTED = /\\.|'[^']*'|"(?:[^"\\]|\\.)*"/gs;
const SYNTAX = /[|&;<>()`\n]/;
const ASSIGNMENT = /^[A-Za-z_]\w*\+?=/;
const FRAGMENT = "it is a fragment of a script";

/** With `_` for all that is quoted, so that offsets stay. */
const unquoted = (glob: string): string => glob.replace(QUOTED, (found) => "_".repeat(found.length));

const patternOf = (words: readonly string[], { asPatternWord }: Language): string =>
  words.map((word) => spelled(word.replace(/[\x01\x02]+/g, ANY), asPatternWord, () => "*") || "''").join(" ");

function whyNoAllow(glob: string, words: readonly string[]): string | undefined {
  const [program = ""] = words;
  if (SYNTAX.test(unquoted(glob)) || glob.includes("\n"))
    return "it is a saved script, and a rule is about one command";
  if (program === "" || KEYWORDS.has(program) || program[0] === "-" || /(?:^|\s)#/.test(unquoted(glob)))
    return FRAGMENT;
  if (ASSIGNMENT.test(program)) return "it sets a variable, and a rule would allow the command without that";
  if (
    /[$`]/.test(glob.replace(QUOTED, (found) => (found[0] === '"' ? found : ""))) ||
    /[*?[]|\{.*[,.].*\}/.test(unquoted(glob))
  )
    return "the shell expands a word of it";
  return glob.includes(ONE) ? "a pattern has no wildcard for one character" : undefined;
}

function within({ glob, takesMore = false }: Target, language: Language): Translation {
  const words = splitWords(glob) ?? [];
  const reason = whyNoAllow(glob, words);
  if (reason) return untranslatable(reason);
  // A final `...` also admits options before the words, and of a program with no name nobody can list those.
  const isOpenEnded = (takesMore || glob.endsWith(ANY)) && !(words.length > 1 && words[0]?.includes(ANY));
  const isExact = !(takesMore ? glob : glob.replace(/(?<! )\x01$/, "")).includes(ANY);
  const pattern = patternOf(words, language) + (isOpenEnded ? " ..." : "");
  return {
    patterns: [{ pattern, ...(takesMore && isExact && { prefix: words }) }],
    remark: isExact ? undefined : "a `*` stands for one operand, or for text within one word",
  };
}

/** A script is allowed only if all its commands are, so it is enough to withhold one of them. */
function blindSpotOf(glob: string): Target {
  const starts = unquoted(glob).matchAll(/(?:^|[|&;(`\n])\s*([^\s\x01\x02|&;<>()`][^|&;<>()`\n]*)/dg);
  const [from, to] = [...starts].at(-1)?.indices?.[1] ?? [];
  if (from !== undefined) return { kind: "command", glob: glob.slice(from, to).trim(), takesMore: true };
  return glob.includes(">") ? { kind: "write", glob: FOLDERS } : everything("command");
}

/** Whether a pattern's word finds all that starts so. A short option may be a bundle, and a path has a normal form. */
const isPlainStem = (stem: string): boolean => /^(?:[\w~]|--\w)/.test(stem);

/** The longest literal text, with the word boundaries that stand around it. */
function longestText(rest: string): { expression: string; isInFirstWord: boolean } | undefined {
  const runs = [...rest.matchAll(/[^\s\x01\x02]+/g)].filter(([run]) => run !== "~");
  const [longest] = runs.sort((left, right) => right[0].length - left[0].length);
  if (!longest) return undefined;
  const { 0: run, index } = longest;
  // By then a `~` has become the home folder.
  const start = rest[index - 1] === " " && run[0] !== "~" ? "(^|\\s)" : "";
  const end = WILDCARD.test(rest.charAt(index + run.length)) ? "" : "(\\s|$)";
  const expression = start + run.replace(/^~/, "").replace(/[\\^$.*+?()[\]{}|]/g, "\\$&") + end;
  return { expression, isInFirstWord: !rest.slice(0, index).includes(" ") };
}

function openPatterns(words: readonly string[], language: Language): Pattern[] {
  const at = words.findIndex((word) => WILDCARD.test(word));
  const word = words[at];
  if (word === undefined) return [{ pattern: patternOf(words, language) }];
  const [stem = ""] = word.split(WILDCARD);
  const keepsStem = at === 0 || isPlainStem(stem);
  const patternWith = (...last: string[]): string => patternOf([...words.slice(0, at), ...last], language);
  const pattern = keepsStem ? patternWith(stem + ANY) : patternWith();
  const rest = words.slice(at).join(" ");
  const found = longestText(keepsStem ? rest.slice(stem.length) : ` ${rest}`);
  if (!found) return [{ pattern }];
  const inProgram = at === 0 && found.isInFirstWord ? [{ pattern: patternWith(word) }] : [];
  return [...inProgram, { pattern, text: found.expression }];
}

function around({ glob, takesMore }: Target, language: Language): Translation {
  const text = glob.replace(/\$HOME\b|\$\{HOME\}/g, "~").replace(/\$\{[^}]*\}|\$\w+|[*?]/g, ANY);
  if (SYNTAX.test(unquoted(text)))
    return { ...untranslatable("it has shell syntax, and a rule is about one command"), blindSpot: blindSpotOf(glob) };
  const all = splitWords(text) ?? text.split(/[\s'"\\]+/).filter(Boolean);
  const words = all.slice(
    Math.max(
      0,
      all.findIndex((word) => !ASSIGNMENT.test(word)),
    ),
  );
  const [program = ""] = words;
  if (program === "" || KEYWORDS.has(program) || ASSIGNMENT.test(program)) return untranslatable(FRAGMENT);
  const patterns = openPatterns(words, language);
  const remarks = [
    words.length < all.length && "it holds whatever variables are set",
    patterns.some((each) => each.text) && "it looks for its longest text in any argument",
    (text !== glob || glob.includes(ONE) || /\s\x01$/.test(glob)) &&
      "it holds for any text in place of its wildcard, or none",
    !takesMore && !glob.endsWith(ANY) && "it also holds when more words follow",
  ];
  return { patterns, remark: remarks.find((remark) => remark !== false) };
}

export const commandPatterns = (target: Target, bound: Bound, language: Language): Translation =>
  bound === "within" ? within(target, language) : around(target, language);
