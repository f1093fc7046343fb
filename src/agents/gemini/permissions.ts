// Gemini CLI's policies, `[[rule]]` tables of which the highest priority wins, and the lists of tools in its settings.
import {
  ANY,
  everything,
  exactly,
  FOLDERS,
  isEverything,
  type Meaning,
  NAME,
  noRuleBecause,
  type Permission,
  type Target,
  type Verdict,
} from "../../base/permissions.ts";
import { OTHER_TOOL, type PermissionFile, type PermissionFormat, toolAndSpecifier } from "../permissions.ts";
import { valueOfToml } from "../settings-text.ts";
import { globsOf } from "./regex-globs.ts";
import { setup } from "./setup.ts";

type Fields = Record<string, unknown>;
/** One entry of a rule: its text, and what that means. */
type Part = [text: string, meaning: Meaning];

const DECISIONS = new Map<unknown, Verdict>([
  ["allow", "allow"],
  ["ask_user", "prompt"],
  ["deny", "forbidden"],
]);

const KINDS = new Map<string, Target["kind"][]>([
  ["run_shell_command", ["command"]],
  ["ShellTool", ["command"]],
  ["read_file", ["read"]],
  ["ReadFileTool", ["read"]],
  ["write_file", ["write"]],
  ["WriteFileTool", ["write"]],
  ["EditTool", ["write"]],
  ["replace", ["write"]],
  ["web_fetch", ["host"]],
  ["*", ["command", "read", "write", "host"]],
]);

const PRIORITIES = 1000;
const ADMINISTRATORS = /\/(?:etc\/gemini-cli|GeminiCli|ProgramData\/gemini-cli)\/policies\/[^/]+$/i;
/** A rule with no other key holds for every call that it matches. */
const UNCONDITIONAL =
  /^(?:toolName|commandPrefix|commandRegex|argsPattern|decision|priority|deny_?[mM]essage|allow_?[rR]edirection|name|description)$/;
const ROUGH = "a pattern cannot say all that its regular expression does";

function prefixMeaning(prefix: string): Meaning {
  const target: Target = { kind: "command", glob: prefix.trim(), takesMore: true };
  if (target.glob === prefix) return exactly(target);
  return {
    within: [],
    around: [target],
    remark: "with a space at its end, Gemini CLI matches it only before a second one",
  };
}

function commandsFor(globs: readonly string[]): Target[] {
  const takesMore = (glob: string): boolean => globs.includes(glob) && globs.includes(`${glob} ${ANY}`);
  return globs
    .filter((glob) => !(glob.endsWith(` ${ANY}`) && takesMore(glob.slice(0, -2))))
    .map((glob) => ({ kind: "command", glob, takesMore: takesMore(glob) }));
}

function regexMeaning(expression: string): Meaning {
  const [within, around] = [globsOf(expression, "within"), globsOf(expression, "around")];
  const isExact = within.isExact && within.globs.join() === around.globs.join();
  const targets = commandsFor(around.globs);
  const noRule = !isExact && targets.some(isEverything) ? ROUGH : undefined;
  return { within: commandsFor(within.globs), around: targets, remark: isExact ? undefined : ROUGH, noRule };
}

/** `argsPattern` is looked for anywhere in the JSON of the arguments. */
function argumentsMeaning(kinds: readonly Target["kind"][], expression: string): Meaning {
  const [start = "", key] = /^"(command|file_path|absolute_path)":(?:\\s\*)?"/.exec(expression) ?? [];
  if (key === "command") return kinds.includes("command") ? regexMeaning(expression.slice(start.length)) : OTHER_TOOL;
  const { globs } = globsOf(`.*(?:${expression.slice(start.length)})`, "around");
  const isReadable = !/"\w+":/.test(expression.slice(start.length)) && globs.every((glob) => /[^\x01/]/.test(glob));
  const around = kinds.flatMap((kind): Target[] => {
    if (!isReadable || kind === "host") return [everything(kind)];
    const pathOf = (glob: string): string => FOLDERS + glob.slice(1).replace(/^(?!\/)/, `/${NAME}`);
    return globs.map((glob) => ({ kind, glob: kind === "command" ? glob : pathOf(glob) }));
  });
  return { within: [], around, remark: ROUGH, noRule: around.some(isEverything) ? ROUGH : undefined };
}

function toolsMeaning(tools: readonly string[], decision: Verdict): Meaning {
  const around = [...new Set(tools.flatMap((tool) => KINDS.get(tool) ?? []))].map(everything);
  if (around.length === 0) return OTHER_TOOL;
  const hasBothWriters = tools.includes("*") || (tools.includes("write_file") && tools.includes("replace"));
  const within = around.filter(({ kind }) => kind !== "write" || hasBothWriters);
  if (around.every(({ kind }) => kind === "command" || kind === "host")) return { within, around };
  if (decision !== "allow") return { within, around, remark: "it also holds for what shell commands read or write" };
  return { within, around, noRule: "it allows a file tool, and a rule would allow shell commands" };
}

function isExpression(text: string): boolean {
  try {
    return Boolean(new RegExp(text));
  } catch {
    return false;
  }
}

function partsOf(rule: Fields, decision: Verdict, refuse: (problem: string) => never): Part[] {
  const strings = (key: string): string[] => {
    const all = [rule[key] ?? []].flat();
    return all.every((each) => typeof each === "string") ? all : refuse(`\`${key}\` must be text`);
  };
  const tools = rule.toolName === undefined ? ["*"] : strings("toolName");
  const prefixes = strings("commandPrefix").filter(Boolean);
  const [[regex], [args]] = [strings("commandRegex"), strings("argsPattern")];
  if (![regex, args].every((each) => isExpression(each ?? ""))) refuse("its regular expression is not valid");
  if (prefixes.length > 0 && regex) refuse("a rule cannot have both `commandPrefix` and `commandRegex`");
  const kinds = [...new Set(tools.flatMap((tool) => KINDS.get(tool) ?? []))];
  const ofShell = (meaning: Meaning): Meaning => (kinds.includes("command") ? meaning : OTHER_TOOL);
  if (prefixes.length > 0)
    return prefixes.map((prefix) => [`commandPrefix: ${prefix}`, ofShell(prefixMeaning(prefix))]);
  if (regex) return [[`commandRegex: ${regex}`, ofShell(regexMeaning(regex))]];
  if (args) return [[`${tools.join(", ")}: ${args}`, kinds.length > 0 ? argumentsMeaning(kinds, args) : OTHER_TOOL]];
  return [[tools.join(", "), toolsMeaning(tools, decision)]];
}

/** A rule that holds only at times is no allow and no exception, and as a restriction it is made to hold always. */
function underConditions(rule: Fields, meaning: Meaning): Meaning {
  const condition = Object.keys(rule).find((key) => !UNCONDITIONAL.test(key));
  if (condition === undefined) return meaning;
  if (rule.mcpName !== undefined) return OTHER_TOOL;
  if (rule.subagent !== undefined || `${rule.modes}` === "plan")
    return noRuleBecause("it holds only in plan mode or for one subagent");
  const remark = `a rule has no condition like \`${condition}\``;
  return { ...meaning, within: [], remark, noRule: meaning.around.some(isEverything) ? remark : meaning.noRule };
}

function readPolicy(file: PermissionFile): Permission[] {
  const { rule: rules = [], ...others } = file.parsedBy(valueOfToml) as Fields;
  const headers = [...file.text.matchAll(/^[ \t\ufeff]*\[\[\s*rule\s*\]\]/gm)].map(({ index }) => index);
  if (!Array.isArray(rules) || Object.keys(others).some((key) => /^(?:rules?|decision)$/i.test(key)))
    file.refuse(Math.max(0, file.text.search(/^[ \t[]*(?:rule|decision)/im)), "each rule starts with `[[rule]]`");
  const isVoid = rules.some((rule) => Object(rule).priority === undefined);
  return rules.flatMap((given, at) => {
    const rule: Fields = Object(given);
    const offset = (headers.length === rules.length && headers[at]) || 0;
    const refuse = (problem: string): never => file.refuse(offset, problem);
    const decision = DECISIONS.get(rule.decision) ?? refuse('`decision` is "allow", "ask_user" or "deny"');
    const { priority = 0, denyMessage = rule.deny_message } = rule;
    if (typeof priority !== "number" || !Number.isInteger(priority) || priority < 0 || priority >= PRIORITIES)
      return refuse("`priority` is a whole number from 0 to 999");
    const common = {
      file: file.name,
      line: file.lineAt(offset),
      decision,
      rank: priority + (ADMINISTRATORS.test(file.path) ? 2 * PRIORITIES : 0),
      justification: typeof denyMessage === "string" && decision === "forbidden" ? denyMessage : undefined,
    };
    const ofVoidFile = { within: [], remark: "Gemini CLI ignores this file, since a rule in it has no `priority`" };
    return partsOf(rule, decision, refuse).map(([text, meaning]) => ({
      ...common,
      text,
      ...underConditions(rule, meaning),
      ...(isVoid && ofVoidFile),
    }));
  });
}

/** Against the user's policies, the allows are put lowest and the restrictions highest. */
const LISTS: readonly [keys: string[], decision: Verdict, rank: number][] = [
  [["tools", "allowed"], "allow", -1],
  [["tools", "confirmationRequired"], "prompt", PRIORITIES],
  [["tools", "exclude"], "forbidden", PRIORITIES + 0.5],
  [["excludeTools"], "forbidden", PRIORITIES + 0.5],
];
const CORE_LISTS = [["tools", "core"], ["coreTools"]];
const FURTHER_POLICIES = noRuleBecause("it names further policies, which are imported only if you name their files");
const OTHER_LISTS: readonly [keys: string[], meaning: Meaning][] = [
  [["mcp", "allowed"], OTHER_TOOL],
  [["mcp", "excluded"], OTHER_TOOL],
  [["policyPaths"], FURTHER_POLICIES],
  [["adminPolicyPaths"], FURTHER_POLICIES],
];
const SETTINGS = [...[...LISTS, ...OTHER_LISTS].map(([keys]) => keys), ...CORE_LISTS];

function listedMeaning(text: string, decision: Verdict): Meaning {
  const [tool = "", prefix] = toolAndSpecifier(text);
  const isShell = KINDS.get(tool)?.join() === "command";
  const meaning = prefix === undefined ? toolsMeaning([tool], decision) : isShell ? prefixMeaning(prefix) : OTHER_TOOL;
  // A policy's deny may outrank an ask after all, so an ask makes no exception to one.
  return decision === "prompt" ? { ...meaning, within: [] } : meaning;
}

/** It denies all that it does not list, so only an allow within the list can stay. */
function coreMeaning(listed: readonly Pick<Permission, "text">[]): Meaning {
  return {
    within: [],
    around: toolsMeaning(["*"], "forbidden").around,
    except: listed.flatMap(({ text }) => listedMeaning(text, "allow").within),
    noRule:
      "it denies all that it does not list, which would then hold in every agent: keep it in the agent's settings",
  };
}

function readSettings(file: PermissionFile): Permission[] {
  return [
    ...LISTS.flatMap(([keys, decision, rank]) =>
      file.listAt(...keys).map((entry) => ({ ...entry, decision, rank, ...listedMeaning(entry.text, decision) })),
    ),
    ...CORE_LISTS.flatMap((keys) => file.restrictionAt(keys, coreMeaning(file.listAt(...keys)))),
    ...OTHER_LISTS.flatMap(([keys, meaning]) => file.restrictionAt(keys, meaning)),
  ];
}

export const permissions: PermissionFormat = {
  // A project's own `.gemini/policies` has no effect.
  files: (machine) => [
    ...machine
      .filesIn(`${setup.folder(machine)}/policies`)
      .filter((name) => name.endsWith(".toml"))
      .sort(),
    `${setup.folder(machine)}/settings.json`,
    `${machine.project}/.gemini/settings.json`,
  ],
  recognizes: (file) => file.isToml || SETTINGS.some((keys) => file.hasListAt(...keys)),
  read: (files) => files.flatMap((file) => (file.isToml ? readPolicy(file) : readSettings(file))),
};
