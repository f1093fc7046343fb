// The words that, added to an allowed beginning, make it run a command or code of the caller's choosing.
//
// The catalog's roles suggest the words, and the deep reading confirms them. After `fd`, the option `-x` takes a command,
// so `fd -x COMMAND` is read, and it does start `COMMAND`. Most programs also have an option for a helper, such as
// `git fetch --upload-pack`. It counts only if the rule ends in it, or allows the bare program and that has no subcommands.

import { Work } from "../../base/limits.ts";
import { remembered } from "../../base/remembered.ts";
import { isCommandRole, isLanguage, isScriptRole, type Role, readOperands } from "../../catalog/schema.ts";
import { type Syntax, UNKNOWN_PROGRAM } from "../../catalog/syntax.ts";
import { assess } from "../../judge/assess.ts";
import { type Knowledge, knowledgeOf } from "../../judge/knowledge.ts";
import { adoptRuleSet } from "../../runtime/policy.ts";
import { programKey } from "../../runtime/table/table.ts";
import type { Argv, Policy, RuleSet } from "../../runtime/types.ts";

export const COMMAND = "COMMAND";
export const CODE = "CODE";
const FILLER = "x";
const MOST_TRIED = 12;

const IN_SMALL_LANGUAGE: Partial<Record<Role, string>> = { awk: `BEGIN{system("${COMMAND}")}`, sed: `1e ${COMMAND}` };

/** A word in this role that runs something. */
const runnerIn = (role: Role | undefined): string | undefined =>
  isLanguage(role) ? CODE : isCommandRole(role) || isScriptRole(role) ? COMMAND : role && IN_SMALL_LANGUAGE[role];

function operandsThatRun(operands: string | undefined): Argv[] {
  const { first, repeated } = readOperands(operands);
  const roles = [...first, repeated];
  // `other-code` is as often a query, which can do little.
  const at = roles.findIndex((role) => role !== "other-code" && runnerIn(role));
  const word = runnerIn(roles[at]);
  // The allowed words may hold some of the operands before it.
  return word === undefined
    ? []
    : Array.from({ length: at + 1 }, (_, given) => [...Array(at - given).fill(FILLER), word]);
}

/** The endings to try: after any words, after the bare program, and where a subcommand can stand. */
interface Suggestions {
  readonly always: readonly Argv[];
  readonly ifBare: readonly Argv[];
  readonly below: readonly Argv[];
}

const AFTER_FIND: readonly Argv[] = [
  [".", "-exec", COMMAND, ";"],
  ["-exec", COMMAND, ";"],
  [COMMAND, ";"],
];

function optionsThatRun(syntax: Syntax, counts: (role: Role | undefined) => boolean): Argv[] {
  return syntax.optionNames().flatMap((name) => {
    const spec = syntax.option(name);
    return spec?.names[0] === name && counts(spec.roles[0]) ? [[name, COMMAND]] : [];
  });
}

function subcommandsThatRun(syntax: Syntax): Argv[] {
  const all = Object.entries(syntax.entry.commands ?? {}).flatMap(([name, { operands, same_as }]) => {
    const target = same_as?.split(" ").slice(syntax.path.length) ?? [];
    const real = target.reduce<Syntax | undefined>((at, word) => at?.subcommand(word), same_as ? syntax : undefined);
    const [words] = operandsThatRun(operands ?? real?.entry.operands);
    return words ? [[name, ...words]] : [];
  });
  // The best known make the clearest example.
  const isCommon = ([name]: Argv): number => Number(name === "run" || name === "exec");
  return all.sort((left, right) => isCommon(right) - isCommon(left));
}

const suggestedBy = remembered((syntax: Syntax): Suggestions => {
  const { operands, reader, commands } = syntax.entry;
  return {
    always: [
      ...(reader === "find" ? AFTER_FIND : []),
      ...operandsThatRun(operands),
      ...optionsThatRun(syntax, isCommandRole),
    ],
    ifBare: commands ? [] : optionsThatRun(syntax, isScriptRole),
    below: subcommandsThatRun(syntax),
  };
});

export class Openings {
  private readonly knowledge: Knowledge;
  /** It has the settings alone, since rules would only slow the reading. */
  private readonly reader: Policy;
  private readonly known = new Map<string, Argv[]>();

  constructor(policy: Policy, { platform, settings }: RuleSet) {
    this.knowledge = knowledgeOf(policy);
    this.reader = adoptRuleSet({
      platform,
      prefixRules: [],
      networkRules: [],
      hostExecutables: [],
      ...(settings && { settings }),
    });
  }

  private syntaxOf(program: string): Syntax {
    return this.knowledge.catalog.program(programKey(program)).syntax;
  }

  /** Whether the deep reading finds that the command starts `COMMAND`, or runs `CODE`. */
  runsAnything(argv: Argv): boolean {
    return assess(this.reader, argv).commands.some(
      ({ words, command }) =>
        words[0]?.value === COMMAND ||
        command?.program?.invocation(new Work()).uses.some(({ role, word }) => isLanguage(role) && word.value === CODE),
    );
  }

  /** The endings with which these words run anything. */
  after([program = "", ...args]: Argv): readonly Argv[] {
    let syntax = this.syntaxOf(program);
    if (syntax === UNKNOWN_PROGRAM) return [];
    // Words that the catalog does not know are all alike, so that many rules need one reading.
    const shape = [program];
    let isAtSubcommand = true;
    for (const word of args) {
      const wraps = syntax.operands.first.some(isCommandRole);
      const inner: Syntax | undefined = syntax.subcommand(word) ?? (wraps ? this.syntaxOf(word) : undefined);
      const isKnown: boolean = inner !== undefined && inner !== UNKNOWN_PROGRAM;
      if (inner && isKnown) syntax = inner;
      isAtSubcommand = isKnown || (isAtSubcommand && word[0] === "-");
      shape.push(isKnown || word[0] === "-" ? word : FILLER);
    }
    const { always, ifBare, below } = suggestedBy(syntax);
    const value = runnerIn(syntax.option(args.at(-1) ?? "")?.roles[0]);
    const tried = [
      ...(value ? [[value]] : []),
      ...always,
      ...(args.length === 0 ? ifBare : []),
      ...(isAtSubcommand ? below : []),
    ];
    if (tried.length === 0) return [];
    const id = shape.join("\0");
    let endings = this.known.get(id);
    if (!endings) {
      endings = tried.slice(0, MOST_TRIED).filter((words) => this.runsAnything([...shape, ...words]));
      this.known.set(id, endings);
    }
    return endings;
  }
}
