// Reads bash, zsh or sh text into steps. A plain script does without the parser, which a hook then never loads.
import { checkDepth } from "../../base/limits.ts";
import { quoted } from "../../base/show.ts";
import { readPlainScript } from "../../runtime/segments/plain-script.ts";
import { always, chained, either, joined, type Outcome, type ShellState } from "../shell-state.ts";
import { type Launch, PIPE, type Session } from "../step.ts";
import { knownWords } from "../word.ts";
import { afterChange, changeOf } from "./changes.ts";
import { readTree } from "./flow.ts";

const SCRIPT_COST = 200;
const NONE: readonly never[] = [];
/** What Codex's plain reading and bash read alike: printable ASCII with no `\`, `$` or backtick, and no keyword. */
const PLAIN_TEXT = /^[\t\n -#%-[\]-_a-~]*$/;
const PLAIN_PROGRAM = /^(?!(?:then|else|elif|fi|do|done|esac|in|time|coproc)$)[\w./:+-]+$/;
/** One command of a plain script, and the operator after it. */
const PLAIN_COMMAND = /((?:[^'";|&\s]+|'[^']*'|"[^"]*")(?:[ \t]*(?:[^'";|&\s]+|'[^']*'|"[^"]*"))*)[ \t]*(&&|\|\|?)?/g;
const STEERING_VARIABLE = /(?<![\w$]|\$\{)(?:HOME|PWD|IFS|CDPATH|cdpath|TMPDIR|USERPROFILE|(?:LOCAL)?APPDATA)\b/g;

/** `false`, with nothing done, if the parser is needed after all. */
function readPlain(text: string, start: ShellState, session: Session, launch: Launch): boolean {
  const commands = PLAIN_TEXT.test(text) ? readPlainScript(text) : undefined;
  if (!commands?.every(([program = ""]) => PLAIN_PROGRAM.test(program))) return false;
  const places = [...text.matchAll(PLAIN_COMMAND)];
  const seen = new Map<string, ShellState>();
  let [outcome, pipelineStart] = [always(start), start];
  for (const [at, argv] of commands.entries()) {
    const [, source = "", next] = places[at] ?? [];
    const index = places[at]?.index ?? 0;
    const operator = places[at - 1]?.[2];
    const run = (state: ShellState): Outcome => {
      const words = knownWords(argv);
      const after = afterChange(state, changeOf(words, session), session, launch, false);
      const [input, key] = operator === "|" ? [PIPE, `|${source}`] : [launch.input, source];
      const { folders } = (pipelineStart = state);
      if (seen.get(key) !== state)
        launch.onStep({
          words,
          assignments: NONE,
          lasts: false,
          redirections: NONE,
          input,
          folders,
          start: launch.span?.start ?? index,
          end: launch.span?.end ?? index + source.length,
          nesting: launch.nesting,
          doubt: undefined,
        });
      seen.set(key, state);
      return next === "|" ? always(state) : after;
    };
    if (operator === "&&" || operator === "||") outcome = chained(outcome, operator, run);
    else if (operator !== "|") outcome = run(either(outcome));
    else {
      // zsh runs the last stage in the shell itself.
      const last = either(run(pipelineStart));
      outcome = { succeeded: joined(outcome.succeeded, last), failed: joined(outcome.failed, last) };
    }
  }
  return true;
}

/** Throws `PastLimit`. */
export function readBash(script: string, session: Session, launch: Launch): void {
  checkDepth(launch.nesting);
  session.work.spend(SCRIPT_COST + (launch.nesting === 0 ? 0 : 4 * script.length));
  if (script.includes("\0")) launch.onFault("the script contains a NUL character", false);
  const text = script.replaceAll("\0", "");
  session.mayBeFed ||= /[<|]/.test(text);
  session.substitutes ||= /\$[(!]|`/.test(text);
  session.evaluatesText ||= /\b(?:PS[0-4]|BASH_ENV|ENV)\+?=/.test(text);
  if (/[A-Z]|d['"\\\n]*p/.test(text)) {
    for (const each of /['"\\]/.test(text) ? [text, text.replace(/\\\n|['"\\]/g, "")] : [text])
      for (const name of each.match(STEERING_VARIABLE) ?? []) session.tampered.add(name);
  }
  const variables = session.isDisturbed ? undefined : new Map();
  const start: ShellState = { variables, folders: launch.folders, isHaunted: false, hasExited: false };
  if (readPlain(text, start, session, launch)) return;
  const error = readTree(text, start, session, launch);
  if (error !== undefined) launch.onFault(`bash would not parse the script: ${quoted(error)}`, true);
}

/** The substitutions in the quoted texts so far, each as a script, if the shell can evaluate them. */
export function* evaluatedTexts(session: Session): Generator<{ text: string; script: string }> {
  if (!session.evaluatesText) return;
  // The loop also meets the texts that are found on the way.
  for (const textOf of session.quotedTexts) {
    const text = textOf() ?? "";
    session.work.spend(4 + text.length / 16);
    // A heredoc does not expand `<(`, so it is respelled as the substitution that starts the same commands.
    const script = `<<rulesc-end\n${text.replace(/[<>]\(/g, "$$(")}`;
    if (/\$(?:\\\n)*\(|`/.test(script)) yield { text, script };
  }
  session.quotedTexts.length = 0;
}
