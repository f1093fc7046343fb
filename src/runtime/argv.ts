import { RulescError } from "../base/errors.ts";
import type { Argv } from "./types.ts";

export function checkArgv(argv: Argv): void {
  let valid = Array.isArray(argv) && argv.length > 0;
  for (let index = 0; valid && index < argv.length; index++) valid = typeof argv[index] === "string";
  if (!valid) throw new RulescError("invalid-command", "a command is a non-empty list of strings");
}
