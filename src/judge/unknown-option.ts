// Whether a word that is only partly known can be a given option, alone, in a bundle, or with a value.

import { mayBe, type Word } from "../script/word.ts";
import type { Syntax } from "../shell/options.ts";

export function mayCarry(word: Word, name: string, syntax: Syntax): boolean {
  if (mayBe(word, name)) return true;
  const [start, ...later] = word.pieces as [string, ...string[]];
  const rest = later.join("");
  const isLetter = name.length === 2 && name !== "--";
  if (isLetter && syntax.bundles !== false && !start.startsWith("--")) {
    // Text that is no option letter can only be a value, so `rm *.o` is not `rm -f`.
    const letters = (start + rest).replace(/^-/, "");
    return !syntax.isAllFlags || [...new Set(letters)].every((letter) => syntax.options.has(`-${letter}`));
  }
  const own = syntax.style === "go" ? start.replace(/^--/, "-") : start;
  if (!name.startsWith(own) && !(isLetter && own.startsWith(name))) return false;
  return (syntax.options.get(name) ?? syntax.others) !== "flag" || /^[A-Za-z0-9=-]*$/.test(rest);
}
