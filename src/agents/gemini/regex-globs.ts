// A regular expression of Gemini CLI's policies as globs: either some that it matches in full, or some that hold all of it.
//
// The expression sees a tool's arguments as JSON, so it has no end of its own, and a `"` ends the value. Choices are
// multiplied out. What a glob cannot say matches nothing for the inner bound, and any text for the outer one:
//
//   git (push|tag -[df])     within: `git push*`     around: `git push*` and `git tag -*`
import { ANY } from "../../base/permissions.ts";

const MOST_GLOBS = 64;
const MOST_TOKENS = 1000;
const TOKEN =
  /\\\\t|\\(?:x\w\w|u\w{4}|c\w|k<\w+>|\d+|.)|\[(?:\\.|[^\]\\])*\]|\((?:\?(?:[:=!]|<[=!]|<\w+>))?|(?:[*+?]|\{\d+(?:,\d*)?\})\??|./gs;
const QUANTIFIER = /^(?:[*+?]|\{\d)/;

class Expansion {
  isExact = true;
  private at = 0;
  private readonly tokens: readonly string[];
  private readonly isOuter: boolean;

  constructor(expression: string, isOuter: boolean) {
    this.tokens = expression.match(TOKEN) ?? [];
    this.isOuter = isOuter;
  }

  /** The expression is put after `"command":"` with no brackets, so only its first choice is tied to the start. */
  whole(): string[] {
    if (this.tokens.length > MOST_TOKENS) return this.unknown();
    const [first = [], ...others] = this.choices();
    return [...first, ...others.flat().map((glob) => (this.isOuter ? ANY : "") + glob)];
  }

  private unknown(outer = ANY): string[] {
    this.isExact = false;
    return this.isOuter ? [outer] : [];
  }

  private choices(): string[][] {
    const choices = [this.sequence()];
    while (this.tokens[this.at++] === "|") choices.push(this.sequence());
    return choices;
  }

  private sequence(): string[] {
    let globs = [""];
    for (let token = this.tokens[this.at]; token && token !== "|" && token !== ")"; token = this.tokens[this.at]) {
      this.at++;
      const next = this.repeated(token);
      const ends = globs.length * next.length > MOST_GLOBS ? this.unknown() : next;
      globs = globs.flatMap((start) => ends.map((end) => start + end));
    }
    return globs;
  }

  private repeated(token: string): string[] {
    const once = token === "." ? undefined : [...new Set(this.atom(token))];
    const [quantifier] = QUANTIFIER.test(this.tokens[this.at] ?? "") ? (this.tokens[this.at++] ?? "") : "";
    if (!once) return quantifier === "*" ? [ANY] : this.unknown();
    if (quantifier === undefined) return once;
    // Any amount of space parts words alike.
    const isSpace = once.join() === " ";
    if (quantifier === "?" || (isSpace && quantifier === "*")) return ["", ...once];
    return isSpace && quantifier === "+" ? once : this.unknown();
  }

  private atom(token: string): string[] {
    if (token[0] === "(") {
      const inside = this.choices().flat();
      return /[=!]$/.test(token) ? this.unknown("") : inside;
    }
    if (token === "\\s" || token === "\\\\t") return [" "];
    if (token === "\\b" && this.at === this.tokens.length && !this.isOuter) return [...this.unknown(), " ", '"'];
    // `^` and `$` never match there. A restriction is taken as its author meant it.
    if (token === "^" || token === "\\b") return this.unknown("");
    if (token === "$") return this.unknown('"');
    if (/^(?:\\[\w\\]|\[.)/s.test(token)) return this.unknown();
    return [token.slice(-1)];
  }
}

export function globsOf(expression: string, bound: "within" | "around"): { globs: string[]; isExact: boolean } {
  const expansion = new Expansion(expression, bound === "around");
  const globs = expansion.whole().flatMap((glob) => {
    const [value = "", after] = glob.split(/"(.*)/s);
    if (after && bound === "within") return [];
    // After a wildcard, a quote may be an escaped one within the value.
    const isEnded = after === "" || (after !== undefined && !value.includes(ANY));
    return (isEnded ? value : value + ANY).replace(/\x01+/g, ANY).replace(/ +/g, " ");
  });
  return { globs: [...new Set(globs)], isExact: expansion.isExact };
}
