// Saves the bytecode of the hook's bundles, as bytecode.cjs reads it. V8 compiles a function when it is first called, so
// the hook is first put through everyday scripts. What those do not need is left out, since loading it would cost every call.
const { writeFileSync } = require("node:fs");
const { resolve } = require("node:path");
const { cachedRequire, pathFor } = require("./bytecode.cjs");

const SCRIPTS = [
  "cd src && ls -la | head -n 5; git status --short || true",
  "git push origin main --force; rm -rf build; sed -n 1,5p a.txt; python3 -m pytest -q",
  'CI=1 timeout 60 npm test 2>&1 | tail -20 > "out-$(date +%s).log"',
  'for f in src/*.ts; do if [ -f "$f" ]; then wc -l "$f"; fi; done',
  "out=$(find . -name '*.o' | xargs grep -l a); cat <<'EOF'\ntext\nEOF",
];

async function main(folder) {
  const loaded = [];
  const { ruleOnCall } = cachedRequire(require, folder, (bundle) => loaded.push(bundle))("./hook-ruling.cjs");
  for (const script of SCRIPTS) {
    const call = { script, shell: "bash", cwd: "/repo", hosts: [] };
    await ruleOnCall("compiled/policy.bin", call, "tool", { honoursAllow: () => true }, { home: "/home/user" });
  }
  for (const { filename, source, script } of loaded) {
    const bytecode = script.createCachedData();
    writeFileSync(pathFor(filename), Buffer.concat([bytecode, source, bytecode]));
  }
}

main(resolve(process.argv[2]));
