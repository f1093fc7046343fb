import { asStarlarkError } from "./errors.ts";
import { Evaluator } from "./evaluator.ts";
import { STANDARD_GLOBALS } from "./globals.ts";
import { resolve } from "./resolve.ts";
import type { Statement } from "./syntax.ts";
import type { Value } from "./values.ts";

/** Resolves and runs a parsed file, with the host's globals beside the standard ones. Throws `StarlarkError`. */
export function run(file: Statement[], hostGlobals: ReadonlyMap<string, Value>): void {
  const globals = new Map([...STANDARD_GLOBALS, ...hostGlobals]);
  try {
    new Evaluator([...globals.values()]).run(file, resolve(file, [...globals.keys()]));
  } catch (error) {
    throw asStarlarkError(error);
  }
}
