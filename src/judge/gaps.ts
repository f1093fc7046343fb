// What stands between a script and `allow`.
import type { Command } from "../invocation/command.ts";
import type { Effect } from "../invocation/effects.ts";
import type { Problem, Span } from "../script/step.ts";
import type { GapCode } from "./types.ts";

/** It is put in words only when somebody asks. */
export type Gap = { readonly span: Span; readonly command?: Command | undefined } & (
  | { readonly code: "no-rule" | "builtin"; readonly command: Command }
  /** `text` is the redirection's target as it is written. */
  | {
      readonly code: "path" | "host" | "variable" | "open";
      readonly effect: Effect;
      readonly text?: string | undefined;
    }
  | {
      readonly code: Exclude<GapCode, "no-rule" | "builtin" | "path" | "host" | "open">;
      readonly sentence: string;
      readonly effect?: Effect | undefined;
    }
);

export function gapOfProblem({ sentence, unless }: Problem, span: Span, command?: Command): Gap {
  if (!unless) return { code: command ? "wrapper" : "syntax", sentence, span, command };
  const effect: Effect = { kind: unless.access === "set" ? "set" : "variable", name: unless.name };
  return { code: "variable", sentence, span, command, effect };
}
