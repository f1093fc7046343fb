// Usage: npm run bench -- [--write] [SECTION...]. With --write, a full run replaces the figures and chart in docs/.
import { execSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { cpus, tmpdir, totalmem } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { setFlagsFromString } from "node:v8";
import { drawChart } from "./chart.js";
import { progress } from "./timing.js";

// Node 20 can crash when it deoptimizes a function into which it has inlined a call to Cedar's WebAssembly.
setFlagsFromString("--no-turbo-inline-js-wasm-calls");

const SECTIONS = [
  "matching",
  "engines",
  "processes",
  "modules",
  "deep",
  "effects",
  "packs",
  "layers",
  "powershell",
  "review",
];
const { values, positionals } = parseArgs({ options: { write: { type: "boolean" } }, allowPositionals: true });
if (positionals.some((name) => !SECTIONS.includes(name)) || (values.write && positionals.length > 0)) {
  console.error(`usage: npm run bench -- [--write | SECTION...]\nsections: ${SECTIONS.join(", ")}`);
  process.exit(2);
}

const context = { chart: {}, folder: mkdtempSync(join(tmpdir(), "rulesc-bench-")) };
process.on("exit", () => rmSync(context.folder, { recursive: true }));
let report = `Measured on ${cpus()[0].model.trim()}, ${cpus().length} cores, ${Math.round(totalmem() / 2 ** 30)} GiB, ${process.platform}, Node ${process.version}.\n\n`;
console.log(report.trim());
for (const name of positionals.length > 0 ? positionals : SECTIONS) {
  const tables = await (await import(`./sections/${name}.js`)).run(context);
  progress("");
  console.log(`\n${tables.trim()}`);
  report += tables;
}

if (values.write) {
  const page = new URL("../docs/reference/benchmarks.md", import.meta.url);
  writeFileSync(page, `${readFileSync(page, "utf8").split("## Figures")[0]}## Figures\n\n${report.trim()}\n`);
  writeFileSync(new URL("../docs/reference/benchmark.svg", import.meta.url), drawChart(context.chart));
  execSync("npx biome format --write docs/reference/benchmarks.md", { cwd: new URL("..", import.meta.url) });
}
