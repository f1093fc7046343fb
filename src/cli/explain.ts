import { resolve } from "node:path";
import { printable } from "../base/printable.ts";
import { shorten, showCommand, showPattern, showSource } from "../base/show.ts";
import { type CodexReading, readAsCodex } from "../codex/approval/script.ts";
import type { Effect } from "../invocation/effects.ts";
import { type Explanation, explanationOf, withoutPlace } from "../judge/explanation.ts";
import { phraseFor } from "../judge/reasons.ts";
import type { JudgedCommand, JudgeOptions, RuleMatch } from "../judge/types.ts";
import { thisPlace } from "../node/machine.ts";
import { projectAround, viewOfDisk } from "../node/project.ts";
import { openPolicyOr } from "./open-policy.ts";
import { print } from "./output.ts";
import { paint, plural, printJson, showDecision } from "./terminal.ts";

interface Options extends Pick<JudgeOptions, "shell" | "cwd" | "project"> {
  codex?: boolean;
  json?: boolean;
}

type Place = Explanation["place"];

const MAX_COMMANDS = 200;
const MAX_EFFECTS = 20;

function linesOfMatch({ kind, pattern, decision, doubt, justification, id, source }: RuleMatch): string[] {
  const shown = kind === undefined ? showPattern(pattern) : printable(pattern.join(""));
  const where = [id && printable(id), showSource(source)].filter(Boolean).join("  ");
  const heading = `${doubt === undefined ? "" : "may be "}${showDecision(decision)}  ${shorten(shown)}  ${paint("dim", where)}`;
  const details = [doubt, decision === "allow" ? undefined : justification].flatMap((text) =>
    text ? `  ${printable(text)}` : [],
  );
  return [heading.trimEnd(), ...details];
}

function linesOfEffects(effects: readonly Effect[], place: Place): string[] {
  const lines = effects.slice(0, MAX_EFFECTS).map((effect) => phraseFor(effect, place, (text) => shorten(text, 200)));
  if (effects.length > MAX_EFFECTS) lines.push(`and has ${plural(effects.length - MAX_EFFECTS, "other effect")}`);
  return lines.map((line) => `  ${paint("dim", printable(line))}`);
}

function linesOfCommand(
  { text, depth, matches, doubt, effects }: Explanation["commands"][number],
  place: Place,
): string[] {
  const lines = [
    paint("bold", shorten(printable(text), 200)),
    ...matches.flatMap(linesOfMatch).map((line) => `  ${line}`),
    ...(doubt === undefined ? [] : [`  may run any command: ${doubt}`]),
    // What it starts is shown below it.
    ...linesOfEffects(
      effects.filter(({ kind }) => kind !== "start"),
      place,
    ),
  ];
  return lines.map((line) => "  ".repeat(1 + depth) + line);
}

function linesOfCodex({ verdict, readsScript, segments }: CodexReading): string[] {
  const reason = "reason" in verdict && verdict.reason ? `: ${shorten(printable(verdict.reason), 300)}` : "";
  const action =
    verdict.action === "run"
      ? `run it ${verdict.bypassSandbox ? "outside" : "inside"} the sandbox, without asking`
      : verdict.action === "ask"
        ? "ask"
        : "refuse it";
  const seen = segments.slice(0, MAX_COMMANDS).map(({ argv, matches }) => {
    const rules = matches.map(({ decision, source }) =>
      `${showDecision(decision)} ${paint("dim", showSource(source))}`.trimEnd(),
    );
    return `  ${shorten(showCommand(argv), 200)}  ${rules.join(", ") || paint("dim", "no rule matches")}`;
  });
  return [
    `Codex alone would ${action}${reason}`,
    ...(readsScript
      ? seen
      : ["  Codex cannot read this syntax, so it does not check the commands inside the script against the rules."]),
  ];
}

function linesOf({ judgement, commands, otherEffects, place }: Explanation): string[] {
  const { decision, reason, unproved, gaps } = judgement;
  // No allow rule lifts a restriction.
  const needed =
    decision === undefined ? [...new Set(gaps.flatMap(({ needs }) => needs ?? []))].slice(0, MAX_EFFECTS) : [];
  const heading = gaps.every(({ needs }) => needs)
    ? "To allow it, a .rulesc file would need"
    : "These rules would allow a part of it, but not all";
  // In a long script, the commands that a restriction caught are the ones to see.
  const isCaught = ({ matches, doubt }: JudgedCommand): boolean =>
    doubt !== undefined || matches.some((match) => match.decision !== "allow");
  const shown =
    commands.length > MAX_COMMANDS
      ? commands.filter((command, at) => at < 20 || isCaught(command)).slice(0, MAX_COMMANDS)
      : commands;
  const more =
    commands.length > shown.length ? [`  and ${plural(commands.length - shown.length, "other command")}`] : [];
  return [
    `${decision ? showDecision(decision) : "no opinion"}: ${reason ?? "an allow rule covers everything that the script can start"}`,
    ...(commands.length > 0
      ? ["", "Commands", ...shown.flatMap((command) => linesOfCommand(command, place)), ...more]
      : []),
    ...(otherEffects.length > 0 ? ["", "Other effects", ...linesOfEffects(otherEffects, place)] : []),
    ...(unproved.length > 0 ? ["", "Not proved", ...unproved.map((why) => `  ${why}`)] : []),
    ...(needed.length > 0 ? ["", heading, ...needed.map((rule) => `  ${rule}`)] : []),
  ];
}

export async function explain(
  path: string | undefined,
  script: string,
  { json, codex: isAsked, ...given }: Options,
): Promise<number> {
  const { home, cwd: here } = thisPlace();
  // A drive's path is left as it is, so that a Windows policy can be tried anywhere.
  const absolute = (folder: string): string => (/^[A-Za-z]:/.test(folder) ? folder : resolve(folder));
  const cwd = absolute(given.cwd ?? here);
  const project = given.project === undefined ? projectAround(cwd, home) : absolute(given.project);
  const policy = await openPolicyOr(path, project);
  const explanation = explanationOf(policy, script, {
    cwd,
    home,
    project,
    shell: given.shell,
    ...viewOfDisk(),
  });
  const part = policy.codexPart();
  // Release 1's JSON always has it.
  const codex =
    isAsked || (json && part === policy) ? readAsCodex(part, script, { cwd, home, shell: given.shell }) : undefined;
  if (json) {
    const { judgement, commands } = explanation;
    printJson({
      ...judgement,
      decision: judgement.decision ?? null,
      commands: commands.map((command) => ({ ...command, effects: command.effects.map(withoutPlace) })),
      codex,
    });
  } else print(...linesOf(explanation), ...(codex ? ["", ...linesOfCodex(codex)] : []));
  return 0;
}
