// What a command prints, where the catalog says: `$(pwd)` is the folder, and `$(mktemp)` a fresh path.
import type { Work } from "../base/limits.ts";
import type { Catalog } from "../catalog/catalog.ts";
import { UNKNOWN_PROGRAM } from "../catalog/syntax.ts";
import { NO_INPUT, type Printed } from "../script/step.ts";
import type { Word } from "../script/word.ts";
import type { Option } from "./options.ts";
import { invoke, keyOf } from "./programs.ts";
import { mayPrint } from "./screen.ts";
import { unwrap } from "./unwrap.ts";

export function printedBy(words: readonly Word[], catalog: Catalog, work: Work): Printed | undefined {
  const [program] = words;
  // `./pwd` is the project's own.
  const key = program?.value === undefined || /^[^/]+\//.test(program.value) ? undefined : keyOf(program);
  const syntax = key === undefined ? UNKNOWN_PROGRAM : catalog.program(key).syntax;
  if (!mayPrint(words, syntax, work)) return undefined;
  const invocation = invoke(words, syntax, catalog, work);
  const { prints, uses, hasUnknownOption } = invocation;
  // Too many options change git's output to list them, so one counts only if its `when` says what is printed.
  const keepsOutput = ({ spec }: Option): boolean =>
    invocation.syntaxes.every((end) =>
      end.variants().some(({ options, when }) => options[0] === spec && when.prints === prints),
    );
  if (prints === "input" || prints === "words" || unwrap(invocation, NO_INPUT, work).starts.length > 0)
    return undefined;
  if (prints === "hash" || prints === "hashes") return invocation.options.every(keepsOutput) ? prints : undefined;
  if (prints !== "temporary") return prints === "setup" || !hasUnknownOption ? prints : undefined;
  // A template is made where it says, unless an option sends it to the temporary folder.
  const isThere = uses.every(
    ({ word, option, at }) =>
      at === words.length ||
      /^\/tmp\/[^/]+$/.test(word.value ?? "") ||
      (!option && !word.value?.includes("/") && words.some(({ value }) => /^-\w*t$/.test(value ?? ""))),
  );
  return isThere && !hasUnknownOption ? prints : undefined;
}
