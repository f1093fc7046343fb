import { isatty } from "node:tty";
import { printableJson } from "../base/printable.ts";
import type { Decision } from "../runtime/types.ts";
import { print, STDOUT } from "./output.ts";

const COLOURS = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, blue: 34, magenta: 35 };
const DECISION_COLOURS = { allow: "green", prompt: "yellow", "prompt-user": "magenta", forbidden: "red" } as const;

export function paint(colour: keyof typeof COLOURS, text: string, descriptor = STDOUT): string {
  const wanted = !process.env.NO_COLOR && process.env.TERM !== "dumb" && isatty(descriptor);
  return wanted ? `\x1b[${COLOURS[colour]}m${text}\x1b[0m` : text;
}

export const nameOfAnswer = (decision: Decision | undefined): string => decision ?? "no opinion";

export function showDecision(decision: Decision | undefined, width = 0): string {
  return paint(decision ? DECISION_COLOURS[decision] : "dim", nameOfAnswer(decision).padEnd(width));
}

/** `toLocaleString` would load ICU, which takes longer than a small compile. */
export function showCount(count: number): string {
  return String(count).replace(/\B(?=(?:\d{3})+$)/g, ",");
}

export function plural(count: number, noun: string): string {
  return `${showCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function printJson(value: unknown, indent = 2): void {
  print(printableJson(value, indent));
}
