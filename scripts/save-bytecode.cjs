// Saves the bytecode of the hook's bundles, as bytecode.cjs reads it. V8 compiles a function when it is first called, so
// the hook is first put through everyday scripts. What those do not need is left out, since loading it would cost every call.
const { writeFileSync } = require("node:fs");
const { resolve } = require("node:path");
const { cachedRequire, pathFor } = require("./bytecode.cjs");

const SCRIPTS = [
  "cd src && ls -la; git status --short; git push origin main",
  'git log -1 "a/$(date)" 2>&1 | head -n 5 >/dev/null',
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
