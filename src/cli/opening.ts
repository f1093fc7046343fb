// What opening a table and compiling its sources have in common.
import type { Diagnostic } from "../base/diagnostics.ts";
import { Failure } from "./failure.ts";

/** A source file with its bytes, or a folder. */
export interface SourcePath {
  path: string;
  bytes: Buffer | undefined;
}

export class LoadFailure extends Failure {
  readonly stage: "read" | "parse";
  readonly path: string;

  constructor(stage: "read" | "parse", path: string, message: string, detail?: string) {
    super(message, 1, detail);
    this.stage = stage;
    this.path = path;
  }
}

export interface OpenOptions {
  strict?: boolean;
  /** Print no warnings. */
  quiet?: boolean;
  /** Show no line of the source, and put the diagnostics here. Warnings are then not printed. */
  withoutSource?: Diagnostic[];
}
