// Runs generated scripts in a real shell, in a scratch folder, with a PATH of stubs that only log their folder and argv.
import { execFileSync, spawnSync } from "node:child_process";
import {
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { mayBe } from "../../src/script/word.ts";
import { scratch } from "./helpers.js";

export const pathOf = (name) =>
  execFileSync(
    "sh",
    ["-c", 'IFS=:; for d in $PATH; do [ -x "$d/$1" ] && echo "$d/$1" && break; done; true', "sh", name],
    { encoding: "utf8" },
  ).trim();

/** `real` programs are the machine's own, for wrappers that do nothing but start a stub. */
export function createStubShell(stubs, { real = [], files = [], folders = [], shell = "bash" } = {}) {
  const root = realpathSync(scratch({ "bin/": "" }));
  const [bin, logs, cwd] = ["bin", "logs", "work"].map((name) => join(root, name));
  for (const name of real) symlinkSync(pathOf(name), join(bin, name));
  const shellPath = pathOf(shell);

  function run(script, { status = 0, env = {} } = {}) {
    for (const folder of [logs, cwd]) {
      rmSync(folder, { recursive: true, force: true });
      mkdirSync(folder);
    }
    for (const name of folders) mkdirSync(join(cwd, name), { recursive: true });
    for (const name of files) writeFileSync(join(cwd, name), "");
    // Anew each time, because zsh's `>=look` writes to the stub itself.
    for (const name of stubs) {
      const stub = `#!/bin/sh\nprintf '%s\\0' "$(pwd -P)" '${name}' "$@" > '${logs}'/$$\nexit \${STUB_STATUS:-0}\n`;
      writeFileSync(join(bin, name), stub, { mode: 0o755 });
    }
    // Background commands keep the fourth pipe open, so this waits for them too.
    const options = {
      cwd,
      env: { PATH: bin, HOME: cwd, LC_ALL: "C.UTF-8", STUB_STATUS: status, ...env },
      stdio: ["ignore", "pipe", "pipe", "pipe"],
      timeout: 20_000,
    };
    const { error } = spawnSync(shellPath, ["-c", script], options);
    if (error) throw error;
    const calls = readdirSync(logs)
      .map((name) => readFileSync(join(logs, name), "utf8").split("\0").slice(0, -1))
      .map(([folder, ...argv]) => ({ folder, argv }));
    const isWritten = (name) =>
      !folders.includes(name) && (!files.includes(name) || statSync(join(cwd, name)).size > 0);
    return {
      calls,
      started: calls.map(({ argv }) => argv),
      written: readdirSync(cwd, { recursive: true }).filter(isWritten),
    };
  }
  return { run, cwd, bin };
}

/** Whether the predicted words can be this argv. */
export function fits([word, ...words], argv) {
  if (!word) return argv.length === 0;
  if (word.count === "any" && fits(words, argv)) return true;
  if (argv.length === 0 || !mayBe(word, argv[0])) return false;
  return fits(word.count === "one" ? words : [{ ...word, count: "any" }, ...words], argv.slice(1));
}
