// The plugin in marketplace/, run as Claude Code and Codex run it, with a stand-in for rulesc.
import { spawnSync } from "node:child_process";
import { chmodSync, cpSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { MATCHER as CLAUDE } from "../src/agents/claude/hook.ts";
import { MATCHER as CODEX } from "../src/agents/codex/hook.ts";
import { ROOT, readText, scratch } from "./support/helpers.js";

const LAUNCHER = ".rulesc/bin/rulesc";
const ON_PATH = "bin/rulesc";
const jsonAt = (...path) => JSON.parse(readText("marketplace", ...path));
const [{ source }] = jsonAt(".claude-plugin/marketplace.json").plugins;
const manifestOf = (agent) => jsonAt(source, `.${agent}-plugin/plugin.json`);
const groupsOf = (agent) => jsonAt(source, manifestOf(agent).hooks).hooks.PreToolUse;
const echoing = (name) => `echo "${name} $* [$NODE_OPTIONS$RULESC_HOME]"; read -r line; echo "$line"`;

/** Runs the agent's command line in a home that has these programs, by path. */
function hook(agent, programs) {
  const scripts = Object.entries(programs).map(([path, body]) => [path, `#!/bin/sh\n${body}\n`]);
  const home = scratch({ "bin/": "", ...Object.fromEntries(scripts) });
  for (const [path] of scripts) chmodSync(join(home, path), 0o755);
  symlinkSync("/bin/sh", join(home, "bin/sh"));
  const plugin = join(home, "a plugin");
  cpSync(join(ROOT, "marketplace", source), plugin, { recursive: true });
  const env = {
    HOME: home,
    PATH: join(home, "bin"),
    CLAUDE_PLUGIN_ROOT: plugin,
    NODE_OPTIONS: "--require ./x.js",
    RULESC_HOME: ".",
  };
  const [{ command }] = groupsOf(agent)[0].hooks;
  const { status, stdout, stderr } = spawnSync("/bin/sh", ["-c", command], { env, input: "{}\n", encoding: "utf8" });
  return { status, stdout, stderr };
}

for (const [agent, matcher, args] of [
  ["claude", CLAUDE, "hook claude"],
  ["codex", CODEX, "hook codex --no-allow"],
]) {
  test(`${agent}: it matches the tools that the hook judges, and blocks on a time-out`, () => {
    const entries = groupsOf(agent).map((group) => [group.matcher, ...group.hooks.map(({ onFailure }) => onFailure)]);
    assert.equal(entries, [[matcher, "block"]]);
  });

  test(`${agent}: it has the package's version, by which the agent renews its copy`, () => {
    assert.is(manifestOf(agent).version, JSON.parse(readText("package.json")).version);
  });

  test(`${agent}: it hands the call to the launcher, or else to rulesc on the PATH, without a project's variables`, () => {
    const answer = (name) => ({ status: 0, stdout: `${name} ${args} []\n{}\n`, stderr: "" });
    assert.equal(hook(agent, { [LAUNCHER]: echoing("launcher"), [ON_PATH]: echoing("path") }), answer("launcher"));
    assert.equal(hook(agent, { [ON_PATH]: echoing("path") }), answer("path"));
  });

  test(`${agent}: without rulesc it blocks, and says how to get it`, () => {
    const { status, stderr } = hook(agent, {});
    assert.is(status, 2);
    assert.match(stderr, /^rulesc: .*missing.*npm install --global/);
  });

  test(`${agent}: it blocks if the launcher fails in silence, is killed or has lost its target`, () => {
    for (const body of ["exit 1", "exit 2", "kill -9 $$", "exec ./gone"]) {
      const { status, stdout, stderr } = hook(agent, { [LAUNCHER]: body, [ON_PATH]: echoing("path") });
      assert.equal([status, stdout], [2, ""], body);
      assert.match(stderr, "rulesc: the hook failed");
    }
  });
}

test.run();
