import { printable } from "../base/printable.ts";
import { shorten, showCommand, showPattern, showSource } from "../base/show.ts";
import { type CodexReading, readAsCodex } from "../codex/approval/script.ts";
import { judge } from "../judge/judge.ts";
import type { JudgedCommand, Judgement, JudgeOptions, RuleMatch } from "../judge/types.ts";
import { thisPlace } from "../node/machine.ts";
import { openPolicy } from "./open-policy.ts";
import { print } from "./output.ts";
import { paint, plural, printJson, showDecision } from "./terminal.ts";

interface Options extends Pick<JudgeOptions, "shell" | "cwd"> {
  json?: boolean;
}

const MAX_COMMANDS = 200;

function linesOfMatch({ pattern, decision, doubt, justification, source }: RuleMatch): string[] {
  const heading = `${doubt === undefined ? "" : "may be "}${showDecision(decision)}  ${shorten(showPattern(pattern))}  ${paint("dim", showSource(source))}`;
  const details = [doubt, decision === "allow" ? undefined : justification].flatMap((text) =>
    text ? `  ${printable(text)}` : [],
  );
  return [heading.trimEnd(), ...details];
}

function linesOfCommand({ text, depth, matches }: JudgedCommand): string[] {
  const lines = [
    paint("bold", shorten(printable(text), 200)),
    ...matches.flatMap(linesOfMatch).map((line) => `  ${line}`),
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

function linesOf({ decision, reason, commands, unproved }: Judgement, codex: CodexReading): string[] {
  // In a long script, the commands that a restriction caught are the ones to see.
  const isCaught = ({ matches }: JudgedCommand): boolean => matches.some((match) => match.decision !== "allow");
  const shown =
    commands.length > MAX_COMMANDS
      ? commands.filter((command, at) => at < 20 || isCaught(command)).slice(0, MAX_COMMANDS)
      : commands;
  const more =
    commands.length > shown.length ? [`  and ${plural(commands.length - shown.length, "other command")}`] : [];
  return [
    `${decision ? showDecision(decision) : "no opinion"}: ${reason ?? "an allow rule covers everything that the script can start"}`,
    ...(commands.length > 0 ? ["", "Commands", ...shown.flatMap(linesOfCommand), ...more] : []),
    ...(unproved.length > 0 ? ["", "Not proved", ...unproved.map((why) => `  ${why}`)] : []),
    "",
    ...linesOfCodex(codex),
  ];
}

export async function explain(path: string, script: string, { json, ...given }: Options): Promise<number> {
  const policy = await openPolicy([path]);
  const options = { ...thisPlace(), ...given };
  const [judgement, codex] = [judge(policy, script, options), readAsCodex(policy, script, options)];
  if (json) printJson({ ...judgement, decision: judgement.decision ?? null, codex });
  else print(...linesOf(judgement, codex));
  return 0;
}
