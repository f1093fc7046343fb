import { transformSync } from "esbuild";

/** Runs a generated module. Any `import` in it fails, unless `packages` has that package. */
export function loadModule(source, packages = {}) {
  const module = { exports: {} };
  new Function("module", "require", transformSync(source, { loader: "ts", format: "cjs" }).code)(
    module,
    (name) => packages[name],
  );
  return module.exports;
}
