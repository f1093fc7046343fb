// The command line starts faster as CommonJS, and faster still if it reads no code that it will not run. So every
// `import()` of ours becomes a bundle of its own, unbash and the readers of PowerShell and cmd are read only when a script
// needs them, and re2js when a rule does.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { relative, resolve } from "node:path";
import { build } from "esbuild";
import { readingFromFile } from "./build-catalog.mjs";

const BUNDLED = ["commander", "jsonc-parser", "msgpackr", "re2js", "smol-toml", "unbash"];
/** In CommonJS, `require` is a parameter of the module, and can be replaced. */
const CACHED_REQUIRE = `require = ((require, exports) => {
${readFileSync("scripts/bytecode.cjs", "utf8")}
return exports.cachedRequire(require, __dirname);
})(require, {});`;
const LAZY_UNBASH = `
  let unbash;
  export const parse = (text) => (unbash ??= require("./unbash.cjs")).parse(text);
  export const forEachChild = (node, visit) => unbash.forEachChild(node, visit);`;
const LAZY_RE2JS = `export const RE2JS = { compile: (pattern) => require("./re2js.cjs").RE2JS.compile(pattern) };`;
const LAZY_WINDOWS = `
  export const readPowerShell = (...args) => require("./windows.cjs").readPowerShell(...args);
  export const readCmd = (...args) => require("./windows.cjs").readCmd(...args);`;
const LAZY = { unbash: LAZY_UNBASH, windows: LAZY_WINDOWS, re2js: LAZY_RE2JS, nothing: "" };

/**
 * msgpackr's reader without `eval` is CommonJS, of which no bundler can drop the unused part: a tenth of the runtime.
 * It is made from this source in the same way, by taking `Function` away.
 */
export const SMALL_READER = {
  alias: { "msgpackr/unpack-no-eval": "./node_modules/msgpackr/unpack.js" },
  define: { Function: "undefined" },
};

/** It changes with whatever could change a table: the code, the grammars, the packs, the catalog or a library. */
function hashOfSource() {
  const hash = createHash("sha256").update(readFileSync("package.json"));
  for (const name of readdirSync("src", { recursive: true }).sort())
    if (/\.[jt]s$/.test(name)) hash.update(readFileSync(`src/${name}`));
  return hash.digest("hex").slice(0, 16);
}

export async function bundleCli({ version, dependencies }, catalog) {
  const constants = { RULESC_VERSION: JSON.stringify(version), RULESC_BUILD: JSON.stringify(hashOfSource()) };
  const entries = new Map([
    ["main", "src/cli/main.ts"],
    ["unbash", createRequire(import.meta.url).resolve("unbash")],
    ["re2js", createRequire(import.meta.url).resolve("re2js")],
    ["windows", resolve("src/script/windows.ts")],
  ]);
  const splitAtImports = {
    name: "split",
    setup(bundler) {
      bundler.onResolve({ filter: /^\..*\.ts$/ }, ({ kind, path, resolveDir }) => {
        if (kind !== "dynamic-import") return undefined;
        const source = resolve(resolveDir, path);
        const name = relative("src", source)
          .replace(/^cli[\\/]|\.ts$/g, "")
          .replace(/[\\/]/g, "-");
        entries.set(name, source);
        return { path: `./${name}.cjs`, external: true };
      });
      bundler.onResolve({ filter: /^\.\.\/script\/windows\.ts$/ }, () => ({ path: "windows", namespace: "lazy" }));
      bundler.onResolve({ filter: /^\.\/(unbash|windows|re2js)\.cjs$/ }, () => ({ external: true }));
      bundler.onResolve({ filter: /^unbash$/ }, () => ({ path: "unbash", namespace: "lazy" }));
      bundler.onResolve({ filter: /^re2js$/ }, () => ({ path: "re2js", namespace: "lazy" }));
      // commander needs this only for subcommands in other executables, and it takes longer to load than commander.
      bundler.onResolve({ filter: /^node:child_process$/ }, ({ importer }) =>
        /node_modules[\\/]commander[\\/]/.test(importer) ? { path: "nothing", namespace: "lazy" } : undefined,
      );
      bundler.onLoad({ filter: /generated[\\/]catalog\.ts$/ }, () => ({ contents: readingFromFile(catalog) }));
      bundler.onLoad({ filter: /./, namespace: "lazy" }, ({ path }) => ({ contents: LAZY[path] }));
    },
  };
  // The loop also meets the entries that the plugin adds on the way.
  for (const [name, source] of entries) {
    await build({
      entryPoints: [source],
      outfile: `dist/cli/${name}.cjs`,
      bundle: true,
      banner: { js: `"use strict";\n${name === "main" ? CACHED_REQUIRE : ""}` },
      minify: true,
      format: "cjs",
      platform: "node",
      target: "node20",
      supported: { "dynamic-import": false },
      // jsonc-parser's `main` loads its parts in a way that no bundler follows.
      alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js", ...(name === "hook-ruling" && SMALL_READER.alias) },
      define: { ...constants, ...(name === "hook-ruling" && SMALL_READER.define) },
      external: Object.keys(dependencies).filter((dependency) => !BUNDLED.includes(dependency)),
      plugins: [splitAtImports],
    });
  }
  writeFileSync("dist/cli/catalog.txt", catalog.index + catalog.records);
  execFileSync(process.execPath, ["scripts/save-bytecode.cjs", "dist/cli"]);
  const notices = BUNDLED.map((name) => {
    const file = readdirSync(`node_modules/${name}`).find((each) => each.startsWith("LICENSE"));
    return `${name}\n\n${readFileSync(`node_modules/${name}/${file}`, "utf8")}`;
  });
  writeFileSync("dist/LICENSES.txt", notices.join("\n\n"));
}
