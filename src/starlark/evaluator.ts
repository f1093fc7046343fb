// Walks a resolved tree. An error without a position takes that of the innermost node it passes through.
import { type Annotation, annotationOf, Constructor, checkAnnotation, parameterize } from "./annotations.ts";
import { Budget, MAX_CALL_DEPTH, pastLimit } from "./budget.ts";
import { createDict, dictGet, dictSet } from "./compare.ts";
import { asStarlarkError, excerpt, fail, type StarlarkError } from "./errors.ts";
import { getAttribute } from "./methods.ts";
import { applyAugmented, applyBinary, applyUnary } from "./operators.ts";
import { readPlainArguments } from "./plain-calls.ts";
import { joinText, repr, str } from "./repr.ts";
import { asString, bind, signatureOf, wrongType } from "./signature.ts";
import { getItem, getSlice, setItem } from "./subscripts.ts";
import type {
  Assignment,
  Call,
  Chain,
  Comprehension,
  Definition,
  Entry,
  Expression,
  Name,
  Parameter,
  Statement,
} from "./syntax.ts";
import {
  type Arguments,
  Callable,
  Dict,
  isTruthy,
  itemsOf,
  iterate,
  List,
  sizeOf,
  type Thread,
  Tuple,
  typeOf,
  type Value,
} from "./values.ts";

interface Frame {
  readonly slots: (Value | undefined)[];
  readonly parent: Frame | undefined;
  readonly resultType?: Annotation | undefined;
  result?: Value;
}

type Jump = "break" | "continue" | "return" | undefined;

function located(error: unknown, at: number): StarlarkError {
  const fault = asStarlarkError(error);
  fault.at ??= at;
  return fault;
}

function parameterText({ stars, name, fallback }: Parameter): string {
  return "*".repeat(stars) + (name?.name ?? "") + (fallback ? "?" : "");
}

export class Evaluator implements Thread {
  readonly budget = new Budget();
  site!: Call;
  private depth = 0;
  private readonly globals: readonly Value[];

  constructor(globals: readonly Value[]) {
    this.globals = globals;
  }

  run(file: Statement[], slotCount: number): void {
    this.executeBlock(file, { slots: new Array(slotCount), parent: undefined });
  }

  call(callee: Value, args: Arguments): Value {
    if (!(callee instanceof Callable)) return fail(`a value of type ${typeOf(callee)} cannot be called`);
    if (++this.depth > MAX_CALL_DEPTH) throw pastLimit(`${MAX_CALL_DEPTH} nested calls`);
    this.budget.step(4 + args.positional.length + args.named.length);
    const result = callee.invoke(args, this);
    this.depth--;
    return result;
  }

  private executeBlock(block: Statement[], frame: Frame): Jump {
    for (const statement of block) {
      try {
        this.budget.step(1);
        const jump = this.execute(statement, frame);
        if (jump) return jump;
      } catch (error) {
        throw located(error, statement.at);
      }
    }
    return undefined;
  }

  private execute(statement: Statement, frame: Frame): Jump {
    switch (statement.kind) {
      case "expression":
        this.evaluate(statement.value, frame);
        return undefined;
      case "assign":
        this.executeAssignment(statement, frame);
        return undefined;
      case "def":
        frame.slots[statement.target.slot] = this.define(statement.definition, frame);
        return undefined;
      case "if": {
        const taken = statement.branches.find((branch) => isTruthy(this.evaluate(branch.condition, frame)));
        return this.executeBlock(taken?.body ?? statement.otherwise, frame);
      }
      case "for": {
        let jump: Jump;
        iterate(this.evaluate(statement.iterable, frame), this.budget, (item) => {
          this.assign(statement.target, item, frame);
          jump = this.executeBlock(statement.body, frame);
          return jump === "break" || jump === "return";
        });
        return jump === "return" ? jump : undefined;
      }
      case "return":
        frame.result = statement.value && this.evaluate(statement.value, frame);
        checkAnnotation(frame.resultType, frame.result, "the result", this.budget);
        return "return";
      case "load":
      case "pass":
        return undefined;
      default:
        return statement.kind;
    }
  }

  private executeAssignment({ target, type, operator, value }: Assignment, frame: Frame): void {
    const { budget } = this;
    if (operator === "") {
      const result = this.evaluate(value, frame);
      checkAnnotation(this.annotation(type, frame), result, "the variable", budget);
      this.assign(target, result, frame);
    } else if (target.kind === "index") {
      const [object, index] = [this.evaluate(target.object, frame), this.evaluate(target.index, frame)];
      setItem(
        object,
        index,
        applyAugmented(operator, getItem(object, index, budget), this.evaluate(value, frame), budget),
        budget,
      );
    } else {
      this.assign(
        target,
        applyAugmented(operator, this.evaluate(target, frame), this.evaluate(value, frame), budget),
        frame,
      );
    }
  }

  private assign(target: Expression, value: Value, frame: Frame): void {
    if (target.kind === "name") frame.slots[target.slot] = value;
    else if (target.kind === "index")
      setItem(this.evaluate(target.object, frame), this.evaluate(target.index, frame), value, this.budget);
    else if (target.kind === "list" || target.kind === "tuple") {
      const size = sizeOf(value) ?? fail(`a value of type ${typeOf(value)} cannot be unpacked`);
      if (size !== target.items.length) fail(`${size} values cannot be unpacked into ${target.items.length} targets`);
      for (const [index, item] of itemsOf(value, this.budget).entries()) this.assign(target.items[index]!, item, frame);
    } else fail("an attribute cannot be assigned");
  }

  private annotation(node: Expression | null, frame: Frame): Annotation | undefined {
    return node ? annotationOf(this.evaluate(node, frame)) : undefined;
  }

  private define(definition: Definition, parent: Frame): Callable {
    const { budget } = this;
    budget.step(32 + 8 * definition.parameters.length);
    budget.allocate(1024 + 256 * definition.parameters.length);
    const signature = signatureOf(definition.name, definition.parameters.map(parameterText).join(" "));
    const parameters = definition.parameters.flatMap(({ stars, name, type, fallback }) => {
      if (!name) return [];
      const what = `the parameter \`${name.name}\``;
      const annotation = this.annotation(type, parent);
      const preset = fallback && this.evaluate(fallback, parent);
      if (fallback) checkAnnotation(annotation, preset, what, budget);
      return [{ stars, slot: name.slot, what, annotation, preset }];
    });
    const resultType = this.annotation(definition.result, parent);
    return new Callable(definition.name, (args) => {
      budget.step(parameters.length);
      budget.allocate(8 * definition.slotCount);
      const [bound, spare] = bind(signature, args);
      const frame: Frame = { slots: new Array(definition.slotCount), parent, resultType, result: null };
      let next = 0;
      for (const { stars, slot, what, annotation, preset } of parameters) {
        if (stars === 1) budget.allocateItems(spare.positional.length);
        const given =
          stars === 0 ? bound[next++] : stars === 1 ? new Tuple(spare.positional) : createDict(spare.named, budget);
        frame.slots[slot] = given === undefined ? preset : given;
        checkAnnotation(annotation, frame.slots[slot]!, what, budget);
      }
      if (!this.executeBlock(definition.body, frame)) checkAnnotation(resultType, null, "the result", budget);
      return frame.result!;
    });
  }

  private evaluate(node: Expression, frame: Frame): Value {
    try {
      this.budget.step(1);
      return node.kind === "literal" ? node.value : this.compute(node, frame);
    } catch (error) {
      throw located(error, node.at);
    }
  }

  private compute(node: Exclude<Expression, { kind: "literal" }>, frame: Frame): Value {
    const { budget } = this;
    switch (node.kind) {
      case "name":
        return this.read(node, frame);
      case "call":
        return this.evaluateCall(node, frame);
      case "list":
      case "tuple": {
        budget.allocateItems(node.items.length);
        const items = node.items.map((item) => this.evaluate(item, frame));
        return node.kind === "list" ? new List(items) : new Tuple(items);
      }
      case "dict":
        return this.evaluateDict(node.entries, frame);
      case "comprehension":
        return this.evaluateComprehension(node, frame);
      case "format":
        return joinText(
          node.parts.map((part) => (part.repr ? repr : str)(this.evaluate(part.value, frame), budget)),
          "",
          budget,
        );
      case "chain":
        return this.evaluateChain(node, frame);
      case "unary":
        return applyUnary(node.operator, this.evaluate(node.operand, frame), budget);
      case "conditional":
        return this.evaluate(isTruthy(this.evaluate(node.condition, frame)) ? node.value : node.otherwise, frame);
      case "lambda":
        return this.define(node.definition, frame);
      case "attribute":
        budget.step(2);
        return getAttribute(this.evaluate(node.object, frame), node.name);
      case "index": {
        const [object, index] = [this.evaluate(node.object, frame), this.evaluate(node.index, frame)];
        if (!(object instanceof Constructor) && !node.second) return getItem(object, index, budget);
        budget.allocate(512);
        return parameterize(object, index, node.second ? this.evaluate(node.second, frame) : undefined);
      }
      case "slice":
        budget.step(4);
        return getSlice(
          this.evaluate(node.object, frame),
          node.bounds.map((bound) => bound && this.evaluate(bound, frame)),
          budget,
        );
    }
  }

  private read({ name, hops, slot }: Name, frame: Frame): Value {
    if (hops < 0) return this.globals[slot]!;
    let owner = frame;
    for (let hop = 0; hop < hops; hop++) owner = owner.parent!;
    const value = owner.slots[slot];
    return value === undefined ? fail(`\`${name}\` is read before it is assigned`) : value;
  }

  private evaluateChain({ first, links }: Chain, frame: Frame): Value {
    let value = this.evaluate(first, frame);
    for (const { operator, operand } of links) {
      this.budget.step(1);
      if (operator !== "and" && operator !== "or")
        value = applyBinary(operator, value, this.evaluate(operand, frame), this.budget);
      else if (isTruthy(value) === (operator === "and")) value = this.evaluate(operand, frame);
    }
    return value;
  }

  private evaluateCall(node: Call, frame: Frame): Value {
    const callee = this.evaluate(node.object, frame);
    const args =
      node.plainIn === undefined
        ? this.evaluateArguments(node, frame)
        : readPlainArguments(node.plainIn, node.at, this.budget);
    this.site = node;
    return this.call(callee, args);
  }

  private evaluateArguments(node: Call, frame: Frame): Arguments {
    const args: Arguments = { positional: [], named: [] };
    for (const { stars, name, value: expression } of node.arguments) {
      const value = this.evaluate(expression, frame);
      if (name !== null) args.named.push([name, value]);
      else if (stars === 0) args.positional.push(value);
      else if (stars === 1) for (const item of itemsOf(value, this.budget)) args.positional.push(item);
      else if (value instanceof Dict) {
        for (const [given] of args.named)
          if (value.entries.has(given)) fail(`the argument \`${given}\` is given twice`);
        for (const [key, item] of value.entries.values())
          args.named.push([asString(key, "the name of an argument"), item]);
      } else wrongType(value, "the value after `**`", "a dict");
    }
    return args;
  }

  private evaluateDict(entries: Entry[], frame: Frame): Dict {
    const dict = createDict([], this.budget);
    for (const entry of entries) {
      const [key, value] = [this.evaluate(entry.key, frame), this.evaluate(entry.value, frame)];
      try {
        if (dictGet(dict, key, this.budget) !== undefined)
          fail(`the key ${excerpt(repr(key, this.budget))} is repeated`);
      } catch (error) {
        throw located(error, entry.at);
      }
      dictSet(dict, key, value, this.budget);
    }
    return dict;
  }

  private evaluateComprehension({ element, clauses }: Comprehension, frame: Frame): Value {
    const { budget } = this;
    budget.allocateItems(16);
    const result = element.kind === "entry" ? createDict([], budget) : new List([]);
    const enter = (index: number): void => {
      const clause = clauses[index];
      if (clause) {
        const value = this.evaluate(clause.value, frame);
        const { target } = clause;
        if (target) {
          iterate(value, budget, (item) => {
            this.assign(target, item, frame);
            enter(index + 1);
          });
        } else if (isTruthy(value)) enter(index + 1);
      } else if (element.kind === "entry") {
        dictSet(result as Dict, this.evaluate(element.key, frame), this.evaluate(element.value, frame), budget);
      } else {
        budget.allocate(48);
        (result as List).items.push(this.evaluate(element, frame));
      }
    };
    enter(0);
    return result;
  }
}
