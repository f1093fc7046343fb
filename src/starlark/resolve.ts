// Gives every name its place before anything runs, so that a name bound nowhere fails even in dead code.
//
// A file or function owns a frame, with a slot for each name assigned anywhere in it. A comprehension's variables get
// further slots in that frame. Any other name must be one of the host's globals.
import { StarlarkError, syntaxError } from "./errors.ts";
import { didYouMean } from "./spelling.ts";
import { type Definition, ELLIPSIS, type Expression, type Name, type Statement } from "./syntax.ts";

interface Scope {
  readonly slots: Map<string, number>;
  readonly frame: { slotCount: number };
  readonly parent: Scope | undefined;
}

const FOREIGN_NAMES = new Map([
  ["null", "did you mean `None`?"],
  ["print", "rule files cannot print; `fail(value)` shows a value"],
  ...["allow", "prompt", "forbidden"].map((name) => [name, `a decision is a string: "${name}"`] as const),
]);

/** Returns the size of the file's frame. A global's slot is its position in `globals`. */
export function resolve(file: Statement[], globals: readonly string[]): number {
  checkPlacement(file, { function: false, loop: false });
  const globalSlots = new Map(globals.map((name, slot) => [name, slot]));

  function use(node: Name, scope: Scope): void {
    let hops = 0;
    for (let outer: Scope | undefined = scope; outer; outer = outer.parent) {
      const slot = outer.slots.get(node.name);
      if (slot !== undefined) {
        node.hops = hops;
        node.slot = slot;
        return;
      }
      if (outer.parent?.frame !== outer.frame) hops++;
    }
    node.slot = globalSlots.get(node.name) ?? -1;
    if (node.slot >= 0) return;
    let known = [...globals];
    for (let outer: Scope | undefined = scope; outer; outer = outer.parent) known = [...known, ...outer.slots.keys()];
    const help = FOREIGN_NAMES.get(node.name) ?? didYouMean(node.name, known);
    throw new StarlarkError("unknown-name", `\`${node.name}\` is not defined`, { at: node.at, help });
  }

  function define(definition: Definition, scope: Scope): void {
    const inner: Scope = { slots: new Map(), frame: definition, parent: scope };
    for (const { name, type, fallback } of definition.parameters) {
      visitType(type, scope);
      visit(fallback, scope);
      if (name) declare(name, inner);
    }
    visitType(definition.result, scope);
    declareAssigned(definition.body, inner);
    visitBlock(definition.body, inner);
  }

  function visit(node: Expression | null, scope: Scope): void {
    if (node === null || node.kind === "literal") return;
    if (node.kind === "name") use(node, scope);
    else if (node.kind === "lambda") define(node.definition, scope);
    else if (node.kind === "call") {
      visit(node.object, scope);
      if (node.plainIn === undefined) for (const argument of node.arguments) visit(argument.value, scope);
    } else if (node.kind !== "comprehension") for (const child of childrenOf(node)) visit(child, scope);
    else {
      const inner: Scope = { slots: new Map(), frame: scope.frame, parent: scope };
      for (const { target } of node.clauses) if (target) declare(target, inner);
      node.clauses.forEach(({ target, value }, index) => {
        visit(value, index === 0 ? scope : inner);
        visit(target, inner);
      });
      const { element } = node;
      for (const part of element.kind === "entry" ? [element.key, element.value] : [element]) visit(part, inner);
    }
  }

  function visitType(node: Expression | null, scope: Scope): void {
    if (node === null || (node.kind === "literal" && node.value === ELLIPSIS)) return;
    if (node.kind === "name") {
      use(node, scope);
      for (let inner = scope; inner.parent; inner = inner.parent) {
        if (inner.slots.has(node.name))
          throw syntaxError(node.at, `a type cannot use the local variable \`${node.name}\``);
      }
    } else if (
      node.kind === "index"
        ? node.object.kind === "name"
        : node.kind === "chain" && node.links.every((link) => link.operator === "|")
    ) {
      for (const child of childrenOf(node)) visitType(child, scope);
    } else
      throw syntaxError(
        node.at,
        "this is not a type",
        "write a type without quotes, such as `str`, `list[str]` or `str | None`",
      );
  }

  function visitBlock(block: Statement[], scope: Scope): void {
    for (const statement of block) {
      if ("target" in statement) visit(statement.target, scope);
      if ("type" in statement) visitType(statement.type, scope);
      if ("value" in statement) visit(statement.value, scope);
      else if (statement.kind === "def") define(statement.definition, scope);
      else if (statement.kind === "for") {
        visit(statement.iterable, scope);
        visitBlock(statement.body, scope);
      } else if (statement.kind === "if") {
        for (const { condition, body } of statement.branches) {
          visit(condition, scope);
          visitBlock(body, scope);
        }
        visitBlock(statement.otherwise, scope);
      }
    }
  }

  const top: Scope = { slots: new Map(), frame: { slotCount: 0 }, parent: undefined };
  declareAssigned(file, top);
  visitBlock(file, top);
  return top.frame.slotCount;
}

function childrenOf(node: Expression): (Expression | null)[] {
  switch (node.kind) {
    case "list":
    case "tuple":
      return node.items;
    case "dict":
      return node.entries.flatMap((entry) => [entry.key, entry.value]);
    case "format":
      return node.parts.map((part) => part.value);
    case "chain":
      return [node.first, ...node.links.map((link) => link.operand)];
    case "unary":
      return [node.operand];
    case "conditional":
      return [node.condition, node.value, node.otherwise];
    case "attribute":
      return [node.object];
    case "index":
      return [node.object, node.index, node.second];
    case "slice":
      return [node.object, ...node.bounds];
    default:
      return [];
  }
}

function blocksOf(statement: Statement): Statement[][] {
  if (statement.kind === "for") return [statement.body];
  return statement.kind === "if" ? [...statement.branches.map((branch) => branch.body), statement.otherwise] : [];
}

function declare(target: Expression, scope: Scope): void {
  if (target.kind === "list" || target.kind === "tuple") for (const item of target.items) declare(item, scope);
  if (target.kind !== "name") return;
  if (!scope.slots.has(target.name)) scope.slots.set(target.name, scope.frame.slotCount++);
  target.slot = scope.slots.get(target.name)!;
}

function declareAssigned(block: Statement[], scope: Scope): void {
  for (const statement of block) {
    if (statement.kind === "expression") continue;
    if ("target" in statement) declare(statement.target, scope);
    for (const inner of blocksOf(statement)) declareAssigned(inner, scope);
  }
}

function checkPlacement(block: Statement[], inside: { function: boolean; loop: boolean }): void {
  for (const statement of block) {
    const { kind, at } = statement;
    if (kind === "expression") continue;
    if ((kind === "break" || kind === "continue") && !inside.loop)
      throw syntaxError(at, `\`${kind}\` is outside a loop`);
    if (kind === "return" && !inside.function) throw syntaxError(at, "`return` is outside a function");
    if (kind === "load")
      throw syntaxError(
        at,
        "`load` is not available",
        "each file stands alone; give the compiler several files instead",
      );
    if (kind === "def") checkPlacement(statement.definition.body, { function: true, loop: false });
    for (const inner of blocksOf(statement)) checkPlacement(inner, { ...inside, loop: inside.loop || kind === "for" });
  }
}
