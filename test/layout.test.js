// The table of folders in docs/contributing/architecture.md is what the linter enforces.
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { ROOT, readText, scratch } from "./support/helpers.js";

const rows = [...readText("docs/contributing/architecture.md").matchAll(/^\| `(\w+)\/` +\|.*\| (.*?) +\|$/gm)];
const folders = rows.map(([, folder]) => folder);

/** The files at which Biome finds an import that it must refuse. */
function refusedAmong(files) {
  const cwd = scratch({ ...files, "biome.json": readText("biome.json") });
  const biome = join(ROOT, "node_modules/@biomejs/biome/bin/biome");
  const args = [biome, "lint", "--vcs-enabled=false", "--reporter=github", "--max-diagnostics=none", "src"];
  const { stdout } = spawnSync(process.execPath, args, { cwd, encoding: "utf8" });
  const refusals = stdout.matchAll(/(?:noRestrictedImports|noNodejsModules|noImportCycles),file=.*?(src\/[^,]+)/g);
  return [...new Set([...refusals].map(([, file]) => file))].sort();
}

test("it names every folder", () => {
  const present = readdirSync(join(ROOT, "src"), { withFileTypes: true }).filter((entry) => entry.isDirectory());
  assert.equal(present.map(({ name }) => name).sort(), [...folders, "generated"].sort());
});

test("the linter refuses exactly the imports that it does not list", () => {
  const [files, refused] = [{}, []];
  for (const [at, [, from, listed]] of rows.entries()) {
    const allowed = listed === "all of the above" ? folders.slice(0, at) : listed.split(", ");
    for (const to of folders.filter((folder) => folder !== from)) {
      files[`src/${from}/to-${to}.ts`] = `export * from "../${to}/a.ts";\n`;
      if (!allowed.includes(to)) refused.push(`src/${from}/to-${to}.ts`);
    }
  }
  assert.equal(refusedAmong(files), refused.sort());
});

test("it refuses a parser or Node's modules in the judge, and a cycle", () => {
  const refused = {
    "src/base/a.ts": 'import { b } from "./b.ts";\nexport const a = b;\n',
    "src/base/b.ts": 'import { a } from "./a.ts";\nexport const b = a;\n',
    "src/judge/a.ts": 'export * from "unbash";\n',
    "src/judge/b.ts": 'export * from "../script/bash/flow.ts";\n',
    "src/judge/c.ts": 'export * from "node:fs";\n',
  };
  assert.equal(refusedAmong({ ...refused, "src/script/bash/a.ts": 'export * from "unbash";\n' }), Object.keys(refused));
});

test.run();
