import type { Diagnostic, Source } from "../base/diagnostics.ts";
import { printable } from "../base/printable.ts";
import { STDERR } from "./output.ts";
import { paint } from "./terminal.ts";

const CONTEXT = 70;
const WIDE =
  /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}\p{Emoji_Presentation}\u3000-\u303f\u30fc\uff01-\uff60]/gu;

function shown(text: string): string {
  return printable(text.replaceAll("\t", "    "));
}

function widthOf(text: string): number {
  return Array.from(text.replace(/\p{M}/gu, "").replace(WIDE, "  ")).length;
}

/** The line, cut down around the column if it is long, and the carets under the token there. */
function underline(line: string, column: number): [line: string, carets: string] {
  const at = /[\ud800-\udfff]/.test(line)
    ? Array.from(line)
        .slice(0, column - 1)
        .join("").length
    : column - 1;
  const before = (at > CONTEXT ? "..." : "") + shown(line.slice(Math.max(0, at - CONTEXT), at));
  const rest = line.slice(at, at + CONTEXT);
  const token = /^(?:"(?:[^"\\]|\\.)*"|'[^']*'|\\?\w+|.)/u.exec(rest)?.[0] ?? " ";
  return [
    before + shown(rest) + (line.length > at + CONTEXT ? "..." : ""),
    " ".repeat(widthOf(before)) + "^".repeat(Math.max(1, widthOf(shown(token)))),
  ];
}

export function renderDiagnostics(
  diagnostics: readonly Diagnostic[],
  sources: readonly Source[],
  descriptor = STDERR,
): string {
  const texts = new Map(sources.map(({ name, text }) => [name, text]));
  const lines = new Map<string, string[] | undefined>();
  function render({ severity, code, message, help, file, line, column }: Diagnostic): string {
    const colour = severity === "error" ? "red" : "yellow";
    const margin = " ".repeat(String(line ?? 0).length);
    const frame = (text: string): string => paint("blue", text, descriptor);
    const place = [printable(file), line, column].filter((part) => part !== undefined).join(":");
    const out = [
      `${paint(colour, `${severity}[${code}]`, descriptor)}: ${paint("bold", printable(message), descriptor)}`,
    ];
    if (file) out.push(`${margin}${frame("-->")} ${place}`);
    if (!lines.has(file))
      lines.set(
        file,
        texts
          .get(file)
          ?.replace(/^\ufeff/, "")
          .split(/\r?\n/),
      );
    const source = line === undefined ? undefined : lines.get(file)?.[line - 1];
    if (source !== undefined && column !== undefined) {
      const [text, carets] = underline(source, column);
      out.push(
        frame(`${margin} |`),
        `${frame(`${line} |`)} ${text}`,
        `${frame(`${margin} |`)} ${paint(colour, carets, descriptor)}`,
      );
    }
    if (help) out.push(`${margin} ${frame("=")} help: ${printable(help)}`);
    return `${out.join("\n")}\n\n`;
  }
  return diagnostics.map(render).join("");
}
