// Commands and rules as one line that is safe to print.
import { printable } from "./printable.ts";
import type { Argv, PrefixRule, SourceLine } from "./types.ts";
import { joinWords } from "./words.ts";

export function showCommand(argv: Argv): string {
  return printable(joinWords(argv));
}

export function showPosition(position: PrefixRule["pattern"][number]): string {
  return typeof position === "string" ? showCommand([position]) : `{${position.map(showPosition).join(",")}}`;
}

export function showPattern(pattern: PrefixRule["pattern"]): string {
  return pattern.map(showPosition).join(" ");
}

export function showSource(source: SourceLine | undefined): string {
  return source ? printable(`${source.file}:${source.line}`) : "";
}

export function shorten(text: string, limit = 120): string {
  return text.length > limit ? `${text.slice(0, limit - 3).replace(/[\ud800-\udbff]$/, "")}...` : text;
}

/** For a user's text inside a sentence. */
export function quoted(text: string): string {
  return `\`${printable(shorten(text))}\``;
}
