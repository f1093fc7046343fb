import { checkProgramSet, isPrograms, programSetOf } from "../codex/classify/program-set.ts";
import type { Programs } from "../codex/classify/types.ts";
import type { Policy } from "../runtime/types.ts";

/** The source of a TypeScript module that answers as the policy does. It imports rulesc only for `.rulesc` rules. */
export async function toModule(compiled: Policy | Programs): Promise<string> {
  // ts-morph takes half a second to load.
  const { policyModule, programsModule } = await import("./module.ts");
  return isPrograms(compiled)
    ? programsModule(checkProgramSet(programSetOf(compiled), "programs"))
    : policyModule(compiled);
}

/** The same module without its types. */
export async function toJavaScript(compiled: Policy | Programs, system: "module" | "commonjs"): Promise<string> {
  return (await import("./module.ts")).withoutTypes(await toModule(compiled), system);
}
