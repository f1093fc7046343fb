import type { Diagnostic, Source } from "../base/diagnostics.ts";
import { RulescError } from "../base/errors.ts";
import { isLongerThan } from "../base/size.ts";
import { StarlarkError } from "../starlark/errors.ts";

export const MAX_SOURCE_BYTES = 64 * 2 ** 20;

/** A source whose rules name their file otherwise than its diagnostics do. */
export interface Input extends Source {
  storedName?: string;
  /** It is not named `.rules`, and is taken for a rule file only if it declares something. */
  mayBeOtherKind?: boolean;
  /** Inputs with the same number were given together. Without one, each is a layer. */
  layer?: number;
  /** Inputs with the same number share their `[programs]`. The numbers rise; without one, it is 0. */
  group?: number;
}

export type Problem = Pick<Diagnostic, "code" | "message"> & { help?: string | undefined; at?: number | undefined };

/** A source text, with positions in it and a place to report on it. */
export class SourceFile {
  /** Without a byte-order mark. */
  readonly text: string;
  readonly hasByteOrderMark: boolean;
  readonly name: string;
  readonly storedName: string;
  readonly mayBeOtherKind: boolean;
  private readonly diagnostics: Diagnostic[];
  private lineStarts: number[] | undefined;
  private lastColumn = { at: 0, column: 1 };

  constructor({ name, text, storedName, mayBeOtherKind = false }: Input, diagnostics: Diagnostic[]) {
    this.hasByteOrderMark = text.startsWith("\ufeff");
    this.text = this.hasByteOrderMark ? text.slice(1) : text;
    this.name = name;
    this.mayBeOtherKind = mayBeOtherKind;
    this.storedName = (storedName ?? name).replace(/\p{Cs}/gu, "\ufffd");
    this.diagnostics = diagnostics;
  }

  lineOf(at: number): number {
    const starts = (this.lineStarts ??= findLineStarts(this.text));
    let low = 0;
    let high = starts.length;
    while (high - low > 1) {
      const middle = (low + high) >>> 1;
      if (starts[middle]! <= at) low = middle;
      else high = middle;
    }
    return low + 1;
  }

  startOfLine(line: number): number {
    return (this.lineStarts ??= findLineStarts(this.text))[line - 1] ?? this.text.length;
  }

  /** Counts on from the last answer, so that many reports on one long line stay linear. */
  private columnOf(at: number, line: number): number {
    const start = this.startOfLine(line);
    let { at: index, column } =
      this.lastColumn.at >= start && this.lastColumn.at <= at ? this.lastColumn : { at: start, column: 1 };
    for (; index < at; index++) if ((this.text.charCodeAt(index) & 0xfc00) !== 0xdc00) column++;
    this.lastColumn = { at, column };
    return column;
  }

  report(severity: Diagnostic["severity"], { code, message, help, at }: Problem): void {
    const line = at === undefined ? undefined : this.lineOf(at);
    const position = line === undefined ? {} : { line, column: this.columnOf(at!, line) };
    this.diagnostics.push({ severity, code, message, ...(help && { help }), file: this.name, ...position });
  }

  /** Does the work, and reports the error that ends it. */
  attempt<T>(work: () => T): T | undefined {
    try {
      if (isLongerThan(this.text, MAX_SOURCE_BYTES))
        throw new StarlarkError("limit", "this file is past the limit of 64 MiB");
      const at = this.text.search(/\p{Cs}/u);
      if (at >= 0) throw new StarlarkError("encoding", "this text holds a lone surrogate, which UTF-8 cannot", { at });
      return work();
    } catch (error) {
      if (!(error instanceof StarlarkError)) throw error;
      this.report("error", error);
      return undefined;
    }
  }
}

function findLineStarts(text: string): number[] {
  const starts = [0];
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) starts.push(at + 1);
  return starts;
}

/** Every file is tried, so that one run reports the first error of each. */
export function readEach(
  inputs: readonly Input[],
  diagnostics: Diagnostic[],
  read: (file: SourceFile, input: Input, next: Input | undefined) => void,
): void {
  if (
    !Array.isArray(inputs) ||
    !inputs.every((input) => typeof input?.name === "string" && typeof input.text === "string")
  ) {
    throw new RulescError("invalid-request", "sources are a list of { name, text }, both strings");
  }
  for (const [at, input] of inputs.entries()) {
    const file = new SourceFile(input, diagnostics);
    file.attempt(() => read(file, input, inputs[at + 1]));
  }
}

export function hasErrors(diagnostics: readonly Diagnostic[]): boolean {
  return diagnostics.some((diagnostic) => diagnostic.severity === "error");
}
