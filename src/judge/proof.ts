// The proof of `allow`. It looks at no restriction, and nothing in it can answer anything but "proved" or why not.
import { quoted, shorten } from "../base/show.ts";
import type { Block, Command } from "../invocation/command.ts";
import { Glob } from "../pattern/glob.ts";
import { isOpenBuiltin, isTame, NO_OPS } from "../script/builtins.ts";
import { isKnownPath, type Path } from "../script/paths.ts";
import type { Step } from "../script/step.ts";
import { spelledOnWindows } from "../script/windows-paths.ts";
import { textOf } from "../script/word.ts";
import { allowRulesFor, trustedName } from "./allow-rules.ts";
import { coversWord } from "./closed-match.ts";
import { type Cover, coversOf } from "./command-rules.ts";
import { proveArguments, proveRedirections, spellsWord } from "./effects/allowances.ts";
import type { Deeds } from "./effects/deeds.ts";
import { type Gap, gapOfProblem } from "./gaps.ts";
import type { Context } from "./knowledge.ts";
import type { Cited } from "./rules.ts";

const MAX_TEXT = 2000;
const RUNNABLE = /\.(?:com|exe|bat|cmd|vb[se]|jse?|ws[fh]|msc)$/i;

export const textOfCommand = ({ words }: Pick<Command, "words">): string =>
  shorten((words.length > MAX_TEXT ? words.slice(0, MAX_TEXT) : words).map(textOf).filter(Boolean).join(" "), MAX_TEXT);

export interface Proof {
  /** What is left unproved. */
  readonly gaps: Gap[];
  /** The rules that cover a command, and then those that cover its effects. */
  readonly allowedBy: [Command | undefined, readonly Cited[]][];
}

/** Why a command may be allowed, apart from what it starts. */
type Ground =
  | { kind: "prefix"; rules: readonly Cited[] }
  | { kind: "pattern"; cover: Cover }
  | { kind: "no-op" | "transparent" | "open-builtin" | "none" };

export const emptyProof = (): Proof => ({ gaps: [], allowedBy: [] });

function append(proof: Proof, { gaps, allowedBy }: Proof): void {
  for (const gap of gaps) proof.gaps.push(gap);
  for (const entry of allowedBy) proof.allowedBy.push(entry);
}

/** As `uv run pytest ...` does for `pytest`. */
function namesStarted({ condition }: Cover, outer: Command, { words: [program] }: Command, { work }: Context): boolean {
  const isSpelled = ({ token, isProgram }: Cover["condition"]["operands"][number]): boolean =>
    isProgram &&
    token instanceof Glob &&
    token.isFinite &&
    !!program &&
    coversWord(token, program, { home: outer.home, work });
  return !!program && outer.words.includes(program) && condition.operands.some(isSpelled);
}

export class Prover {
  private readonly deeds: Deeds;
  private readonly context: Context;
  /** The list of folders that a step has for as long as nothing can have moved it. */
  private readonly unmoved: readonly Path[];
  /** Several patterns for one wrapper can ask for the same command. */
  private readonly known: Map<Command, Proof> | undefined;

  constructor(deeds: Deeds, unmoved: readonly Path[]) {
    this.deeds = deeds;
    this.context = deeds.context;
    this.unmoved = unmoved;
    this.known = this.context.knowledge.rulebook.allows ? new Map() : undefined;
  }

  /** A builtin that can set variables or run text needs a pattern without a wildcard, unless its words are tame. */
  private patternGrounds(command: Command, context: Context, isOpen: boolean): Ground[] {
    if (!context.knowledge.rulebook.allows) return [];
    const spellsAll = (cover: Cover): boolean =>
      command.words.slice(1).every((word) => spellsWord(word, cover, this.deeds));
    const needsSpelling = isOpen && !isTame(command.words, context.knowledge.harmlessEnv);
    return coversOf(command, context).map((cover) =>
      needsSpelling && !spellsAll(cover) ? { kind: "open-builtin" } : { kind: "pattern", cover },
    );
  }

  /** Never empty. */
  private groundsOf(command: Command): Ground[] {
    const { words, key = "", wrapper, step, dialect } = command;
    const isBash = dialect.shell === "bash";
    const [program] = words;
    if (program?.value === undefined) return [{ kind: "none" }];
    // After a `cd`, a symbolic link may have led elsewhere than the text says.
    const isPlaced = step.folders === this.unmoved;
    const context = isPlaced ? this.context : { ...this.context, place: {} };
    const prefixes = allowRulesFor(command, context);
    const mayBeCovered = prefixes.length > 0 || context.knowledge.rulebook.allows;
    const isOpen = mayBeCovered && isBash && isOpenBuiltin(key, words);
    const rules = isOpen ? allowRulesFor(command, context, ({ pattern }) => pattern.length === words.length) : prefixes;
    const grounds: Ground[] = rules.length > 0 ? [{ kind: "prefix", rules: rules.map((rule) => ({ rule })) }] : [];
    if (grounds.length > 0 && wrapper !== "utility") return grounds;
    const name = trustedName(program.value, dialect, context);
    if (name !== undefined && NO_OPS.has(name)) return [{ kind: "no-op" }];
    grounds.push(...this.patternGrounds(command, context, isOpen));
    if (isOpen && prefixes.length > 0) grounds.push({ kind: "open-builtin" });
    // Beyond the shells, a wrapper of Unix is missing on Windows, or is another program.
    const isItself = name === key && (isBash || command.program?.syntax.entry.traits?.includes("shell"));
    if (wrapper === "transparent" && isItself) grounds.push({ kind: "transparent" });
    return grounds.length > 0 ? grounds : [{ kind: "none" }];
  }

  private proveInside(command: Command, proof: Proof, cover?: Cover): void {
    if (command.problem) proof.gaps.push(gapOfProblem(command.problem, command.step, command));
    this.proveBlock(
      command.inside,
      proof,
      cover && ((inner) => (namesStarted(cover, command, inner, this.context) ? cover : undefined)),
    );
  }

  private proveOn(ground: Ground, command: Command, proof: Proof): void {
    const { step: span, wrapper, inside } = command;
    switch (ground.kind) {
      case "no-op":
        return;
      case "prefix":
        proof.allowedBy.push([command, ground.rules]);
        if (wrapper === "utility") this.proveInside(command, proof);
        return;
      case "pattern": {
        const { rule, pattern } = ground.cover;
        const rules: Cited[] = [{ rule, pattern }];
        proof.allowedBy.push([command, rules]);
        proveArguments(command, ground.cover, this.deeds, { gaps: proof.gaps, rules });
        const isElsewhere = command.program
          ?.invocation(this.context.work)
          .syntaxes.some(({ entry }) => entry.elsewhere);
        if (isElsewhere && inside.commands.length > 0) {
          const sentence = `${quoted(textOfCommand(command))} starts a command on another machine or in a container, where allow rules do not apply`;
          proof.gaps.push({ code: "wrapper", sentence, span, command });
        } else this.proveInside(command, proof, ground.cover);
        return;
      }
      case "transparent":
        if (inside.commands.length === 0) proof.gaps.push({ code: "no-rule", command, span });
        this.proveInside(command, proof);
        return;
      case "open-builtin":
        proof.gaps.push({ code: "builtin", command, span });
        return;
      case "none":
        proof.gaps.push({ code: "no-rule", command, span });
        if (wrapper === "utility") this.proveInside(command, proof);
    }
  }

  /** Any one ground is enough, so one more allow rule never takes a proof away. */
  private proofOn(grounds: readonly Ground[], command: Command): Proof {
    let best: Proof | undefined;
    for (const ground of grounds) {
      const proof = emptyProof();
      this.proveOn(ground, command, proof);
      if (!best || proof.gaps.length < best.gaps.length) best = proof;
      if (best.gaps.length === 0) break;
    }
    return best ?? { gaps: [{ code: "no-rule", command, span: command.step }], allowedBy: [] };
  }

  private proveCommand(command: Command, named: Cover | undefined, proof: Proof): void {
    const known = this.known?.get(command);
    const grounds = known ? [] : this.groundsOf(command);
    const [only, other] = grounds;
    if (only && !other && !this.known) {
      this.proveOn(only, command, proof);
      return;
    }
    const own = known ?? this.proofOn(grounds, command);
    this.known?.set(command, own);
    const isSettled = !named || own.gaps.length === 0 || isOpenBuiltin(command.key ?? "", command.words);
    append(proof, isSettled ? own : this.proofOn([{ kind: "pattern", cover: named }], command));
  }

  private proveRedirected(step: Step, command: Command | undefined, proof: Proof): void {
    const rules: Cited[] = [];
    proveRedirections(step, this.deeds, { gaps: proof.gaps, rules });
    if (rules.length > 0) proof.allowedBy.push([command, rules]);
  }

  /** cmd looks for a program in the working folder first. */
  private proveUnshadowed(command: Command, proof: Proof): void {
    const { key = "", step } = command;
    const { list } = this.context.place;
    if (!list || step.builtin !== undefined) return;
    const entries = step.folders.filter(isKnownPath).flatMap((folder) => list(spelledOnWindows(folder)));
    this.context.work.spend(8 * entries.length);
    const isIt = ({ name }: { name: string }): boolean =>
      RUNNABLE.test(name) && name.toLowerCase().replace(RUNNABLE, "") === key.replace(RUNNABLE, "");
    if (step.folders.every(isKnownPath) && !entries.some(isIt)) return;
    const sentence = `cmd may take ${quoted(key)} from the working folder`;
    proof.gaps.push({ code: "wrapper", sentence, span: step, command });
  }

  /** `coverOf` gives the wrapper's rule, where that names the command as well. */
  proveBlock(block: Block, proof: Proof, coverOf?: (command: Command) => Cover | undefined): void {
    for (const command of block.commands) this.proveCommand(command, coverOf?.(command), proof);
    for (const command of block.commands) if (command.dialect.shell === "cmd") this.proveUnshadowed(command, proof);
    for (const { problem, span } of block.problems) proof.gaps.push(gapOfProblem(problem, span));
    for (const command of block.commands)
      if (command.step.redirections.length > 0) this.proveRedirected(command.step, command, proof);
    for (const step of block.bareSteps) this.proveRedirected(step, undefined, proof);
  }
}
