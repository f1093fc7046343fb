// The kinds of source that make a policy, in the order in which they are read.
import { readRequirements } from "./requirements.ts";
import { type Compilation, runRulesFile } from "./rules-file.ts";
import { runRulescFile } from "./rulesc-file.ts";
import { readSettings } from "./settings.ts";
import type { SourceFile } from "./source-file.ts";
import { isRulescName, type PolicySourceKind } from "./source-names.ts";

export const POLICY_SOURCES = [
  {
    kind: "rules",
    read: (file, compilation) => (isRulescName(file.name) ? runRulescFile : runRulesFile)(file, compilation),
  },
  { kind: "settings", read: (file, { rules }) => readSettings(file, rules) },
  { kind: "requirements", read: readRequirements },
] as const satisfies { kind: PolicySourceKind; read(file: SourceFile, compilation: Compilation): void }[];
