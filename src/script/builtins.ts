// The builtins of bash, zsh and dash. They can set variables or run text, whatever their first words are.
import { names } from "../base/words.ts";
import type { Names } from "./step.ts";
import { mayBe, mustBeOption, type Word } from "./word.ts";

// Left out, as harmless with any arguments: cd, pwd, echo, kill, type, zsh's other names for type, and the wrappers.
const BUILTINS =
  names(`- . [ alias autoload bg bind bindkey break bye caller chdir compadd comparguments compcall compctl
  compdescribe compfiles compgen compgroups complete compopt compquote compset comptags comptry compvalues continue coproc
  declare dirs disable disown echotc echoti emulate enable end exit export fc fg float foreach functions getln getopts hash
  help history integer jobs let limit local log logout mapfile popd print printf private pushd pushln r read readarray readonly
  rehash return sched set setopt shift shopt source suspend test times ttyctl typeset ulimit umask unalias unfunction unhash
  unlimit unset unsetopt vared wait zcompile zformat zle zmodload zparseopts zregexparse zstyle`);

export const NO_OPS: ReadonlySet<string> = names("true false :");

/** Text, `%s` with its widths, and the common escapes. zsh decodes others, such as `\u0025`, before it looks for conversions. */
function isPlainFormat([first, second]: readonly Word[]): boolean {
  const format = first?.value === "--" ? second?.value?.replace(/^-+/, "") : first?.value;
  return (
    format !== undefined && !/^-|[%\\]/.test(format.replace(/%%|%-?\d{0,3}(?:\.\d{1,3})?s|\\[abefnrtv\\'"0-7x]/g, "_"))
  );
}

/** The operand of `-v` is a subscript to bash, and that of `-t` is arithmetic to zsh. */
function isPlainTest(operands: readonly Word[]): boolean {
  const isComparison = operands.length === 3 && /^-(?:eq|ne|lt|le|gt|ge|nt|ot|ef)$/.test(operands[1]!.value ?? "");
  return operands.every((word, at) => {
    if (!mayBe(word, "-v") && !mayBe(word, "-t")) return true;
    const next = operands[at + 1];
    if (word.count !== "one") return false;
    return !next || (word.value === undefined && (isComparison || /^[=!]?=$/.test(next.value ?? "")));
  });
}

/** Whether words that no rule has seen could make the command set a variable or run text. */
export function isOpenBuiltin(name: string, words: readonly Word[]): boolean {
  if (name === "printf") return !isPlainFormat(words.slice(1, 3));
  if (name === "test") return !isPlainTest(words.slice(1));
  if (name === "[") return !isPlainTest(words.slice(1, words.at(-1)!.value === "]" ? -1 : undefined));
  return BUILTINS.has(name);
}

export const isBuiltin = (name: string): boolean => BUILTINS.has(name);

/** What a command can do to the shell that runs it. */
export type ShellChange =
  | { kind: "none" | "exit" }
  /** `to` is `home` for a bare `cd`. */
  | { kind: "folder"; to: Word | "home" | undefined }
  /** Each word is a name, which becomes unknown; or, with `declares`, `NAME=value`. */
  | { kind: "variables"; words: readonly Word[]; declares: boolean }
  /** `evaluatesText`: its words, or a variable, can be run. `haunts`: that can happen at any later time. */
  | { kind: "anything"; evaluatesText: boolean; haunts: boolean };

const NO_CHANGE: ShellChange = { kind: "none" };
const PREFIXES = names("command builtin time noglob nocorrect");
const RUNNERS = names("eval trap repeat");
const BYSTANDERS = names("wait jobs umask dirs disown times");
const COUNTERS = names("exit return shift break continue");
const DECLARERS = names("export local declare typeset readonly");

/**
 * The lower-case variables that change what a shell does: search paths, the comment character, the prompt, and zsh's
 * tables. A test holds this against all that the real zsh has.
 */
const SPECIAL_VARIABLE =
  /^(?:(?:f|cd|mail|man)?path|[gs]?aliases|commands|dirstack|fignore|functions|histchars|mapfile|nameddirs|options|prompt|psvar|watch)$/;

export const isSpecialVariable = (name: string): boolean => SPECIAL_VARIABLE.test(name);
export const isShellVariable = (name: string): boolean => /^[a-z][a-z0-9]*$/.test(name) && !SPECIAL_VARIABLE.test(name);

/** A shell evaluates what is assigned to these, as arithmetic or as a prompt. */
export const isEvaluatedVariable = (name: string): boolean =>
  /^(?:S?RANDOM|OPTIND|HIST(?:CMD|SIZE)|SAVEHIST|SECONDS|COLUMNS|LINES|SHLVL|FUNCNEST|E?[UG]ID|(?:KEY)?T(?:MOUT|IMEOUT)|LISTMAX|MAILCHECK|TRY_BLOCK_\w+|PS[0-4]|PROMPT\w*|BASH_ENV|ENV)$/.test(
    name,
  );

const nameAssignedBy = ({ pieces, count }: Word): string | undefined =>
  count === "one"
    ? /^([A-Za-z_]\w*)(?:=|$)/.exec(pieces.length > 1 ? `${pieces[0]}\0` : (pieces[0] ?? ""))?.[1]
    : undefined;

function namesPlainly(words: readonly Word[]): boolean {
  return words.every((word) => {
    const name = nameAssignedBy(word);
    return name !== undefined && !isEvaluatedVariable(name);
  });
}

/** The words after the options that fit `plain`, and a `--`. */
function after(plain: RegExp, args: readonly Word[]): readonly Word[] {
  const at = args.findIndex(({ value }) => !plain.test(value ?? ""));
  return at < 0 ? [] : args.slice(args[at]?.value === "--" ? at + 1 : at);
}

function folderChange(name: string, args: readonly Word[]): ShellChange {
  const [target, ...others] = after(/^-L$/, args);
  if (!target) return { kind: "folder", to: name === "cd" ? "home" : undefined };
  const isPlain =
    name !== "popd" && others.length === 0 && target.count !== "any" && !/^[-+]/.test(target.pieces[0] ?? "");
  return { kind: "folder", to: isPlain ? target : undefined };
}

/** `set -eu -o pipefail` and its like, which change only how errors are met and shown. */
function isPlainSet(args: readonly Word[]): boolean {
  const plain = /^(?:[-+][euvxCE]*o?|errexit|nounset|pipefail|xtrace|verbose|errtrace|noclobber)$/;
  const rest = args.findIndex(({ value }) => value === "--");
  return (rest < 0 ? args : args.slice(0, rest)).every(({ value }) => plain.test(value ?? ""));
}

function changeByBuiltin(name: string, args: readonly Word[]): ShellChange | undefined {
  if (name === "cd" || name === "pushd" || name === "popd") return folderChange(name, args);
  if (BYSTANDERS.has(name)) return args.some(mustBeOption) ? undefined : NO_CHANGE;
  if (name === "set") return isPlainSet(args) ? NO_CHANGE : undefined;
  // zsh reads their argument as arithmetic.
  if (COUNTERS.has(name) && args.length <= 1 && args.every(({ spelled }) => /^(?:\d{1,3}|\$\?)$/.test(spelled)))
    return name === "exit" ? { kind: "exit" } : NO_CHANGE;
  if (name === "trap" && args.length === 2 && /^(?:EXIT|0)$/.test(args[1]?.value ?? "")) return NO_CHANGE;
  const words = name === "read" ? after(/^-[rs]+$/, args) : name === "unset" ? after(/^-v$/, args) : args;
  if ((name === "read" || name === "unset" || DECLARERS.has(name)) && namesPlainly(words)) {
    // A later assignment to a read-only variable fails, and a shell may go on.
    if (name === "readonly") return { kind: "anything", evaluatesText: false, haunts: false };
    return { kind: "variables", words, declares: name === "export" };
  }
  return undefined;
}

/** The variables that a builtin sets or exports by naming them. `undefined` among them may be any. */
export function variablesSetBy(words: readonly Word[]): (string | undefined)[] {
  const program = words[0];
  if (program?.value === "printf" && words[1]?.value === "-v") return [words[2]?.value];
  if (program?.value !== "read" && !DECLARERS.has(program?.value ?? "")) return [];
  const args = words.slice(1);
  if (args.some(({ value }) => /^-[pfF]+$/.test(value ?? "")) && program?.value !== "read") return [];
  return args.flatMap((word, at) => {
    const isValue = program?.value === "read" && /^-[ers]*[dinNptu]$/.test(args[at - 1]?.value ?? "");
    if (isValue && word.value === undefined && (word.count === "one" || /^\$'[^']*'$/.test(word.text ?? ""))) return [];
    const name = /^[A-Za-z_]\w*(?=[=+[])/.exec(word.pieces[0] ?? "")?.[0] ?? nameAssignedBy(word);
    return name !== undefined || (word.value === undefined && !mustBeOption(word)) ? [name] : [];
  });
}

/** Only a command with such a name, or with one that is not known, can change its shell. */
export const mayChangeShell = (name: string): boolean =>
  name === "cd" || BUILTINS.has(name) || PREFIXES.has(name) || RUNNERS.has(name);

export function changeBy(words: readonly Word[]): ShellChange {
  let at = 0;
  while (PREFIXES.has(words[at]?.value ?? "") || (at > 0 && /^-[-p]$/.test(words[at]?.value ?? ""))) at++;
  const program = words[at];
  if (!program) return NO_CHANGE;
  const name = program.value;
  if (name === undefined) {
    const isPath = program.count !== "any" && program.pieces.some((piece) => piece.includes("/"));
    return isPath ? NO_CHANGE : { kind: "anything", evaluatesText: true, haunts: false };
  }
  const own = at === 0 ? words : words.slice(at);
  if (!mayChangeShell(name) || (BUILTINS.has(name) && !isOpenBuiltin(name, own))) return NO_CHANGE;
  const change = changeByBuiltin(name, own.slice(1));
  // Shells differ on whether `command cd` and `time cd` move the shell itself.
  if (change && (at === 0 || change.kind === "none")) return change;
  const readsFile = name === "source" || name === ".";
  const evaluatesText = !change && !readsFile && !RUNNERS.has(name);
  return { kind: "anything", evaluatesText, haunts: name === "trap" || name === "alias" };
}

/** Whether an open builtin, with these very words, does no more than a harmless assignment: `set -e`, `read -r line`. */
export function isTame(words: readonly Word[], harmlessEnv: Names): boolean {
  const change = changeByBuiltin(words[0]?.value ?? "", words.slice(1));
  if (change?.kind !== "variables") return change?.kind === "none" || change?.kind === "exit";
  const isHarmless = (word: Word): boolean =>
    change.declares
      ? word.value?.includes("=") === true && harmlessEnv.has(nameAssignedBy(word) ?? "")
      : isShellVariable(word.value ?? "") || harmlessEnv.has(word.value ?? "");
  return change.words.length > 0 && change.words.every(isHarmless);
}
