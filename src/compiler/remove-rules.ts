// Takes `prefix_rule` calls out of a file's text, and keeps every other byte.
import type { Source } from "../base/diagnostics.ts";
import { SourceFile } from "./source-file.ts";
import { parseFile } from "./starlark-file.ts";

/** Of the calls that start on `lines`, removes those that are a whole top-level statement with their lines to themselves. */
export function removeCalls(source: Source, lines: ReadonlySet<number>): { text: string; removedLines: number[] } {
  const file = new SourceFile(source, []);
  const { text } = file;
  const kept = [file.hasByteOrderMark ? "\ufeff" : ""];
  const removedLines: number[] = [];
  let keptUpTo = 0;
  for (const statement of parseFile(file, false).statements) {
    const call = statement.kind === "expression" ? statement.value : undefined;
    if (call?.kind !== "call" || call.object.kind !== "name" || call.object.name !== "prefix_rule") continue;
    const line = file.lineOf(call.at);
    if (!lines.has(line) || call.at !== file.startOfLine(line)) continue;
    const nextLine = file.startOfLine(file.lineOf(call.end - 1) + 1);
    const rest = text.slice(call.end, nextLine).trimStart();
    // A comment after the call stays. One that silences a code would pass to the next rule, so its rule stays too.
    const above = text.slice(file.startOfLine(Math.max(line - 1, 1)), call.at);
    if ((rest !== "" && rest[0] !== "#") || /^\s*#.*rulesc-ignore/.test(above) || rest.includes("rulesc-ignore"))
      continue;
    kept.push(text.slice(keptUpTo, call.at));
    keptUpTo = nextLine - rest.length;
    removedLines.push(line);
  }
  return { text: kept.join("") + text.slice(keptUpTo), removedLines };
}
