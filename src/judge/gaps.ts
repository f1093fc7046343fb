// What stands between a script and `allow`.
import type { Command } from "../invocation/command.ts";
import type { Effect } from "../invocation/effects.ts";
import type { Path } from "../script/paths.ts";
import type { Problem, Redirection, Span } from "../script/step.ts";
import type { GapCode } from "./types.ts";

/** It is put in words only when somebody asks. */
export type Gap = { readonly span: Span; readonly command?: Command | undefined } & (
  | { readonly code: "no-rule" | "builtin"; readonly command: Command }
  | { readonly code: "path" | "host" | "variable" | "open"; readonly effect: Effect }
  /** One that no rule of the policy can allow, so that its effects have not been worked out. */
  | { readonly code: "path"; readonly redirection: Redirection; readonly folders: readonly Path[] }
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
