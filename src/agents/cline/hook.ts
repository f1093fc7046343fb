// The input and the reply are those of Cline's `PreToolUse` hook file. Our plugin uses them too, and adds `cwd`.
// A tool's input is as the model wrote it, and Cline runs many shapes of it: a bare text, a list, or an object.
import { type Agent, badInput, type Input, objectOf, optionalText, textAt } from "../protocol.ts";
import { callOf, type Deed, edits, fetches, patches, reads, searches, writes } from "../tools.ts";

const MOST_COMMANDS = 64;

const quoted = (word: string): string => (/^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

function commandsIn(value: unknown): Deed[] {
  if (typeof value === "string") return [{ script: value }];
  if (Array.isArray(value)) return value.flatMap(commandsIn);
  const { commands, command, cmd, args } = objectOf(value, "a command");
  const others = [commands, cmd].flatMap((each) => (each == null ? [] : commandsIn(each)));
  if (command == null) return others;
  if (typeof command !== "string") badInput("the input has no text in `command`");
  // With `args` no shell reads it, unless Cline drops them as not valid.
  const isArgv = Array.isArray(args) && args.every((each) => typeof each === "string");
  const direct: Deed[] = isArgv ? [{ script: [command, ...args].map(quoted).join(" "), shell: "bash" }] : [];
  return [...others, ...direct, ...(isArgv && quoted(command) === command ? [] : [{ script: command }])];
}

function runsCommands(input: unknown): Deed[] {
  const commands = commandsIn(input);
  if (commands.length > MOST_COMMANDS) badInput(`the commands are past the limit of ${MOST_COMMANDS}`);
  return commands.length > 0 ? commands : badInput("the input has no text in `commands`");
}

const argsOf = (input: unknown): Input => objectOf(input, "the tool's input");

const editsOrMakes = (args: Input): Deed => (args.old_text == null && args.insert_line == null ? writes : edits)(args);

const TOOLS: Readonly<Record<string, (input: unknown) => Deed | Deed[]>> = {
  run_commands: runsCommands,
  fetch_web_content: (input) => ({
    hosts: [argsOf(input).requests].flat().flatMap((each) => fetches(argsOf(each)).hosts),
  }),
  read_files: (files) => reads({ files }),
  editor: (input) => editsOrMakes(argsOf(input)),
  apply_patch: (input) => patches(typeof input === "string" ? input : textAt(argsOf(input), "input")),
  search_codebase: () => searches({}, ""),
};

export const cline: Agent = {
  title: "Cline",
  eventOf: ({ hookName: name }) => (typeof name !== "string" || name === "tool_call" ? "tool" : undefined),
  read(input, platform) {
    const call = objectOf(input.tool_call, "`tool_call`");
    const name = textAt(call, "name");
    const [root] = [input.workspaceRoots].flat();
    const project = typeof root === "string" ? root : undefined;
    const place = { cwd: optionalText(input, "cwd") ?? project, project, cannotAsk: "a plugin cannot make Cline ask" };
    const deeds = Object.hasOwn(TOOLS, name) ? TOOLS[name]?.(call.input) : undefined;
    return deeds && [deeds].flat().map((deed) => callOf(deed, place, platform));
  },
  sample: (command, cwd) => ({
    hookName: "tool_call",
    workspaceRoots: [cwd],
    tool_call: { name: "run_commands", input: { commands: [command] } },
  }),
  honoursAllow: () => false,
  reply: ({ reason }) => ({ cancel: true, errorMessage: reason }),
  silence: { cancel: false },
};
