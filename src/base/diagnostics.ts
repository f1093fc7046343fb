// Types only: the compiler and the linter report in the same shape, and neither may import the other.

export interface Source {
  name: string;
  text: string;
}

export interface Diagnostic {
  severity: "error" | "warning";
  /** Stable, unlike the wording. */
  code: string;
  message: string;
  help?: string;
  file: string;
  /** From 1. */
  line?: number;
  /** From 1, in code points. */
  column?: number;
}

export type Compiled<T> = (({ ok: true } & T) | { ok: false }) & { diagnostics: Diagnostic[] };
