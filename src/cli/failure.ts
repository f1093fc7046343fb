import { printable } from "../base/printable.ts";
import { causeOf, errorCode } from "../node/files.ts";
import { printError } from "./output.ts";

/** Ends a command with a message and an exit code. `detail` is ready for the terminal. */
export class Failure extends Error {
  override name = "Failure";
  readonly exitCode: number;
  readonly detail: string;

  constructor(message: string, exitCode = 1, detail = "") {
    super(message);
    this.exitCode = exitCode;
    this.detail = detail;
  }
}

export function usageError(message: string): never {
  throw new Failure(message, 2);
}

/** By name, because each bundle of the command line has its own copy of the class. */
export function isFailure(error: unknown): error is Failure {
  return error instanceof Error && error.name === "Failure";
}

/** For what `install` leaves out of its lasting copy. */
export const NEEDS_PACKAGE = "this copy of rulesc lacks a part that the command needs; run it from the whole package";

/** Prints any error without a stack trace, and gives the exit code. */
export function reportFailure(error: unknown): number {
  const said = error instanceof Error ? error.message : causeOf(error);
  const message = errorCode(error) === "MODULE_NOT_FOUND" ? NEEDS_PACKAGE : said;
  printError(`${isFailure(error) ? error.detail : ""}error: ${printable(message)}`);
  return isFailure(error) ? error.exitCode : 1;
}
