// Asks a program or a subcommand for its help, in the way that programs.toml knows to be safe.
import { wordsIn } from "../../src/catalog/schema.ts";
import { HELP } from "./programs.mjs";

const SECONDS = 20;

/** `undefined` if there is no way to ask that cannot run the subcommand. */
function questionFor({ path }, parentHelp) {
  const [program, ...subcommands] = path;
  if (subcommands.length === 0) return [program, ...wordsIn(HELP.arguments[program] ?? "--help")];
  if (wordsIn(HELP.by_command).includes(program)) return [program, "help", ...subcommands];
  if (HELP.by_letter.includes(path.slice(0, -1).join(" "))) return [...path, "-h"];
  // A word that this version does not know for a subcommand might be taken for a script to run.
  const isOffered = parentHelp.split(/[^\w:.-]+/).includes(path.at(-1));
  return isOffered && wordsIn(HELP.by_option).includes(program) ? [...path, "--help"] : undefined;
}

/** Empty if it has no help of its own, or its entry has nothing to compare. */
export async function helpOf(syntax, parentHelp, run) {
  const question = questionFor(syntax, parentHelp);
  const { commands, complete } = syntax.entry;
  const isNeeded = commands || complete || syntax.optionNames().length > 0;
  if (!question || !isNeeded) return "";
  const { text } = await run(question, SECONDS);
  return syntax.parent && (text === parentHelp || /^.*unknown (?:help topic|command)/i.test(text)) ? "" : text;
}
