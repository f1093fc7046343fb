import { existsSync, lstatSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { printable } from "../base/printable.ts";
import { showCommand } from "../base/show.ts";
import { causeOf } from "../node/files.ts";
import { writeAtomically } from "../node/write-files.ts";
import { Failure, NEEDS_PACKAGE } from "./failure.ts";
import { print } from "./output.ts";

/** From dist/cli, where this code runs. */
const STARTER = join(__dirname, "../../rules");

/** An empty file is what a full disk leaves of a write, and holds nothing that could be lost. */
function isTaken(path: string): boolean {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  return stats !== undefined && !(stats.isFile() && stats.size === 0);
}

function writeStarter(folder: string): { path: string; isKept: boolean }[] {
  if (!existsSync(join(__dirname, "../runtime.js"))) throw new Failure(NEEDS_PACKAGE);
  try {
    const files = readdirSync(STARTER)
      .sort()
      .map((name) => ({ name, path: join(folder, name), isKept: isTaken(join(folder, name)) }));
    const missing = files.filter(({ isKept }) => !isKept);
    writeAtomically(missing.map(({ name, path }) => [path, readFileSync(join(STARTER, name))]));
    return files;
  } catch (error) {
    throw new Failure(`the starter policy was not written to ${folder}: ${causeOf(error)}`);
  }
}

export function init(folder: string): number {
  for (const { path, isKept } of writeStarter(folder))
    print(isKept ? `kept  ${printable(path)}, which was there already` : `wrote ${printable(path)}`);
  const policy = showCommand([folder]);
  print(
    "",
    "Next steps",
    "  1. Read the rules and make them yours. To see one at work:",
    `       rulesc explain ${policy} 'git push origin main --force'`,
    "  2. Check and compile them:",
    `       rulesc test ${policy} ${showCommand([join(folder, "policy.tests")])}`,
    `       rulesc compile ${policy} -o policy.bin`,
    "  3. To enforce them in your agents, put them in ~/.rulesc/rules and run:",
    "       rulesc install",
  );
  return 0;
}
