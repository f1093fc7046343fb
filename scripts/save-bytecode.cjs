// Saves the bytecode of the hook's bundles, as bytecode.cjs reads it. V8 compiles a function when it is first called, so
// the hook is first put through everyday scripts. What those do not need is left out, since loading it would cost every call.
const { execFileSync } = require("node:child_process");
const { mkdirSync, mkdtempSync, rmSync, writeFileSync } = require("node:fs");
const { tmpdir } = require("node:os");
const { join, resolve } = require("node:path");
const { cachedRequire, pathFor } = require("./bytecode.cjs");

const SCRIPTS = [
  "cd src && ls -la; git status --short; git push origin main",
  "sed -n 1,9p a.ts; npm test; git add -A",
  'git log -1 "a/$(date)" 2>&1 | head -n 5 >/dev/null',
  "grep -rn a src > /tmp/found",
];

const POWERSHELL_SCRIPTS = [
  "cd src; Get-ChildItem -Recurse -Filter *.ts | Where-Object { $_.Length -gt 1 } | Select-Object -First 5",
  '$lines = Get-Content "src\\a.ts"; if ($lines) { $lines[1..9] }; git status --short 2>&1',
  "foreach ($name in @('a', 'b')) { Write-Output \"== $name\"; rg -n 'a' $name }",
];

async function save(folder, scratch) {
  const [source, table] = [join(scratch, "rules/policy.rulesc"), join(scratch, "policy.bin")];
  const project = join(scratch, "project");
  for (const each of [scratch, join(project, ".rulesc")]) mkdirSync(join(each, "rules"), { recursive: true });
  writeFileSync(join(project, ".rulesc/rules/team.rulesc"), 'command_rule("deploy", "prompt")');
  process.env.RULESC_HOME = scratch;
  writeFileSync(source, 'use("develop")');
  execFileSync(process.execPath, [join(folder, "main.cjs"), "compile", source, "-o", table], { stdio: "pipe" });
  // This fills the cache of the layers, so that no compiler is among the bundles below.
  execFileSync(process.execPath, [join(folder, "main.cjs"), "explain", "ls"], { stdio: "pipe", cwd: project });
  const loaded = [];
  const { logByDefault, ruleOnCalls } = cachedRequire(require, folder, (bundle) => loaded.push(bundle))(
    "./hook-ruling.cjs",
  );
  async function rule(scripts, shell, cwd, home) {
    const calls = scripts.map((script) => ({ script, shell, cwd, hosts: [] }));
    calls.push({ shell, cwd, hosts: [], files: [{ access: "read", path: "src/a.ts" }] });
    for (const call of calls) logByDefault({ agent: "claude", ...call });
    for (const policy of ["compiled/policy.bin", table, undefined])
      await ruleOnCalls(calls, "tool", { honoursAllow: () => true }, { policy, home });
  }
  await rule(SCRIPTS, "bash", project, "/home/user");
  await rule(POWERSHELL_SCRIPTS, "powershell", "C:\\repo", "C:\\Users\\user");
  for (const { filename, source, script } of loaded) {
    const bytecode = script.createCachedData();
    writeFileSync(pathFor(filename), Buffer.concat([bytecode, source, bytecode]));
  }
}

const scratch = mkdtempSync(join(tmpdir(), "rulesc-build-"));
save(resolve(process.argv[2]), scratch).finally(() => rmSync(scratch, { recursive: true }));
