// What the check knows of single programs, from programs.toml and exceptions.toml.
import { readFileSync } from "node:fs";
import { parse } from "smol-toml";
import { wordsIn } from "../../src/catalog/schema.ts";

const read = (name) => parse(readFileSync(new URL(name, import.meta.url), "utf8"));

export const { help: HELP, trace: TRACE, namesakes: NAMESAKES } = read("programs.toml");
const EXCEPTIONS = read("exceptions.toml");

/** `git`, `git stash` and `git stash list`. */
const commandsDownTo = ({ path }) => path.map((_, at) => path.slice(0, at + 1).join(" "));

/** Whether exceptions.toml explains this fault of the check `help` or `trace`. */
export const isExplained = (check, syntax, { subject }) =>
  commandsDownTo(syntax)
    .flatMap((command) => wordsIn(EXCEPTIONS[check][command]))
    .some((each) => (each.endsWith("*") ? subject.startsWith(each.slice(0, -1)) : subject === each));

export const mayBeTraced = (syntax) => !commandsDownTo(syntax).some((command) => TRACE.never.includes(command));

export const isSlow = ({ path }) => wordsIn(TRACE.slow).includes(path[0]);
