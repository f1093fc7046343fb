// npm's `prepare`. `npx rulesc` in a clone runs it too, and need not wait for a second build.
import { existsSync } from "node:fs";

if (process.env.npm_command !== "exec" || !existsSync("dist/index.d.ts")) {
  await import("./install.mjs");
  await import("./build.mjs");
}
