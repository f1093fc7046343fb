import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { causeOf, errorCode } from "../node/files.ts";
import { printable } from "../runtime/printable.ts";
import { showCommand } from "../runtime/show.ts";
import { Failure } from "./failure.ts";
import { print } from "./output.ts";

/** From dist/cli, where this code runs. */
const STARTER = join(__dirname, "../../rules");

function create(path: string, content: Buffer): "wrote" | "kept" {
  try {
    writeFileSync(path, content, { flag: "wx" });
    return "wrote";
  } catch (error) {
    if (errorCode(error) === "EEXIST") return "kept";
    throw error;
  }
}

export function init(folder: string): number {
  try {
    mkdirSync(folder, { recursive: true });
    for (const name of readdirSync(STARTER).sort()) {
      const outcome = create(join(folder, name), readFileSync(join(STARTER, name)));
      print(
        `${outcome.padEnd(6)}${printable(join(folder, name))}${outcome === "kept" ? ", which was there already" : ""}`,
      );
    }
  } catch (error) {
    throw new Failure(`cannot write the starter policy to ${folder}: ${causeOf(error)}`);
  }
  const policy = showCommand([folder]);
  print(
    "",
    "Next steps",
    "  1. Read the rules and make them yours. To see one at work:",
    `       rulesc explain ${policy} 'git push origin main --force'`,
    "  2. Check and compile them:",
    `       rulesc test ${policy} ${showCommand([join(folder, "policy.tests")])}`,
    `       rulesc compile ${policy} -o policy.bin`,
    "  3. Add this command to your agent's hooks, with the table's full path:",
    "       rulesc hook claude policy.bin      (or codex, gemini, cursor, copilot)",
    `     The configuration for each agent is in ${printable(join(STARTER, "../docs/agents.md"))}`,
  );
  return 0;
}
