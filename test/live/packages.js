// The real agents, installed from npm at their pinned versions: one folder of the cache for each.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";

/** Why `node` cannot run the agent, if it cannot. */
export function nodeFault(agent, node) {
  const version = execFileSync(node, ["-p", "process.versions.node"], { encoding: "utf8" }).trim();
  if (version.localeCompare(agent.needsNode ?? "0", "en", { numeric: true }) >= 0) return undefined;
  return `${agent.title} needs Node ${agent.needsNode} or later, and ${node} is ${version}. Name a newer one with --node FILE or RULESC_LIVE_NODE.`;
}

/** Installs the agent unless the cache has it, and returns its program. */
export function fetchAgent(agent, cache, node) {
  const folder = join(cache, `${agent.name}@${agent.version}`);
  const finished = join(folder, "installed");
  if (!existsSync(finished)) {
    console.log(`installing ${agent.package}@${agent.version} into ${folder}`);
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder, { recursive: true });
    execFileSync(
      "npm",
      ["install", "--prefix", folder, "--no-audit", "--no-fund", `${agent.package}@${agent.version}`],
      {
        cwd: folder,
        env: { ...process.env, PATH: `${dirname(node)}${delimiter}${process.env.PATH}` },
        stdio: ["ignore", "ignore", "inherit"],
      },
    );
    writeFileSync(finished, "");
  }
  const root = join(folder, "node_modules", agent.package);
  const { bin } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  return join(root, bin[agent.program]);
}
