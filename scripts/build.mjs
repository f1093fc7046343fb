import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import peggy from "peggy";
import { Project } from "ts-morph";
import { buildCatalog } from "./build-catalog.mjs";
import { bundleCli, SMALL_READER } from "./bundle-cli.mjs";
import { bundlePlugins } from "./bundle-plugins.mjs";
import { writeDeclarations } from "./declarations.mjs";
import { writeSupportCode } from "./support-code.mjs";

const manifest = JSON.parse(readFileSync("package.json", "utf8"));
const entries = {
  index: "src/index.ts",
  runtime: "src/runtime/index.ts",
  judge: "src/judge/index.ts",
  approval: "src/codex/approval/index.ts",
  programs: "src/codex/classify/index.ts",
};

function generateStarlarkParser() {
  const grammar = readFileSync("grammar/starlark.peggy", "utf8");
  writeFileSync("src/generated/starlark.js", peggy.generate(grammar, { output: "source", format: "es" }));
  writeFileSync(
    "src/generated/starlark.d.ts",
    `export function parse(input: string, options: object): unknown;
export class SyntaxError extends Error {
  location: { start: { offset: number } };
  expected: { text?: string }[] | null;
}
`,
  );
}

function generatePowerShellParser() {
  const grammar = readFileSync("grammar/powershell.peggy", "utf8");
  writeFileSync("src/generated/powershell.js", peggy.generate(grammar, { output: "source", format: "es" }));
  writeFileSync("src/generated/powershell.d.ts", "export function parse(input: string, options: object): unknown;\n");
}

function embedPacks() {
  const texts = readdirSync("packs")
    .flatMap((file) => /^(.+)\.rulesc$/.exec(file)?.[1] ?? [])
    .sort()
    .map((name) => [name, readFileSync(`packs/${name}.rulesc`, "utf8")]);
  writeFileSync(
    "src/generated/packs.ts",
    `export const PACK_TEXTS: ReadonlyMap<string, string> = new Map(${JSON.stringify(texts)});\n`,
  );
}

rmSync("dist", { recursive: true, force: true });
mkdirSync("src/generated", { recursive: true });
generateStarlarkParser();
generatePowerShellParser();
embedPacks();
writeFileSync(
  "src/generated/default-table.ts",
  `export const DEFAULT_TABLE: number[] = [${[...readFileSync("compiled/default-programs.bin")]}];\n`,
);
const catalog = await buildCatalog();
const project = new Project({
  tsConfigFilePath: "tsconfig.json",
  compilerOptions: { noEmit: false, declaration: true },
});
writeSupportCode(project);
await build({
  entryPoints: entries,
  outdir: "dist",
  bundle: true,
  splitting: true,
  // This also inlines constants. Bundled, they are variables, which the search would have to load at every step.
  minifySyntax: true,
  format: "esm",
  platform: "node",
  target: "node20",
  packages: "external",
  ...SMALL_READER,
});
await bundleCli(manifest, catalog);
await bundlePlugins();
writeDeclarations(project, entries);
