// The operands that say more than their text: a git refspec can force, and a Kubernetes resource holds a type and a name.
import { isPathRole, type Operands, type Role, wordsIn } from "../catalog/schema.ts";
import type { Syntax } from "../catalog/syntax.ts";
import { knownWord, unknownWord, type Word } from "../script/word.ts";

export interface Operand {
  /** In its canonical form: `install` for npm's `i`. */
  readonly word: Word;
  /** Other texts that it stands for as well. */
  readonly also?: readonly string[] | undefined;
  /** Its other names, of which a pattern with braces or wildcards may fit one. */
  readonly names?: readonly string[] | undefined;
  /** `undefined` for a subcommand, and where the catalog does not say. */
  readonly role: Role | undefined;
  /** Its place among the operands means nothing. */
  readonly floats: boolean;
}

/** One way to read an operand, with the options that it amounts to. */
export interface OperandReading {
  readonly operands: readonly Operand[];
  readonly implies: readonly string[];
}

export const roleAt = ({ first, repeated }: Operands, position: number): Role | undefined =>
  first[position] ?? repeated;

/** `+a` forces, `:b` deletes, and `a:b` is about `b`. */
function readRefspec(word: Word, syntax: Syntax): OperandReading[] {
  const listed = (...names: string[]): string[] => names.filter((name) => syntax.option(name));
  const start = word.pieces[0] ?? "";
  const implies = [
    ...(start[0] === "+" ? listed("--force") : []),
    ...(/^\+?:./.test(`${start}${word.value ? "" : "?"}`) ? listed("--delete") : []),
  ];
  const bare = word.value?.replace(/^\+/, "").replace(/^:(?=.)/, "");
  const target = bare?.slice(bare.lastIndexOf(":") + 1);
  const also = target === undefined ? undefined : [target, target.replace(/^(?:refs\/)?heads\//, "")];
  // `refs/heads/*` is every branch.
  const many = also?.[1]?.includes("*") && unknownWord(word.spelled, also[1].split("*"));
  const operands = [
    {
      word: many || (bare === undefined ? word : knownWord(bare, word.text)),
      also,
      role: "refspec" as const,
      floats: true,
    },
  ];
  const mayForce =
    word.value === undefined && start === "" && word.holes?.[0] !== "digits" && word.holes?.[0] !== "star";
  return (mayForce ? [[], listed("--force"), listed("--delete")] : [implies]).map((each) => ({
    operands,
    implies: each,
  }));
}

const typesBySyntax = new WeakMap<Syntax, Map<string, string[]>>();

function typeOperand(text: string, syntax: Syntax): Operand {
  let types = typesBySyntax.get(syntax);
  if (!types) {
    const groups = wordsIn(syntax.inherited("resources")).map((group) => group.split(","));
    types = new Map(groups.flatMap((names) => names.map((name) => [name, names])));
    typesBySyntax.set(syntax, types);
  }
  const lower = text.toLowerCase();
  const names = types.get(lower) ?? types.get(lower.split(".", 1)[0] ?? "") ?? [lower];
  // A slash marks it as a type, since no name holds one.
  return { word: knownWord(`${names[0]}/`), names, role: "resource", floats: true };
}

function readResource(word: Word, position: number, syntax: Syntax): Operand[] {
  const operand = (each: Word): Operand => ({ word: each, role: "resource", floats: true });
  const [start = "", ...later] = word.pieces;
  const slash = start.indexOf("/");
  if (slash > 0) {
    const rest = start.slice(slash + 1);
    const name = later.length === 0 ? knownWord(rest) : { ...word, pieces: [rest, ...later], admits: undefined };
    return [typeOperand(start.slice(0, slash), syntax), operand(name)];
  }
  if (word.value !== undefined)
    return position > 0 ? [operand(word)] : start.split(",").map((type) => typeOperand(type, syntax));
  // After a type, it can only be a name.
  if (position > 0) return [{ ...operand({ ...word, admits: (value) => !value.endsWith("/") }) }];
  return [operand({ ...word, pieces: ["", "/"], admits: undefined }), operand(word)];
}

export function readOperand(word: Word, role: Role | undefined, position: number, syntax: Syntax): OperandReading[] {
  if (role === "refspec") return readRefspec(word, syntax);
  const operands =
    role === "resource" ? readResource(word, position, syntax) : [{ word, role, floats: isPathRole(role) }];
  return [{ operands, implies: [] }];
}
