import { printable } from "../base/printable.ts";
import { showCommand } from "../base/show.ts";
import { isBannedPrefix } from "../codex/approval/banned-prefixes.ts";
import { type Amendment, lineFor } from "../compiler/amendment.ts";
import { saveAmendment } from "../node/amend.ts";
import type { Protocol } from "../runtime/types.ts";
import { refuseMalformedArguments } from "./arguments.ts";
import { usageError } from "./failure.ts";
import { print, printError } from "./output.ts";

interface Options {
  host?: string;
  protocol?: Protocol;
  decision?: "allow" | "prompt" | "deny" | "forbidden";
  justification?: string;
}

function amendmentOf(prefix: string[], options: Options): Amendment {
  const { host, protocol = "https", decision = "allow", justification } = options;
  if (host === undefined) {
    if (Object.keys(options).length > 0)
      usageError("--protocol, --decision and --justification go with --host; a prefix is always allowed");
    return prefix.length > 0 ? { prefix } : usageError("give a prefix after --, or --host");
  }
  if (prefix.length > 0) usageError("give a prefix or --host, not both");
  return { host, protocol, decision: decision === "deny" ? "forbidden" : decision, justification };
}

export async function amend(file: string, prefix: string[], options: Options): Promise<number> {
  refuseMalformedArguments(process.argv);
  if (!file.endsWith(".rules")) usageError(`${file} is not a .rules file; amend a source, then compile again`);
  const amendment = amendmentOf(prefix, options);
  const written = await saveAmendment(file, amendment);
  if (isBannedPrefix(prefix))
    printError(`warning: allowing ${showCommand(prefix)} allows any command that it can be told to run`);
  print(printable(`${written ? "added to" : "already in"} ${file}: ${lineFor(amendment).line}`));
  return 0;
}
