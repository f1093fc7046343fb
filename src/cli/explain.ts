import { printable } from "../base/printable.ts";
import { shorten, showCommand, showPattern, showSource } from "../base/show.ts";
import { type CodexReading, readAsCodex } from "../codex/approval/script.ts";
import type { Effect } from "../invocation/effects.ts";
import { type Explanation, explanationOf } from "../judge/explanation.ts";
import type { JudgedCommand, JudgeOptions, RuleMatch } from "../judge/types.ts";
import { thisPlace } from "../node/machine.ts";
import { isKnownPath, showPath, startFolder } from "../script/paths.ts";
import { openPolicy } from "./open-policy.ts";
import { print } from "./output.ts";
import { paint, plural, printJson, showDecision } from "./terminal.ts";

interface Options extends Pick<JudgeOptions, "shell" | "cwd"> {
  json?: boolean;
}

const MAX_COMMANDS = 200;
const MAX_EFFECTS = 20;
const SENTENCES = {
  code: "runs code that cannot be read",
  change: "changes what no path names",
  unknown: "may do more, which the catalog does not say",
};

function linesOfMatch({ pattern, decision, doubt, justification, source }: RuleMatch): string[] {
  const heading = `${doubt === undefined ? "" : "may be "}${showDecision(decision)}  ${shorten(showPattern(pattern))}  ${paint("dim", showSource(source))}`;
  const details = [doubt, decision === "allow" ? undefined : justification].flatMap((text) =>
    text ? `  ${printable(text)}` : [],
  );
  return [heading.trimEnd(), ...details];
}

function sentenceOf(effect: Effect, { cwd, home }: JudgeOptions): string {
  if ("path" in effect) {
    const path = shorten(showPath(effect.path, startFolder(cwd), home), 200);
    const subject = path === "?" ? "a path that is not known" : path;
    return `${effect.kind}s ${subject}${effect.isTree ? ", with all that is under it" : ""}`;
  }
  if ("text" in effect) return `starts ${shorten(effect.text, 200)}`;
  if (!("name" in effect)) return SENTENCES[effect.kind];
  const name = effect.name === undefined ? undefined : shorten(effect.name);
  return effect.kind === "host"
    ? `contacts ${name ?? "a host that is not known"}`
    : `reads ${name ? `$${name}` : "the environment"}`;
}

function linesOfEffects(effects: readonly Effect[], place: JudgeOptions): string[] {
  const lines = effects.slice(0, MAX_EFFECTS).map((effect) => sentenceOf(effect, place));
  if (effects.length > MAX_EFFECTS) lines.push(`and has ${plural(effects.length - MAX_EFFECTS, "other effect")}`);
  return lines.map((line) => `  ${paint("dim", printable(line))}`);
}

function linesOfCommand(
  { text, depth, matches, doubt, effects }: Explanation["commands"][number],
  place: JudgeOptions,
): string[] {
  const lines = [
    paint("bold", shorten(printable(text), 200)),
    ...matches.flatMap(linesOfMatch).map((line) => `  ${line}`),
    ...(doubt === undefined ? [] : [`  may be anything: ${doubt}`]),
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
    return `  ${shorten(showCommand(argv), 200)}  ${rules.join(", ") || paint("dim", "no rule")}`;
  });
  return [
    `Codex alone would ${action}${reason}`,
    ...(readsScript ? seen : ["  It cannot read this syntax, and so holds no command inside against the rules."]),
  ];
}

function linesOf(
  { decision, reason, commands, unproved, effects }: Explanation,
  codex: CodexReading,
  place: JudgeOptions,
): string[] {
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
    ...(effects.length > 0 ? ["", "Other redirections", ...linesOfEffects(effects, place)] : []),
    ...(unproved.length > 0 ? ["", "Not proved", ...unproved.map((why) => `  ${why}`)] : []),
    "",
    ...linesOfCodex(codex),
  ];
}

function forJson(effect: Effect): object {
  return "path" in effect
    ? { ...effect, path: showPath(effect.path, "/", undefined), isKnown: isKnownPath(effect.path) }
    : effect;
}

export async function explain(path: string, script: string, { json, ...given }: Options): Promise<number> {
  const policy = await openPolicy([path]);
  const options = { ...thisPlace(), ...given };
  const [explanation, codex] = [explanationOf(policy, script, options), readAsCodex(policy, script, options)];
  if (json) {
    const commands = explanation.commands.map((command) => ({ ...command, effects: command.effects.map(forJson) }));
    printJson({
      ...explanation,
      decision: explanation.decision ?? null,
      commands,
      effects: explanation.effects.map(forJson),
      codex,
    });
  } else print(...linesOf(explanation, codex, options));
  return 0;
}
