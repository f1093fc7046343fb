// Shows what would change on the disk, and asks.
import { createInterface } from "node:readline";
import { isatty } from "node:tty";
import { masked } from "../base/credentials.ts";
import { printable } from "../base/printable.ts";
import { shorten } from "../base/show.ts";
import { shortPath } from "../node/machine.ts";
import type { Change, Edit } from "../node/setup/edits.ts";
import { Failure } from "./failure.ts";
import { print } from "./output.ts";
import { paint } from "./terminal.ts";

export const canAsk = (): boolean => isatty(0) && isatty(1);

/** Anything but a yes is a no, the end of the input too. */
export function ask(question: string): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  return new Promise((resolve) => {
    terminal.on("close", () => resolve(false));
    terminal.question(`${question} [y/N] `, (answer) => {
      resolve(/^\s*y(?:es)?\s*$/i.test(answer));
      terminal.close();
    });
  });
}

export async function requireConsent(question: string, yes: boolean | undefined): Promise<void> {
  if (yes) return;
  if (!canAsk())
    throw new Failure("nothing was changed, because there is no terminal to ask in; add --yes to go ahead");
  if (!(await ask(question))) throw new Failure("nothing was changed");
}

/** From the first line that differs to the last. A user's own line may be among them, and hold a key. */
function changedLines({ before, after }: Edit): string[] {
  const [old = [], current = []] = [before, after].map((bytes) =>
    bytes?.length
      ? bytes
          .toString()
          .replace(/\r?\n$/, "")
          .split(/\r?\n/)
      : [],
  );
  let [start, end] = [0, 0];
  const shared = Math.min(old.length, current.length);
  while (start < shared && old[start] === current[start]) start++;
  while (start + end < shared && old.at(-1 - end) === current.at(-1 - end)) end++;
  const shown = (lines: string[], sign: string, colour: "red" | "green"): string[] =>
    lines
      .slice(start, lines.length - end)
      .map((line) => paint(colour, `    ${sign} ${printable(masked(shorten(line.replaceAll("\t", "  "), 2000)))}`));
  return [...shown(old, "-", "red"), ...shown(current, "+", "green")];
}

function linesOfEdit(edit: Edit): string[] {
  const { path, before, after, summary } = edit;
  if (summary !== undefined) return [`  ${after ? "write" : "remove"} ${printable(summary)}`];
  const verb = !after ? "remove" : before ? "edit" : "create";
  return [`  ${verb} ${printable(shortPath(path))}`, ...(after ? changedLines(edit) : [])];
}

export function showChanges(changes: readonly Change[]): void {
  for (const { title, edits, notes, fault } of changes) {
    const distinct = edits.filter(({ summary }, at) => summary === undefined || summary !== edits[at - 1]?.summary);
    const lines = [
      ...distinct.flatMap(linesOfEdit),
      ...notes.map((note) => `  note: ${printable(note)}`),
      ...(fault === undefined ? [] : [`  ${paint("red", "error")}: ${printable(fault)}`]),
    ];
    if (lines.length > 0) print(paint("bold", title), lines.join("\n"), "");
  }
}
