// A shell as a wrapper: with `-c`, or reading its script from standard input.
import { quoted } from "../base/show.ts";
import { mayBe, mayBeOption, textOf, type Word } from "../script/word.ts";
import { doubtAbout, type Start, scriptOf, type Unwrapped, unknownCommand } from "./started.ts";

export interface Input {
  /** The heredocs and here-strings that a command reads. */
  readonly texts: readonly Word[];
  /** It reads a pipe or a file too. */
  readonly isFed: boolean;
}

const OPEN_DESCRIPTOR = /(?:^|\/)(?:stdin|fd\/+\d+)$/;

export function readsInput(input: Input, isSh: boolean): Start[] {
  const scripts = input.texts.map((text) => scriptOf([text], isSh));
  return scripts.length === 0 || input.isFed ? [...scripts, unknownCommand("<script on standard input>")] : scripts;
}

/** `mayBeFed`: there is a pipe or an input redirection somewhere, which any command may inherit. */
export function unwrapShell(name: string, words: readonly Word[], input: Input, mayBeFed: boolean): Unwrapped {
  const isSh = name === "sh" || name === "dash";
  let letters = "";
  let problem: string | undefined;
  let at = 1;
  for (; /^[-+]/.test(words[at]?.value ?? ""); at++) {
    const option = words[at]!.value!;
    if (option === "--version" || option === "--help") return { starts: [] };
    if (option === "-" || option === "--") {
      at++;
      break;
    }
    const isLong = option.startsWith("--");
    // Each `o` of a bundle takes the next word, wherever in the bundle it stands; zsh also takes `-oNAME`.
    const bundle = isLong ? "" : option.replace(name === "bash" || isSh ? /$/ : /o.+/, "");
    const count = isLong
      ? Number(/^--(?:rcfile|init-file|emulate)$/.test(option))
      : bundle.split(name === "zsh" ? /o/ : /[oO]/).length - 1;
    const values = words.slice(at + 1, at + 1 + count);
    if (values.some((value) => value.count !== "one")) return { starts: [scriptOf(values)] };
    if (!/^-[celux]*o?$/.test(option) || values.some(({ value }) => value !== "pipefail"))
      problem ??= `${name} has the option ${quoted([option, ...values.map(textOf)].join(" "))}`;
    letters += bundle;
    at += count;
  }

  const [first, ...others] = words.slice(at);
  if (first && first.count !== "one" && (mayBeOption(first) || letters.includes("c")))
    return { starts: [scriptOf([first])] };
  if (letters.includes("c")) return { starts: first ? [scriptOf([first], isSh)] : [], problem };
  if (!first || letters.includes("s") || first.value?.endsWith("/stdin"))
    return { starts: readsInput(input, isSh), problem: `${name} reads its script from standard input` };
  if (first.value !== undefined)
    return { starts: OPEN_DESCRIPTOR.test(first.value) ? [unknownCommand(textOf(first))] : [] };

  const mayBeFlag = mayBeOption(first) || mayBe(first, "+c");
  const isStream = mayBeFed && (mayBeFlag || mayBe(first, "/dev/stdin"));
  const starts = isStream
    ? [unknownCommand(textOf(first))]
    : mayBeFlag
      ? others.map((word) => scriptOf([word], isSh))
      : [];
  return { starts: starts.map((start) => ({ ...start, doubt: doubtAbout(first) })), problem: doubtAbout(first) };
}
