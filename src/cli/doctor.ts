import { KNOWN_AGENTS } from "../agents/setups.ts";
import { printable } from "../base/printable.ts";
import { shortPath } from "../node/machine.ts";
import { type AgentReport, type Checkup, checkUp, type LayerReport } from "../node/setup/checkup.ts";
import type { HookReport } from "../node/setup/hook-check.ts";
import { thisSite } from "../node/setup/site.ts";
import { print } from "./output.ts";
import { paint, printJson } from "./terminal.ts";

type Detail = "brief" | "full";

const indented = (label: string, texts: readonly string[]): string[] =>
  texts.map((text) => `  ${label}${printable(text)}`);
const linesOfFindings = ({ faults, notes }: Pick<HookReport, "faults" | "notes">): string[] => [
  ...indented(`${paint("red", "fault")}: `, faults),
  ...indented("note: ", notes),
];

function linesOfLayer(report: LayerReport, detail: Detail): string[] {
  const { layer, folder, sources, hash, trusted } = report;
  const facts = [
    `${shortPath(folder)}: ${sources.join(", ") || "no rules"}${trusted ? "; trusted" : ""}`,
    ...(detail === "full" ? [hash] : []),
  ];
  return [paint("bold", `The ${layer} layer`), ...indented("", facts), ...linesOfFindings(report)];
}

function linesOfHook(hook: HookReport): string[] {
  const { scope, file, selfTest, trusted } = hook;
  const test = {
    passed: "the self-test passes",
    failed: "the self-test fails",
    "not run": "the self-test was not run",
  }[selfTest];
  return [
    ...indented("", [`${scope} hook in ${shortPath(file)}: ${trusted ? "trusted, and " : ""}${test}`]),
    ...linesOfFindings(hook),
  ];
}

function stateOf({ name, hooks }: AgentReport): string {
  if (hooks.length === 0) return paint("yellow", `found, but not guarded; run \`rulesc install ${name}\``);
  if (hooks.some(({ faults }) => faults.length > 0)) return paint("red", "NOT guarded as it should be");
  if (hooks.every(({ audit }) => audit)) return paint("yellow", "audited, not guarded");
  if (hooks.every(({ selfTest }) => selfTest === "not run")) return paint("yellow", "set up, but not tested");
  return paint("green", hooks.every(({ scope }) => scope === "project") ? "guarded in this project" : "guarded");
}

function linesOfAgent(agent: AgentReport, detail: Detail): string[] {
  const { title, hooks, configured, lastSeen, gaps } = agent;
  const seen = lastSeen === null ? "not yet seen running" : `last seen running at ${lastSeen.replace(/\.\d+Z/, "Z")}`;
  const more =
    detail === "full" && configured ? [`  ${seen}`, ...indented("gap: ", gaps).map((line) => paint("dim", line))] : [];
  return [`${paint("bold", title)}: ${stateOf(agent)}`, ...hooks.flatMap(linesOfHook), ...more];
}

export function showCheckup({ layers, agents, notes }: Checkup, detail: Detail): void {
  const isHere = ({ found, hooks }: AgentReport): boolean => found || hooks.length > 0;
  const absent = agents.filter((agent) => !isHere(agent)).map(({ title }) => title);
  const blocks = [
    ...layers.map((layer) => linesOfLayer(layer, detail)),
    ...agents.filter(isHere).map((agent) => linesOfAgent(agent, detail)),
    ...notes.map((note) => [`note: ${printable(note)}`]),
    ...(detail === "brief" ? [["`rulesc doctor` checks this again, and lists what each agent does not enforce."]] : []),
    ...(detail === "full" && absent.length > 0 ? [[paint("dim", `Not found: ${absent.join(", ")}`)]] : []),
  ];
  print(blocks.map((lines) => lines.join("\n")).join("\n\n"));
}

export async function doctor({ json }: { json?: boolean }): Promise<number> {
  const checkup = await checkUp(KNOWN_AGENTS, thisSite(__dirname));
  if (json) printJson(checkup);
  else showCheckup(checkup, "full");
  return checkup.ok ? 0 : 1;
}
