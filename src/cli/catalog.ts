import { printable } from "../base/printable.ts";
import { quoted } from "../base/show.ts";
import { Catalog } from "../catalog/catalog.ts";
import { type Description, describe } from "../catalog/describe.ts";
import type { Nature, OptionSpec } from "../catalog/schema.ts";
import { knowledgeOf } from "../judge/knowledge.ts";
import { programKey } from "../runtime/table/table.ts";
import { didYouMean } from "../starlark/spelling.ts";
import { Failure } from "./failure.ts";
import { openPolicyOr } from "./open-policy.ts";
import { print } from "./output.ts";
import { paint, plural, printJson } from "./terminal.ts";

const WIDTH = 100;
const NATURES: Record<Nature, string> = {
  reads: "It only reads, unless an argument says otherwise.",
  writes: "It changes only the paths that it is given.",
  starts: "It only starts the command that it is given.",
  folder: "It changes the shell's folder.",
  changes: "It changes something other than a named file.",
  project: "It runs the project's code.",
};

function wrapped(items: readonly string[]): string[] {
  const lines: string[] = [];
  for (const item of items) {
    const last = lines.at(-1);
    if (last !== undefined && last.length + item.length < WIDTH) lines[lines.length - 1] = `${last}  ${item}`;
    else lines.push(item);
  }
  return lines;
}

function showOption({ names, arity, roles }: OptionSpec): string {
  const values = roles.map((role) => role.toUpperCase()).join(" ");
  return names.join(",") + (arity === "flag" ? "" : arity === "value" ? ` ${values}` : `[=${values}]`);
}

const showValue = (value: unknown): string =>
  typeof value === "object" && value && !Array.isArray(value)
    ? showFields(value).join(", ")
    : [value].flat().join(", ");
const showFields = (fields: object): string[] =>
  Object.entries(fields).flatMap(([key, value]) =>
    value === undefined ? [] : value === true ? key : `${key}: ${showValue(value)}`,
  );

function linesOf(description: Description): string[] {
  const { command, about, names, same_as, acts_as, nature, complete, options, when, commands, keys, environment } =
    description;
  const { operands, after_dashes, default_operand, does, input, prints, elsewhere } = description;
  const hasRole = ({ roles }: OptionSpec): boolean => roles.some((role) => role !== "text");
  const sections: [string, string[]][] = [
    ["Arguments", showFields({ operands, after_dashes, default_operand, does, input, prints, elsewhere })],
    ["Options with an effect", options.filter(hasRole).map(showOption)],
    [
      "What options change",
      Object.entries(when).map(([key, change]) => `${key || "(no operand)"}  ${showFields(change).join("; ")}`),
    ],
    ["Other options", wrapped(options.filter((option) => !hasRole(option)).map(showOption))],
    ["Keys", showFields(keys ?? {})],
    ["Environment", showFields(environment ?? {})],
    ["Subcommands", wrapped(commands.map((each) => each.join(",")))],
  ];
  const summary = [
    names && `Other names: ${names.join(", ")}`,
    same_as && `It is short for \`${same_as}\`.`,
    acts_as && `The restrictions on \`${acts_as}\` hold for it too.`,
    nature ? NATURES[nature] : commands.length === 0 && "What else it does is not known.",
    complete ? "Every option with an effect is listed." : "The effect of an option that is not listed is not known.",
  ];
  return [
    paint("bold", printable(command)) + (about ? `: ${printable(about)}` : ""),
    ...summary.flatMap((line) => (line ? printable(line) : [])),
    ...sections.flatMap(([title, lines]) =>
      lines.length > 0 ? ["", paint("bold", title), ...lines.map((line) => `  ${printable(line)}`)] : [],
    ),
  ];
}

export async function catalog(words: string[], { policy, json }: { policy?: string; json?: boolean }): Promise<number> {
  // The catalog is of use before any policy is set up.
  const opened = await (policy === undefined ? openPolicyOr(policy).catch(() => undefined) : openPolicyOr(policy));
  const known = opened ? knowledgeOf(opened).catalog : new Catalog();
  const [program, ...subcommands] = words.flatMap((word) => word.split(" "));
  if (program === undefined) {
    const names = known.names();
    if (json) printJson(names);
    else print(...wrapped(names.map(printable)), "", plural(names.length, "program"));
    return 0;
  }
  const name = programKey(program);
  const isProgram = describe([name], known) !== undefined;
  const key = isProgram ? name : (known.builtinNamed("cmd", name) ?? known.builtinNamed("powershell", name) ?? name);
  const description = describe([key, ...subcommands], known);
  if (!description) {
    const advice = describe([key], known)
      ? `\`rulesc catalog ${key}\` lists the subcommands`
      : didYouMean(key, known.names());
    throw new Failure(
      `the catalog does not know ${quoted(words.join(" "))}; ${advice ?? "you can add it in rulesc.toml"}`,
    );
  }
  if (json) printJson(description);
  else print(...linesOf(description));
  return 0;
}
