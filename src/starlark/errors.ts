/** A fault in a Starlark program. `at` is an offset in the source; the evaluator fills it in where it is missing. */
export class StarlarkError extends Error {
  readonly code: string;
  readonly help: string | undefined;
  at: number | undefined;

  constructor(code: string, message: string, details?: { at?: number | undefined; help?: string | undefined }) {
    super(message);
    this.code = code;
    this.at = details?.at;
    this.help = details?.help;
  }
}

export function syntaxError(at: number, message: string, help?: string): StarlarkError {
  return new StarlarkError("syntax", message, { at, help });
}

export function fail(message: string, help?: string): never {
  throw new StarlarkError("evaluation", message, { help });
}

/** Chains of operators and attributes nest without brackets, so only the stack bounds them. */
export function asStarlarkError(error: unknown): StarlarkError {
  if (error instanceof StarlarkError) return error;
  if (error instanceof RangeError) return new StarlarkError("limit", "this is past the limit on nesting");
  throw error;
}

/** A user's text, short enough for a message. */
export function excerpt(text: string): string {
  return text.length > 80 ? `${text.slice(0, 77).replace(/\p{Cs}$/u, "")}...` : text;
}
