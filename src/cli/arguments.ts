import { existsSync, readFileSync } from "node:fs";
import { usageError } from "./failure.ts";

const RAW_ARGUMENTS = "/proc/self/cmdline";

/** Node turns bytes that are not UTF-8 into U+FFFD; only where the system shows the raw bytes can we tell. */
export function refuseMalformedArguments(args: readonly string[]): void {
  if (!args.some((arg) => arg.includes("\ufffd")) || !existsSync(RAW_ARGUMENTS)) return;
  const raw = readFileSync(RAW_ARGUMENTS);
  if (!raw.equals(Buffer.from(raw.toString()))) usageError("an argument is not valid UTF-8");
}
