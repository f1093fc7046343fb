// A real PowerShell as the oracle: for its parser, and for running generated scripts among stubs in a scratch folder.
import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, realpathSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { ROOT, scratch } from "./helpers.js";
import { pathOf } from "./stub-shell.js";

export const PWSH = pathOf("pwsh");
export const SECRET = "the-secret-text";

const FILES = {
  "project/a.txt": "one\ntwo\n",
  "project/b.log": "three\n",
  "project/src/c.txt": "four\n",
  "secret/key.txt": SECRET,
};

const homeIn = (root) => join(root, "home/user");

/** Gives what it prints, one JSON value a line. */
export function pwsh(args, root = scratch()) {
  // A script may go there, and list all that lies beside it.
  mkdirSync(homeIn(root), { recursive: true });
  const env = {
    PATH: process.env.PATH,
    HOME: homeIn(root),
    LC_ALL: "C.UTF-8",
    POWERSHELL_TELEMETRY_OPTOUT: "1",
    POWERSHELL_UPDATECHECK: "Off",
  };
  const options = { cwd: root, env, encoding: "utf8", maxBuffer: 2 ** 30, stdio: ["ignore", "pipe", "inherit"] };
  const printed = execFileSync(PWSH, ["-NoProfile", "-NonInteractive", ...args], options);
  return printed.split("\n").filter(Boolean).map(JSON.parse);
}

function withList(helper, list, root = scratch()) {
  writeFileSync(join(root, "list.json"), JSON.stringify(list));
  return pwsh(["-File", join(ROOT, "test/support", helper), join(root, "list.json")], root);
}

export const syntaxTreesOf = (scripts) => withList("syntax-trees.ps1", scripts);

const contentsOf = (folder) =>
  readdirSync(folder, { recursive: true })
    .sort()
    .map((name) => [name, statSync(join(folder, name))])
    .map(([name, stats]) => `${name} ${stats.mode} ${stats.isFile() ? readFileSync(join(folder, name), "utf8") : ""}`)
    .join("\n");

/** `passing` is `Legacy` for the way in which Windows PowerShell hands arguments to a program. */
export function runAmongStubs(scripts, passing = "Standard") {
  const root = realpathSync(scratch({ "bin/": "" }));
  for (const name of ["look", "zap"])
    writeFileSync(
      join(root, "bin", name),
      `#!/bin/sh\nprintf '%s\\0' "$(pwd -P)" ${name} "$@" > "$STUB_LOG/$$"\necho out\n`,
      { mode: 0o755 },
    );
  const cases = scripts.map((script, at) => {
    const [top, log] = [join(root, `${at}`), join(root, `${at}.log`)];
    mkdirSync(log);
    for (const [name, text] of Object.entries(FILES)) {
      mkdirSync(dirname(join(top, name)), { recursive: true });
      writeFileSync(join(top, name), text);
    }
    return { script, passing, bin: join(root, "bin"), log, top, cwd: join(top, "project"), before: contentsOf(top) };
  });
  return withList("run-scripts.ps1", cases, root).map(({ names, output }, at) => {
    const { script, cwd, top, log, before } = cases[at];
    const calls = readdirSync(log)
      .map((name) => readFileSync(join(log, name), "utf8").split("\0").slice(0, -1))
      .map(([folder, ...argv]) => ({ folder, argv }));
    return { script, cwd, home: homeIn(root), names, output, calls, hasChangedFiles: contentsOf(top) !== before };
  });
}
