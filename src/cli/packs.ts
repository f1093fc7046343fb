import { quoted } from "../base/show.ts";
import type { Pack, PackRule } from "../compiler/pack-uses.ts";
import { SHIPPED_PACKS } from "../compiler/packs.ts";
import { helpWithPack } from "../compiler/use.ts";
import { kindOf, patternsOf } from "../judge/rules.ts";
import { Failure } from "./failure.ts";
import { print } from "./output.ts";
import { paint, plural, printJson, showDecision } from "./terminal.ts";

const firstSentenceOf = (text: string): string => text.split(/(?<=\.) /, 1)[0] ?? "";
const summaryOf = ({ name, about, uses }: Pack): object => ({ name, about, uses });

function linesOf({ rule }: PackRule): string[] {
  const access = "access" in rule ? `${rule.access.join(", ")}: ` : "";
  const details = [
    ...patternsOf(rule).map((pattern) => access + pattern),
    ...("text" in rule ? [`with the text ${rule.text}`] : []),
    ...("by" in rule ? (rule.by ?? []) : []).map((pattern) => `by ${pattern}`),
    ...(rule.unless ?? []).map((pattern) => `unless ${pattern}`),
  ];
  return [
    "",
    `${paint("bold", rule.id ?? "")}  ${showDecision(rule.decision)}`,
    `  ${rule.justification}`,
    ...details.map((line) => `    ${paint("dim", line)}`),
  ];
}

function listPacks(json: boolean): void {
  const all = SHIPPED_PACKS.names.flatMap((name) => SHIPPED_PACKS.pack(name) ?? []);
  all.sort((left, right) => right.uses.length - left.uses.length);
  const width = Math.max(...all.map(({ name }) => name.length));
  const lineOf = ({ name, about, rules }: Pack): string =>
    `${paint("bold", name.padEnd(width))}  ${plural(rules.size, "rule").padStart(9)}  ${firstSentenceOf(about)}`;
  if (json) printJson(all.map((pack) => ({ ...summaryOf(pack), ids: [...pack.rules.keys()] })));
  else
    print(...all.map(lineOf), "", 'Add one with use("NAME") in a .rulesc file. `rulesc packs NAME` shows its rules.');
}

export function packs(name: string | undefined, { json = false }: { json?: boolean }): number {
  if (name === undefined) {
    listPacks(json);
    return 0;
  }
  const pack = SHIPPED_PACKS.pack(name);
  if (!pack) throw new Failure(`there is no pack ${quoted(name)}; ${helpWithPack(name, SHIPPED_PACKS)}`);
  const rules = [...pack.rules.values()];
  if (json) printJson({ ...summaryOf(pack), rules: rules.map(({ rule }) => ({ kind: kindOf(rule), ...rule })) });
  else print(pack.about, ...rules.flatMap(linesOf));
  return 0;
}
