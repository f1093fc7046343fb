// The variables that one node of the syntax tree expands or sets, other than by a command's assignments.
import type { SyntaxNode } from "unbash";
import type { VariableUse } from "../step.ts";
import { hasHiddenExpansion } from "./word-forms.ts";

const NONE: readonly never[] = [];
/** With zsh's flags and marks before the name, as in `${(U)name}` and `$=name`. */
const EXPANSION = /\$\{?(\([^()]*\))?([!=~^+#]*)([A-Za-z_]\w*)/g;

/** `${!name}` and `${(P)name}` read the variable that `name` names. */
const readBy = ([, flags = "", marks = "", name]: RegExpMatchArray): VariableUse => ({
  access: "read",
  name: /[Pe]/.test(flags) || marks.includes("!") ? undefined : name,
});

const allIn = (text: string): VariableUse[] => [...text.replaceAll("\\\n", "").matchAll(EXPANSION)].map(readBy);

export function variablesOf(node: SyntaxNode): readonly VariableUse[] {
  switch (node.type) {
    case "SimpleExpansion":
      return /^\$[A-Za-z_]/.test(node.text) ? [{ access: "read", name: node.text.slice(1) }] : NONE;
    case "ParameterExpansion": {
      const [first] = node.text.matchAll(EXPANSION);
      const uses = first?.index === 0 ? [readBy(first)] : NONE;
      const assigns = node.operation?.type === "Default" && node.operation.operator.endsWith("=");
      return assigns ? [...uses, { access: "set", name: node.parameter }] : uses;
    }
    case "ArithmeticWord":
      return /^\$?[A-Za-z_]\w*$/.test(node.value) ? [{ access: "read", name: node.value.replace("$", "") }] : NONE;
    case "For":
      return [{ access: "set", name: node.name.text }];
    case "Word":
      return hasHiddenExpansion(node) ? allIn(node.text) : NONE;
    case "HereDoc":
      return !node.delimiter?.quoted && hasHiddenExpansion(node.body) ? allIn(node.body.text) : NONE;
    default:
      return NONE;
  }
}
