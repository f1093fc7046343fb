// Collects every command that a script can start, through substitutions and wrappers. It knows no rule.
import type { Command as CommandNode, SyntaxNode } from "unbash";
import { checkDepth, type Work } from "../base/limits.ts";
import { quoted } from "../base/show.ts";
import { readPlainScript } from "../runtime/segments/plain-script.ts";
import type { Argv } from "../runtime/types.ts";
import { MAX_BRACE_WORDS } from "../script/bash/braces.ts";
import { inputOf, NO_INPUT, wordsOf } from "../script/bash/command-words.ts";
import { asDashReads, problemInDash } from "../script/bash/dash.ts";
import { EMPTY_CHOICE, type Surroundings } from "../script/bash/expand.ts";
import { evaluatesText, isPlainDelimiter, latentTextOf, problemOf, UNKNOWN_SYNTAX } from "../script/bash/harmless.ts";
import { walkScript } from "../script/bash/walk.ts";
import { FOLDER_CHANGERS, isOpenBuiltin } from "../script/builtins.ts";
import { anyWords, knownWords, textOf, type Word } from "../script/word.ts";
import { doubtAbout, type Start, type Unwrapped } from "../shell/started.ts";
import { unwrap } from "../shell/unwrap.ts";
import type { Input } from "../shell/unwrap-shell.ts";
import type { Knowledge } from "./knowledge.ts";
import { keyOf, mayHaveKey } from "./program.ts";
import { type Block, type Command, emptyBlock, type Reading } from "./reading.ts";

interface Place {
  readonly block: Block;
  /** Of syntax and wrappers together. */
  readonly nesting: number;
  readonly depth: number;
  readonly doubt: string | undefined;
  /** The text may not be a script at all, so a syntax error in it means nothing. */
  readonly isGuess: boolean;
  /** The shell is `sh`, which `eval` and `trap` inherit. */
  readonly isSh: boolean;
}

const COMMAND_COST = 80;
const WORD_COST = 12;
const NONE: readonly never[] = [];
/** What Codex's plain reading and bash read alike: printable ASCII with no `\`, `$` or backtick, and no keyword. */
const PLAIN_TEXT = /^[\t\n -#%-[\]-_a-~]*$/;
const PLAIN_PROGRAM = /^(?!(?:then|else|elif|fi|do|done|esac|in|time|coproc)$)[\w./:+-]+$/;

export class Reader implements Reading, Surroundings {
  readonly top = emptyBlock();
  readonly commands: Command[] = [];
  fault: string | undefined;
  movesFolder = false;
  mayChangeHome = false;
  readonly work: Work;
  readonly home: string | undefined;
  private readonly knowledge: Knowledge;
  private mayBeFed = false;
  private evaluatesText = false;
  private readonly latent: SyntaxNode[] = [];

  constructor(knowledge: Knowledge, work: Work, home: string | undefined) {
    this.knowledge = knowledge;
    this.work = work;
    this.home = home;
  }

  /** Throws `PastLimit`. */
  read(start: Start | readonly Argv[]): void {
    const place: Place = { block: this.top, nesting: 0, depth: 0, doubt: undefined, isGuess: false, isSh: false };
    if ("length" in start) this.addLiteralCommands(start, place);
    else this.follow(start, place, NO_INPUT);
    if (!this.evaluatesText) return;
    // The loop also meets the texts that it finds on the way.
    for (const node of this.latent) {
      const text = latentTextOf(node) ?? "";
      this.work.spend(4 + text.length / 16);
      // A heredoc does not expand `<(`, so it is respelled as the substitution that starts the same commands.
      const heredoc = `<<rulesc-end\n${text.replace(/[<>]\(/g, "$$(")}`;
      if (/\$(?:\\\n)*\(|`/.test(heredoc))
        this.guess(heredoc, place, `the script can evaluate the text ${quoted(text)}`);
    }
    this.latent.length = 0;
  }

  private guess(script: string, place: Place, why: string): void {
    const doubt = place.doubt ?? why;
    this.readScript(script, { ...place, block: emptyBlock(), nesting: place.nesting + 1, doubt, isGuess: true });
  }

  private follow(start: Start, outer: Place, input: Input): void {
    const place = start.doubt && !outer.doubt ? { ...outer, doubt: start.doubt } : outer;
    if ("words" in start) {
      this.addCommand(start.words, place, () => input);
      return;
    }
    const inShell = { ...place, isSh: start.isSh ?? place.isSh };
    this.readScript(start.script, inShell);
    const forDash = inShell.isSh ? asDashReads(start.script) : start.script;
    if (forDash !== start.script) this.guess(forDash, inShell, "sh may be dash, which reads the script in another way");
  }

  private readScript(script: string, place: Place): void {
    checkDepth(place.nesting);
    this.work.spend(COMMAND_COST + (place.nesting === 0 ? 0 : 4 * script.length));
    if (script.includes("\0")) this.fault ??= "the script holds a NUL character";
    const text = script.replaceAll("\0", "");
    this.mayBeFed ||= /[<|]/.test(text);
    this.mayChangeHome ||= /(?<![\w$]|\$\{)HOME\b/.test(text);
    this.evaluatesText ||= /\b(?:PS[0-4]|BASH_ENV|ENV)\+?=/.test(text);
    const plain = PLAIN_TEXT.test(text) ? readPlainScript(text) : undefined;
    if (plain?.every(([program]) => PLAIN_PROGRAM.test(program!))) this.addLiteralCommands(plain, place);
    else this.parseScript(text, place);
  }

  private addLiteralCommands(commands: readonly Argv[], place: Place): void {
    const seen = new Set<string>();
    for (const argv of commands) {
      if (seen.size < seen.add(argv.join("\0")).size) this.addCommand(knownWords(argv), place, () => NO_INPUT);
    }
  }

  private parseScript(script: string, place: Place): void {
    const piped = new Set<SyntaxNode>();
    const timed = new Set<SyntaxNode | undefined>();
    const seen = new Set<string>();
    const error = walkScript(script, place.nesting, this.work, (node, nesting, source) => {
      if (node.type === "Command") {
        // A heredoc's body lies outside the command's own text.
        const key = `${nesting} ${piped.has(node)} ${timed.has(node)} ${source.slice(node.pos, node.end)}`;
        this.work.spend(key.length / 16);
        if (seen.size === seen.add(key).size && !key.includes("<<")) return "skip";
      }
      const problem = problemOf(node, this.knowledge) ?? (place.isSh ? problemInDash(node) : undefined);
      // The parts of a construct that has been named already need no sentence of their own.
      if (problem && (problem !== UNKNOWN_SYNTAX || place.block.problems.length === 0))
        place.block.problems.push(problem);
      this.evaluatesText ||= evaluatesText(node);
      if (node.end - node.pos > 2) this.latent.push(node);
      if (node.type === "HereDocDelimiter" && !isPlainDelimiter(node.text))
        this.fault ??= `shells may differ on where the heredoc ${quoted(node.text)} ends; use a plain word, such as EOF`;
      if (node.type === "Pipeline") {
        for (const command of node.commands.slice(1)) piped.add(command);
        if (node.prefixes.some((prefix) => prefix.type === "Time")) timed.add(node.commands[0]);
      } else if (node.type === "Command") {
        const words = this.wordsOf(node, place);
        if (timed.has(node) && words.length > 0) words.unshift(...knownWords(["time"]));
        const input = (): Input => inputOf(node, piped.has(node), this);
        this.addCommand(
          words.filter((word) => word !== EMPTY_CHOICE),
          { ...place, nesting },
          input,
        );
        const doubt = "zsh keeps an empty choice in braces, which bash drops";
        if (words.includes(EMPTY_CHOICE)) this.addCommand(words, { ...place, nesting, doubt }, input);
      }
      return undefined;
    });
    if (error !== undefined && !place.isGuess) this.fault ??= `bash would not parse the script: ${quoted(error)}`;
  }

  private wordsOf(node: CommandNode, place: Place): Word[] {
    return wordsOf(node, this, (failure, text) => {
      if (failure === "too-many")
        this.fault ??= `the script is past the limit of ${MAX_BRACE_WORDS} words from one word's braces`;
      this.evaluatesText = true;
      place.block.problems.push(`shells differ on the braces of ${quoted(text)}`);
    });
  }

  private addCommand(words: readonly Word[], place: Place, inputOfCommand: () => Input): void {
    if (words.length === 0) return;
    checkDepth(place.nesting);
    this.work.spend(COMMAND_COST + WORD_COST * words.length);
    const command: Command = { words, depth: place.depth, doubt: place.doubt, findings: NONE, allowedBy: NONE };
    this.commands.push(command);
    place.block.commands.push(command);
    const name = keyOf(words[0]!);
    if (name === undefined) {
      this.addUnknownProgram(words[0]!, place);
      return;
    }
    this.movesFolder ||= FOLDER_CHANGERS.has(name);
    this.evaluatesText ||= isOpenBuiltin(name, words);
    if (name === "alias") this.guessAliases(words, place);
    for (const entry of this.knowledge.wrappersNamed(name)) {
      const input = inputOfCommand();
      const unwrapped = unwrap(
        { name, entry, words, input, mayBeFed: this.mayBeFed },
        this.knowledge.syntaxes,
        this.work,
      );
      if (!unwrapped) continue;
      // As in `bash run.sh ls`, with `bash run.sh` declared: the shell's being transparent says nothing of the script.
      if (command.wrapper) command.wrapper.problem ??= `${quoted(name)} runs a wrapper that rulesc.toml names`;
      const { inside } = (command.wrapper ??= {
        entry,
        inside: emptyBlock(),
        problem: this.problemOfWrapper(unwrapped),
      });
      this.movesFolder ||= unwrapped.movesFolder === true;
      const within = { ...place, block: inside, nesting: place.nesting + 1, depth: place.depth + 1 };
      for (const start of unwrapped.starts) this.follow(start, within, entry.special === "xargs" ? NO_INPUT : input);
    }
  }

  /** It may be a wrapper, and so start anything. */
  private addUnknownProgram(program: Word, place: Place): void {
    this.evaluatesText = true;
    this.work.spend(this.knowledge.wrapperNames().length * (COMMAND_COST + program.spelled.length));
    if (program.count === "any" || !this.knowledge.wrapperNames().some((name) => mayHaveKey(program, name))) return;
    const within = { ...place, block: emptyBlock(), depth: place.depth + 1, doubt: doubtAbout(program) };
    this.addCommand([anyWords(`<what ${textOf(program)} starts>`)], within, () => NO_INPUT);
  }

  private guessAliases(words: readonly Word[], place: Place): void {
    const doubt = place.doubt ?? "the script defines an alias";
    for (const word of words.slice(1)) {
      if (word.value === undefined) {
        const within = { ...place, block: emptyBlock(), doubt };
        this.addCommand([anyWords(`<what ${textOf(word)} stands for>`)], within, () => NO_INPUT);
      } else {
        const text = /=(.+)/s.exec(word.pieces[0]!)?.[1];
        if (text !== undefined) this.guess(`${text} $@`, place, doubt);
      }
    }
  }

  private problemOfWrapper({ problem, variables = [] }: Unwrapped): string | undefined {
    const harmful = variables.find(({ value }) => !this.knowledge.harmlessEnv.has(value?.split("=", 1)[0] ?? ""));
    return problem ?? (harmful && `the script sets ${quoted(harmful.spelled.split("=", 1)[0]!)}`);
  }
}
