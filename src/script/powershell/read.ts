// Reads PowerShell text into steps.
import type { ShellState } from "../shell-state.ts";
import type { Launch, Session } from "../step.ts";
import { changesIn } from "./changes.ts";
import type { Script } from "./evaluate.ts";
import { Flow } from "./flow.ts";
import { treeOf } from "./tree.ts";

const SCRIPT_COST = 600;

/** Throws `PastLimit`. */
export function readPowerShell(text: string, session: Session, launch: Launch): void {
  session.work.spendAt(launch.nesting, SCRIPT_COST + text.length * (launch.nesting === 0 ? 1 : 4));
  const whole = launch.span ?? { start: 0, end: text.length };
  if (text.includes("\0")) launch.onFault("the script contains a NUL character", false);
  const tree = treeOf(text, launch.nesting, session.work);
  if (typeof tree === "string") {
    launch.onFault(`rulesc cannot parse the PowerShell script at ${tree}`, true);
    return;
  }
  if (/^[ \t]*#requires\b/im.test(text))
    launch.onProblem({ sentence: "the script uses `#requires`, which can load a module" }, whole);
  if (/\bstartinfo\b/i.test(text))
    launch.onProblem({ sentence: "a process's `StartInfo` holds a copy of the environment" }, whole);
  session.mayBeFed ||= text.includes("|");
  const changes = changesIn([tree], session, launch);
  for (const name of changes.names.keys())
    if (name.startsWith("env:")) session.tampered.add(name.slice(4).toUpperCase());
  const script: Script = {
    text,
    session,
    launch,
    changes,
    isStrict: /strict/i.test(text),
    aliases: new Map(),
    pushed: new Set(),
  };
  const start: ShellState = { variables: new Map(), folders: launch.folders, isHaunted: false, hasExited: false };
  new Flow(script).read(tree, start);
  // In a loop, a pipeline or a function, an alias can be used before the place that defines it.
  if (script.aliases.size > 0) new Flow(script).read(tree, start);
}
