// What every agent's hook call comes down to, and the reading of its JSON.
import { RulescError } from "../base/errors.ts";
import type { FileUse } from "../judge/files.ts";
import type { Platform } from "../runtime/types.ts";

export type { FileUse };

export type Shell = "bash" | "powershell";
export type Input = Readonly<Record<string, unknown>>;

/** `tool`: before a tool runs. `permission`: the agent is about to ask the user, and silence lets it. */
export type HookEvent = "tool" | "permission";

export interface Call {
  script?: string | undefined;
  shell: Shell;
  hosts: string[];
  /** Empty if the tool is for files, but its input names none. */
  files?: FileUse[];
  /** It starts with `~` only if the agent expands that. */
  cwd: string | undefined;
  /** The agent's project folder, if its input names one. */
  project?: string | undefined;
  /** Why the agent would let an `ask` pass unasked, if it would. */
  cannotAsk?: string | undefined;
}

export interface Answer {
  kind: "allow" | "ask" | "deny";
  reason: string;
}

export interface Agent {
  /** As its makers name it. */
  title: string;
  /** `undefined` for an event that decides nothing. Never throws. */
  eventOf(input: Input): HookEvent | undefined;
  /** `undefined` for a tool that we do not know, and a list for one that runs several scripts. Throws `invalid-hook-input`. */
  read(input: Input, platform: Platform): Call | Call[] | undefined;
  /** The least that the agent would send for this script. */
  sample(script: string, cwd: string): Input;
  /** The variable in which it hands its hooks the project folder. */
  projectVariable?: string;
  honoursAllow(event: HookEvent): boolean;
  reply(answer: Answer, event: HookEvent): object;
  /** What says "no opinion", if not an empty output. */
  silence?: object;
  /** The key of a reply under which it shows a text to the user, whatever the answer. */
  noticeKey?: string;
}

export function badInput(problem: string): never {
  throw new RulescError("invalid-hook-input", problem);
}

export function objectOf(value: unknown, name: string): Input {
  return typeof value === "object" && value !== null && !Array.isArray(value)
    ? (value as Input)
    : badInput(`${name} is not a JSON object`);
}

export function parseObject(text: string, name: string): Input {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    badInput(`${name} is not JSON`);
  }
  return objectOf(value, name);
}

export function optionalText(input: Input, key: string): string | undefined {
  return typeof input[key] === "string" ? input[key] : undefined;
}

export function textAt(input: Input, key: string): string {
  return optionalText(input, key) ?? badInput(`the input has no text in \`${key}\``);
}

/** `name` is the event as the input gives it; with none, the call is taken for the one that can block. */
export function eventNamed(name: unknown, toolEvents: RegExp): HookEvent | undefined {
  if (typeof name !== "string" || toolEvents.test(name)) return "tool";
  return /^permissionRequest$/i.test(name) ? "permission" : undefined;
}

/** For an agent whose one shell tool runs the machine's own shell. */
export const shellOn = (platform: Platform): Shell => (platform === "windows" ? "powershell" : "bash");

/** An international name takes quadratic time to encode. */
const LONGEST_ADDRESSES = 8192;

export function checkAddresses(text: string): void {
  if (text.length > LONGEST_ADDRESSES) badInput("the addresses are past the limit of 8,192 characters");
}

/** The host as a fetch would read it, which takes user names, backslashes and numeric addresses into account. */
export function hostOf(address: string): string | undefined {
  checkAddresses(address);
  const url = /^\s*(?:https?:|[a-z][a-z\d+.-]*:\/\/)/i.test(address) ? address : `https://${address.trim()}`;
  return (URL.canParse(url) && new URL(url).hostname) || undefined;
}
