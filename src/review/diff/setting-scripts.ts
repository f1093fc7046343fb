// The changes of settings, each with a script that shows it where one is found.
import { joinWords } from "../../base/words.ts";
import { knowledgeOf } from "../../judge/knowledge.ts";
import { partsOf, ruleSetOf } from "../../runtime/policy.ts";
import { alternativesOf } from "../../runtime/text.ts";
import type { Policy } from "../../runtime/types.ts";
import { loosens } from "./diff.ts";
import { commandIn, variableScript } from "./samples.ts";
import { type Trial, trialOf } from "./scripts.ts";
import { diffSettings, EVERY_VARIABLE, type SettingChange } from "./settings.ts";

export type ReportedSetting = SettingChange & { witness?: Trial };

const MOST_COMMANDS = 8;
const MOST_TRIED = 200;

/** A few commands that start with this text, and that some restriction names. */
function restrictedCommands(policy: Policy, start: string): string[] {
  const { prefixRules, commandRules = [] } = ruleSetOf(partsOf(policy));
  const commands: string[] = [];
  for (const rule of [...prefixRules, ...commandRules]) {
    if (rule.decision === "allow") continue;
    const own =
      "pattern" in rule
        ? [joinWords(rule.pattern.map((each) => alternativesOf(each)[0] ?? ""))]
        : rule.patterns.filter((each) => each.startsWith(start)).map(commandIn);
    if (commands.push(...own.filter((command) => command.startsWith(start))) >= MOST_COMMANDS) break;
  }
  return commands;
}

function scriptsFor({ setting, value }: SettingChange, policy: Policy): string[] {
  if (setting === "shell.harmless_env") return [variableScript(value, "set")];
  if (setting === "shell.public_env") return [variableScript(value === EVERY_VARIABLE ? "ZQ" : value, "read")];
  if (setting === "shell.wrappers") return restrictedCommands(policy, "").map((command) => `${value} ${command}`);
  if (setting !== "programs") return [];
  // An entry changes where a program's operands start.
  const [name = ""] = value.split(/:| \(/);
  const [option = "-a"] = /-[\w-]+/.exec(value.slice(name.length)) ?? [];
  return restrictedCommands(policy, name).flatMap((command) =>
    [option, `${option} zq`].map((words) => `${name} ${words}${command.slice(name.length)}`),
  );
}

/** As when a name moves from `harmless_env` to an `env_rule`. */
function isMadeUpFor({ setting, change, value }: SettingChange, before: Policy, after: Policy): boolean {
  const { harmlessEnv, publicEnv } = knowledgeOf(change === "added" ? before : after);
  if (setting === "shell.harmless_env") return harmlessEnv.has(value);
  return setting === "shell.public_env" && value !== EVERY_VARIABLE && publicEnv?.has(value) === true;
}

export function reportedSettings(before: Policy, after: Policy): ReportedSetting[] {
  return diffSettings(ruleSetOf(partsOf(before)), ruleSetOf(partsOf(after)), false)
    .filter((change) => !isMadeUpFor(change, before, after))
    .map((change, at) => {
      const witness = (at < MOST_TRIED ? scriptsFor(change, change.loosens ? before : after) : [])
        .map((script) => trialOf(script, before, after))
        .find((trial) => trial.before !== trial.after && loosens(trial) === change.loosens);
      return witness ? { ...change, witness } : change;
    });
}
