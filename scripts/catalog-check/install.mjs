// Installs the packages of packages.toml: Debian's on the machine, and the others in a folder.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "smol-toml";
import { wordsIn } from "../../src/catalog/schema.ts";

const PACKAGES = parse(readFileSync(new URL("packages.toml", import.meta.url), "utf8"));

const run = (program, ...args) =>
  execFileSync(program, args, { stdio: ["ignore", 2, 2], env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" } });

/** Gives the folders that hold the programs. A list that was installed in `folder` before is not installed again. */
export function install(folder) {
  mkdirSync(folder, { recursive: true });
  const once = (name, list, installAll) => {
    const [receipt, packages] = [join(folder, `${name}.installed`), wordsIn(list)];
    if (existsSync(receipt) && readFileSync(receipt, "utf8") === packages.join("\n")) return;
    installAll(packages);
    writeFileSync(receipt, packages.join("\n"));
  };
  once("debian", PACKAGES.debian, (packages) => {
    const options = ["-qq", "-o", "DPkg::Lock::Timeout=300"];
    run("apt-get", "update", ...options);
    run("apt-get", "install", ...options, "--no-install-recommends", "--no-upgrade", "--no-remove", ...packages);
  });
  for (const [name, list] of Object.entries(PACKAGES.conda)) {
    once(name, list, (packages) => {
      run("micromamba", "create", "--yes", "--quiet", "--prefix", join(folder, name), "-c", "conda-forge", ...packages);
    });
  }
  once("npm", PACKAGES.npm, (packages) =>
    run("npm", "install", "--prefix", join(folder, "npm"), "--ignore-scripts", "--no-audit", "--no-fund", ...packages),
  );
  return [
    ...Object.keys(PACKAGES.conda).map((name) => join(folder, name, "bin")),
    // Its package does not link dotnet into bin.
    join(folder, "microsoft/lib/dotnet"),
    join(folder, "npm/node_modules/.bin"),
  ];
}
