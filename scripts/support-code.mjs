// Derives the support code of generated modules from the runtime's own source, so that there is no second copy.
import { writeFileSync } from "node:fs";
import { flatten } from "./reachable.mjs";

const STANDALONE = "src/runtime/standalone.ts";
const KINDS = {
  SWITCH_SUPPORT: [STANDALONE, "assemble", "hit"],
  TABLE_SUPPORT: [STANDALONE, "assemble", "embeddedSearch"],
  PROGRAMS_SUPPORT: ["src/codex/classify/classifier.ts", "createClassifier"],
};

export function writeSupportCode(project) {
  const constants = Object.entries(KINDS).map(([constant, [path, ...names]]) => {
    const code = flatten(
      names.map((name) => project.getSourceFileOrThrow(path).getFunctionOrThrow(name)),
      "\n\n",
    );
    return `export const ${constant}: string = ${JSON.stringify(code)};\n`;
  });
  writeFileSync("src/generated/support.ts", constants.join(""));
}
