// A test file, in which each case is an answer and a script:
//
//   cwd: web                                 a setting, for the cases below it
//   forbidden: git push --force
//   no opinion (shell = powershell):         a setting for this case alone
//     $name = "a"                            a script of several lines
//     Remove-Item $name

import type { Diagnostic, Source } from "../base/diagnostics.ts";
import { quoted } from "../base/show.ts";
import { type Assessment, assess } from "../judge/assess.ts";
import { reasonFor } from "../judge/reasons.ts";
import { nameOfRule } from "../judge/rules.ts";
import type { JudgeOptions } from "../judge/types.ts";
import { DECISIONS } from "../runtime/decisions.ts";
import type { Decision, Policy } from "../runtime/types.ts";

/** Folders are as the file spells them. */
export type TestSettings = Pick<JudgeOptions, "shell" | "cwd" | "project">;

export interface PolicyTest extends TestSettings {
  file: string;
  line: number;
  expected: Decision | undefined;
  script: string;
}

type Fail = (message: string, help: string) => void;

const NO_OPINION: readonly string[] = ["no opinion", "none"];
const ANSWERS: readonly string[] = [...DECISIONS, ...NO_OPINION];
const SETTINGS: readonly string[] = ["shell", "cwd", "project"];
const GUESSES = new Map(
  Object.entries({
    deny: "forbidden",
    forbid: "forbidden",
    block: "forbidden",
    ask: "prompt",
    allowed: "allow",
    "no-opinion": "no opinion",
    no_opinion: "no opinion",
    folder: "cwd",
  }),
);
const FORM = `a line is an answer, a colon and a script; the answers are ${DECISIONS.join(", ")} and no opinion`;
const SETTING_FORM = "write `cwd: web` on a line of its own, or `allow (cwd = web, shell = powershell): SCRIPT`";
const LINE = /^([^:(]*)(?:\((.*?)\)\s*)?:(.*)$/s;

function settingOf(name: string, value: string, fail: Fail): TestSettings {
  if (!SETTINGS.includes(name)) fail(`${quoted(name)} is not one of ${SETTINGS.join(", ")}`, SETTING_FORM);
  else if (value === "") fail(`${quoted(name)} has no value`, SETTING_FORM);
  else if (name !== "shell") return { [name]: value.replace(/^(["'])(.+)\1$/, "$2") };
  else if (/^(?:bash|powershell)$/i.test(value)) return { shell: /^b/i.test(value) ? "bash" : "powershell" };
  else fail(`${quoted(value)} is not a shell`, "write `bash`, which also stands for zsh and sh, or `powershell`");
  return {};
}

function settingsIn(list: string | undefined, fail: Fail): TestSettings {
  const settings = (list?.split(/,(?=\s*\w+\s*=)/) ?? []).map((item) => {
    const [name = "", ...value] = item.split("=");
    return settingOf(name.trim().toLowerCase(), value.join("=").trim(), fail);
  });
  return Object.assign({}, ...settings);
}

/** -1 for a blank line. */
const indentOf = (line = ""): number => line.search(/\S/);

/** The lines below `at` that are indented further than it, less the indentation that they share. */
function blockBelow(lines: readonly string[], at: number): string[] {
  const own = indentOf(lines[at]?.replace(/^\ufeff/, ""));
  let [end, shared] = [at + 1, Infinity];
  for (let next = end; next < lines.length; next++) {
    const indent = indentOf(lines[next]);
    if (indent > own) [end, shared] = [next + 1, Math.min(shared, indent)];
    else if (indent >= 0) break;
  }
  return lines.slice(at + 1, end).map((line) => line.slice(shared));
}

export function readPolicyTests({ name: file, text }: Source, diagnostics: Diagnostic[]): PolicyTest[] {
  const tests: PolicyTest[] = [];
  const faultCount = diagnostics.length;
  const lines = text.split(/\r\n?|\n/);
  const settings: TestSettings = {};
  for (let at = 0; at < lines.length; at++) {
    const [content, line] = [lines[at]?.trim() ?? "", at + 1];
    if (content === "" || content.startsWith("#")) continue;
    const fail: Fail = (message, help) =>
      diagnostics.push({ severity: "error", code: "invalid-test", message, help, file, line, column: 1 });
    const [, head, list, rest = ""] = LINE.exec(content) ?? [];
    const word = head?.trim().toLowerCase().replace(/\s+/g, " ");
    const block = word !== undefined && rest === "" ? blockBelow(lines, at) : [];
    const script = rest.trim() || block.join("\n");
    at += block.length;
    if (word === undefined)
      fail(
        content.includes(":") ? "this line does not start with an answer" : "this line has no colon",
        `${FORM}; a script of several lines is indented below a bare \`allow:\``,
      );
    else if (SETTINGS.includes(word) && list === undefined) Object.assign(settings, settingOf(word, rest.trim(), fail));
    else if (!ANSWERS.includes(word))
      fail(`${quoted(word)} is not an answer`, GUESSES.has(word) ? `write \`${GUESSES.get(word)}\`` : FORM);
    else if (script === "") fail("this line has no script", "write it after the colon, or indented on the lines below");
    else {
      const expected = NO_OPINION.includes(word) ? undefined : (word as Decision);
      tests.push({ file, line, expected, script, ...settings, ...settingsIn(list, fail) });
    }
  }
  if (tests.length === 0 && diagnostics.length === faultCount)
    diagnostics.push({ severity: "error", code: "no-tests", message: "this file holds no test", help: FORM, file });
  return tests;
}

function whyOf(assessment: Assessment): string {
  const allowing = new Set(assessment.commands.flatMap(({ allowedBy }) => allowedBy.slice(0, 1).map(nameOfRule)));
  return (
    reasonFor(assessment) ??
    (allowing.size > 0 ? `allowed by ${[...allowing].join(" and ")}` : "it starts nothing that needs a rule")
  );
}

export function failuresOf(
  policy: Policy,
  tests: readonly PolicyTest[],
  optionsFor: (settings: TestSettings) => JudgeOptions,
): (PolicyTest & { actual: Decision | undefined; reason: string })[] {
  return tests.flatMap((each) => {
    const assessment = assess(policy, each.script, optionsFor(each));
    return assessment.decision === each.expected
      ? []
      : { ...each, actual: assessment.decision, reason: whyOf(assessment) };
  });
}
