// Installs the locked dependencies of a folder, unless they are there and newer than its lock file.
import { execSync } from "node:child_process";
import { statSync } from "node:fs";
import { join } from "node:path";

const folder = process.argv[2] ?? ".";
const changedAt = (file) => statSync(join(folder, file), { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (changedAt("node_modules/.package-lock.json") < changedAt("package-lock.json")) {
  // Under `npm install --global .`, this inherits that command's settings.
  execSync(
    "npm ci --global=false --prefix=. --dry-run=false --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error",
    {
      cwd: folder,
      stdio: "inherit",
    },
  );
}
