import type { Call } from "../starlark/syntax.ts";
import type { SourceFile } from "./source-file.ts";
import type { ParsedFile } from "./starlark-file.ts";

const DIRECTIVE = /^#+ *rulesc-ignore:? +([a-z-]+(?:, *[a-z-]+)*)/;

/** Finds the codes of `# rulesc-ignore: CODE` on a call's own lines, or in the comment block right above it. */
export function readLintComments(file: SourceFile, comments: ParsedFile["comments"]): (call: Call) => string[] {
  if (comments.length === 0) return () => [];
  const isCommentLine = (line: number): boolean =>
    /^\s*#/.test(file.text.slice(file.startOfLine(line), file.startOfLine(line + 1)));
  const byLine = new Map<number, Set<string>>();
  let target = 0;
  for (const { at, text } of comments) {
    target = Math.max(target, file.lineOf(at));
    while (isCommentLine(target)) target++;
    const codes = byLine.get(target) ?? new Set();
    for (const code of DIRECTIVE.exec(text)?.[1]?.split(/, */) ?? []) codes.add(code);
    byLine.set(target, codes);
  }
  const cache = new Map<Call, string[]>();
  return (call) => {
    if (!cache.has(call)) {
      const [first, last] = [file.lineOf(call.at), file.lineOf(call.end - 1)];
      const lines = Array.from({ length: last - first + 1 }, (_, index) => [...(byLine.get(first + index) ?? [])]);
      cache.set(call, [...new Set(lines.flat())]);
    }
    return cache.get(call)!;
  };
}
