// Commands and rules as one line that is safe to print.
import { printable } from "./printable.ts";
import { joinWords } from "./words.ts";

type Position = string | readonly string[];

export function showCommand(argv: readonly string[]): string {
  return printable(joinWords(argv));
}

export function showPosition(position: Position): string {
  return typeof position === "string" ? showCommand([position]) : `{${position.map(showPosition).join(",")}}`;
}

export function showPattern(pattern: readonly Position[]): string {
  return pattern.map(showPosition).join(" ");
}

export function showSource(source: { file: string; line: number } | undefined): string {
  return source ? printable(`${source.file}:${source.line}`) : "";
}

export function shorten(text: string, limit = 120): string {
  return text.length > limit ? `${text.slice(0, limit - 3).replace(/[\ud800-\udbff]$/, "")}...` : text;
}

/** For a user's text inside a sentence. */
export function quoted(text: string): string {
  return `\`${printable(shorten(text))}\``;
}
