import { readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const packages = fileURLToPath(new URL("node_modules/@openai", import.meta.url));
const binary = readdirSync(packages, { recursive: true }).find((path) => /vendor.*[\\/]codex(\.exe)?$/.test(path));

/** The native binary itself: the npm package's launcher would add Node's start-up to its time. */
export const CODEX = join(packages, binary);
export const RULESC = fileURLToPath(new URL("../dist/cli/main.cjs", import.meta.url));
