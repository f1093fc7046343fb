// Polls, because change events miss a file saved by renaming, a link's target and a folder that is made anew.
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { errorCode } from "../node/files.ts";

const INTERVAL_MS = 150;

function stateOf(path: string, isTop = true): string {
  try {
    const stats = statSync(path);
    if (!stats.isDirectory()) return `${path}:${stats.ino}:${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}`;
    const names = isTop ? readdirSync(path).filter((name) => /\.(?:rulesc?|policy|toml)$/i.test(name)) : [];
    return names.map((name) => stateOf(join(path, name), false)).join();
  } catch (error) {
    return `${path}:${errorCode(error)}`;
  }
}

/** Runs `work` now, and after each change to the paths once they have stood still for a moment. Never ends. */
export async function watch(paths: () => string[], work: () => Promise<unknown>): Promise<never> {
  const snapshot = (): string =>
    paths()
      .map((path) => stateOf(path))
      .join();
  let handled: string | undefined;
  for (let previous = snapshot(); ; await setTimeout(INTERVAL_MS)) {
    const current = snapshot();
    if (current === previous && current !== handled) {
      handled = current;
      await work();
    }
    previous = current;
  }
}
