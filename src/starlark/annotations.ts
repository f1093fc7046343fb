// Type annotations, which are checked at run time.
import type { Budget } from "./budget.ts";
import { descend } from "./compare.ts";
import { excerpt, fail, StarlarkError } from "./errors.ts";
import { repr } from "./repr.ts";
import { ELLIPSIS } from "./syntax.ts";
import { Callable, Dict, isSequence, Opaque, typeOf, type Value } from "./values.ts";

/** A builtin such as `int` that also names a type. */
export class Constructor extends Callable {
  readonly typeName: string;

  constructor(callable: Callable, typeName: string) {
    super(callable.text, callable.invoke);
    this.typeName = typeName;
  }
}

export class Annotation extends Opaque {
  readonly admits: (value: Value, budget: Budget) => boolean;

  constructor(text: string, admits: Annotation["admits"]) {
    super("type", excerpt(text));
    this.admits = admits;
  }
}

export function isType(value: Value): boolean {
  return value === null || value instanceof Constructor || value instanceof Annotation;
}

export function annotationOf(value: Value): Annotation {
  if (value instanceof Annotation) return value;
  if (value === null) return new Annotation("None", (other) => other === null);
  if (value instanceof Constructor && value.typeName === "type") return new Annotation("type", isType);
  if (value instanceof Constructor) return new Annotation(value.text, (other) => typeOf(other) === value.typeName);
  return fail(`a value of type ${typeOf(value)} is not a type`);
}

function admits(annotation: Annotation, value: Value, budget: Budget): boolean {
  descend(0, budget);
  return annotation.admits(value, budget);
}

export function unionOf(left: Value, right: Value): Annotation {
  const options = [annotationOf(left), annotationOf(right)];
  const text = [...new Set(options.flatMap((option) => option.text.split(" | ")))].join(" | ");
  return new Annotation(text, (value, budget) => options.some((option) => admits(option, value, budget)));
}

/** `list[T]`, `dict[K, V]` and `tuple[T, ...]`. */
export function parameterize(base: Value, first: Value, second: Value | undefined): Annotation {
  const name = base instanceof Constructor ? base.typeName : "";
  if ((name === "list" && second === undefined) || (name === "tuple" && second === ELLIPSIS)) {
    const item = annotationOf(first);
    return new Annotation(
      `${name}[${item.text}${name === "tuple" ? ", ..." : ""}]`,
      (value, budget) =>
        isSequence(value) && typeOf(value) === name && value.items.every((each) => admits(item, each, budget)),
    );
  }
  if (name !== "dict" || second === undefined)
    return fail("this subscript is not valid", "types are `list[T]`, `dict[K, V]` and `tuple[T, ...]`");
  const [keys, values] = [annotationOf(first), annotationOf(second)];
  return new Annotation(
    `dict[${keys.text}, ${values.text}]`,
    (value, budget) =>
      value instanceof Dict &&
      [...value.entries.values()].every(([key, item]) => admits(keys, key, budget) && admits(values, item, budget)),
  );
}

export function checkAnnotation(annotation: Annotation | undefined, value: Value, what: string, budget: Budget): void {
  if (!annotation || admits(annotation, value, budget)) return;
  throw new StarlarkError(
    "type",
    `${what} is annotated \`${annotation.text}\`, but is ${excerpt(repr(value, budget))}`,
  );
}
