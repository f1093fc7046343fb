// The tree that grammar/starlark.peggy builds. `at` is the offset in the source where a node starts.

export type Constant = string | bigint | number | Uint8Array | symbol;

/** `...`, the only symbol among values. It has a use only in `tuple[T, ...]`. */
export const ELLIPSIS: unique symbol = Symbol("...");

export interface Name {
  kind: "name";
  at: number;
  name: string;
  /** Set by the resolver: how many frames out the variable lives (-1 for a global of the host), and where. */
  hops: number;
  slot: number;
}

export interface Argument {
  at: number;
  stars: 0 | 1 | 2;
  name: string | null;
  value: Expression;
}

export interface Call {
  kind: "call";
  at: number;
  end: number;
  object: Expression;
  readonly arguments: Argument[];
  /** The source, if the call is one that plain-calls.ts reads. To ask for its `arguments` is then slow. */
  plainIn?: string;
}

export interface Entry {
  kind: "entry";
  at: number;
  key: Expression;
  value: Expression;
}

/** A `for` clause, or without a target an `if` clause. */
export interface Clause {
  at: number;
  target: Expression | null;
  value: Expression;
}

export interface Comprehension {
  kind: "comprehension";
  at: number;
  element: Expression | Entry;
  clauses: Clause[];
}

/** Binary operations applied from left to right; flat, so that a long sum needs no deep recursion. */
export interface Chain {
  kind: "chain";
  at: number;
  first: Expression;
  links: { operator: string; operand: Expression }[];
}

export type Expression =
  | Name
  | Call
  | Comprehension
  | Chain
  | { kind: "literal"; at: number; value: Constant }
  | { kind: "list" | "tuple"; at: number; items: Expression[] }
  | { kind: "dict"; at: number; entries: Entry[] }
  | { kind: "format"; at: number; parts: { value: Expression; repr: boolean }[] }
  | { kind: "unary"; at: number; operator: string; operand: Expression }
  | { kind: "conditional"; at: number; condition: Expression; value: Expression; otherwise: Expression }
  | { kind: "lambda"; at: number; definition: Definition }
  | { kind: "attribute"; at: number; object: Expression; name: string }
  | { kind: "index"; at: number; object: Expression; index: Expression; second: Expression | null }
  | { kind: "slice"; at: number; object: Expression; bounds: (Expression | null)[] };

export interface Parameter {
  at: number;
  stars: 0 | 1 | 2;
  /** Null for a bare `*`. */
  name: Name | null;
  type: Expression | null;
  fallback: Expression | null;
}

export interface Definition {
  name: string;
  parameters: Parameter[];
  result: Expression | null;
  body: Statement[];
  /** Set by the resolver. */
  slotCount: number;
}

export interface Assignment {
  kind: "assign";
  at: number;
  target: Expression;
  type: Expression | null;
  /** `+` for `+=`, and so on; empty for `=`. */
  operator: string;
  value: Expression;
}

export type Statement =
  | Assignment
  | { kind: "expression"; at: number; end: number; value: Expression }
  | { kind: "def"; at: number; target: Name; definition: Definition }
  | { kind: "if"; at: number; branches: { condition: Expression; body: Statement[] }[]; otherwise: Statement[] }
  | { kind: "for"; at: number; target: Expression; iterable: Expression; body: Statement[] }
  | { kind: "return"; at: number; value: Expression | null }
  | { kind: "break" | "continue" | "pass" | "load"; at: number };
