// A short text in which a regular expression is probably found: its first alternatives, each repeated as seldom as it may be.
// `(?i)\b(drop|truncate)\s+table` gives `drop table`. The judge has the last word, so a wrong guess costs only a trial.

const TOKEN =
  /\(\?[a-zA-Z-]*\)|\((?:\?P?<\w+>|\?[a-zA-Z-]*:)?|\[\^?\]?(?:\\.|[^\]\\])*\]|\{\d+(?:,\d*)?\}\??|[?*+]\??|\\?./gs;
const ESCAPES: Record<string, string> = { s: " ", d: "1", w: "a", S: "a", D: "a", W: " ", b: "", B: "", A: "", z: "" };

function textOfAtom(token: string): string {
  if (token === "." || token.startsWith("[^")) return token.includes("\\w") ? " " : "a";
  if (token[0] === "[") return textOfAtom(token.slice(1, token[1] === "\\" ? 3 : 2).replace(/^[.[^$]/, "\\$&"));
  if (token[0] === "\\") return ESCAPES[token.slice(1)] ?? token.slice(1);
  return /^(?:[$^]|\(\?.*\))$/.test(token) ? "" : token;
}

export function textFoundBy(expression: string): string {
  const tokens = (expression.match(TOKEN) ?? []).reverse();
  function group(): string {
    const atoms: string[] = [];
    let first: string | undefined;
    for (let token = tokens.pop(); token !== undefined && token !== ")"; token = tokens.pop()) {
      const [, least] = /^\{(\d+)/.exec(token) ?? [];
      if (token === "|") first ??= atoms.join("");
      else if (least || /^[?*+]/.test(token)) atoms.push((atoms.pop() ?? "").repeat(Number(least ?? token[0] === "+")));
      else atoms.push(token[0] === "(" && !token.endsWith(")") ? group() : textOfAtom(token));
    }
    return first ?? atoms.join("");
  }
  return group();
}
