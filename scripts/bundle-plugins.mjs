// Each plugin is one ES module that imports only Node's own, since `install` copies it alone into an agent's folder. It is
// not minified: users may want to read what runs inside their agent.
import { build } from "esbuild";

export async function bundlePlugins() {
  await build({
    entryPoints: ["opencode", "pi", "cline"].map((name) => `src/plugins/${name}.ts`),
    outdir: "dist/cli/plugins",
    bundle: true,
    format: "esm",
    platform: "node",
    target: "node20",
  });
}
