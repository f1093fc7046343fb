// The builtins of bash, zsh and dash. They can set variables or run text, whatever their first words are.
import { mayBe, type Word } from "./word.ts";

const names = (text: string): ReadonlySet<string> => new Set(text.split(/\s+/));

// Left out, as harmless with any arguments: cd, pwd, echo, kill, type, zsh's other names for type, and the wrappers.
const BUILTINS =
  names(`- . [ alias autoload bg bind bindkey break bye caller chdir compadd comparguments compcall compctl
  compdescribe compfiles compgen compgroups complete compopt compquote compset comptags comptry compvalues continue coproc
  declare dirs disable disown echotc echoti emulate enable end exit export fc fg float foreach functions getln getopts hash
  help history integer jobs let limit local log logout mapfile popd print printf private pushd pushln r read readarray readonly
  rehash return sched set setopt shift shopt source suspend test times ttyctl typeset ulimit umask unalias unfunction unhash
  unlimit unset unsetopt vared wait zcompile zformat zle zmodload zparseopts zregexparse zstyle`);

export const NO_OPS: ReadonlySet<string> = names("true false :");
export const FOLDER_CHANGERS: ReadonlySet<string> = names("cd chdir pushd popd");

/** Text, `%s` and the common escapes. zsh decodes others, such as `\u0025`, before it looks for conversions. */
function isPlainFormat(format: string | undefined): boolean {
  return format !== undefined && !/^-|[%\\]/.test(format.replace(/%[%s]|\\[abefnrtv\\'"0-7x]/g, "_"));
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
  if (name === "printf") return !isPlainFormat(words[1]?.value);
  if (name === "test") return !isPlainTest(words.slice(1));
  if (name === "[") return !isPlainTest(words.slice(1, words.at(-1)!.value === "]" ? -1 : undefined));
  return BUILTINS.has(name);
}

export const isBuiltin = (name: string): boolean => BUILTINS.has(name);
