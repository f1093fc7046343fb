// A shell as a wrapper: with `-c`, a file, or a script on standard input. It has `+o`, so it reads its own options.
import { quoted } from "../../base/show.ts";
import type { Input } from "../../script/step.ts";
import { doubtAbout, mayBe, mayBeOption, textOf, type Word } from "../../script/word.ts";
import {
  isStream,
  type Start,
  scriptOf,
  scriptsOnInput,
  type Unwrapped,
  unreadable,
  unreadableStream,
} from "../start.ts";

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
    if (values.some((value) => value.count !== "one")) return { starts: [unreadable(values)] };
    if (!/^-[celux]*o?$/.test(option) || values.some(({ value }) => value !== "pipefail"))
      problem ??= `${name} has the option ${quoted([option, ...values.map(textOf)].join(" "))}`;
    letters += bundle;
    at += count;
  }

  const [first, ...others] = words.slice(at);
  if (first && first.count !== "one" && !first.isSetup && (mayBeOption(first) || letters.includes("c")))
    return { starts: [unreadable([first])] };
  if (letters.includes("c")) return { starts: first ? scriptOf([first], isSh) : [], problem };
  if (!first || letters.includes("s") || first.value?.endsWith("/stdin"))
    return { starts: scriptsOnInput(name, input, isSh), problem: `${name} reads its script from standard input` };
  if (isStream(first)) return { starts: unreadableStream(name, first) };
  const file: Start = { kind: "file", words: [first, ...others] };
  if (first.value !== undefined) return { starts: [file] };

  const mayBeFlag = mayBeOption(first) || mayBe(first, "+c");
  const mayBeStream = mayBeFed && (mayBeFlag || mayBe(first, "/dev/stdin"));
  const starts = mayBeStream
    ? [unreadable([first])]
    : mayBeFlag
      ? others.flatMap((word) => scriptOf([word], isSh))
      : [];
  return {
    starts: [file, ...starts.map((start) => ({ ...start, doubt: doubtAbout(first) }))],
    problem: doubtAbout(first),
  };
}
