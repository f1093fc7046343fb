// A scratch home with a project in it, and a command line that sees nothing else.
import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import * as assert from "uvu/assert";
import { CLI, rulesc, scratch, testIf } from "./helpers.js";

export const testOnTerminal = testIf(spawnSync("script", ["-qec", "true", "/dev/null"]).status === 0, "util-linux");

export function machineWith(files = {}, variables = {}) {
  const home = scratch({ "project/.git/": "", ...files });
  const project = join(home, "project");
  const env = { HOME: home, PATH: join(home, "bin"), ...variables };
  const path = (name) => join(home, name);
  const run = (args, options = {}) => rulesc(options.cwd ?? project, args, { env, timeout: 120_000, ...options });
  return {
    home,
    project,
    env,
    path,
    run,
    read: (name) => fs.readFileSync(path(name), "utf8"),
    has: (name) => fs.existsSync(path(name)),
    write(name, content) {
      fs.mkdirSync(dirname(path(name)), { recursive: true });
      fs.writeFileSync(path(name), content);
    },
    succeed(args, options) {
      const result = run(args, options);
      assert.is(result.status, 0, `${args}: ${result.stdout}${result.stderr}`);
      return result.stdout;
    },
    /** Claude Code's call, as "deny REASON" or "-", with any notice after it. */
    hook(command, { args = "", cwd = project, ...options } = {}) {
      const input = JSON.stringify({ tool_name: "Bash", tool_input: { command }, cwd });
      const { status, stdout } = run(`hook claude ${args}`.trim(), { input, ...options });
      assert.is(status, 0);
      const { hookSpecificOutput: answer = {}, systemMessage } = JSON.parse(stdout || "{}");
      return [answer.permissionDecision ?? "-", answer.permissionDecisionReason, systemMessage]
        .filter(Boolean)
        .join(" ");
    },
    shell: (line, input, more = {}) =>
      spawnSync("/bin/sh", ["-c", line], {
        cwd: project,
        env: { ...env, ...more },
        input: JSON.stringify(input),
        encoding: "utf8",
      }),
    /** Types each answer when its question stands. */
    onTerminal(args, ...answers) {
      const typing = answers.map(
        (answer, at) => `until [ "$(grep -c 'y/N' screen)" -gt ${at} ]; do sleep 0.1; done; echo ${answer}`,
      );
      const line = `cd ${project} && PATH=${env.PATH} ${process.execPath} ${CLI} ${args}; echo "exit $?"`;
      const script = `: >screen; { ${typing.join("; ")}; until grep -q '^exit' screen; do sleep 0.1; done; } | script -qfec '${line}' screen`;
      const options = {
        cwd: scratch(),
        env: { ...env, PATH: "/usr/bin:/bin", NO_COLOR: "1" },
        encoding: "utf8",
        timeout: 120_000,
      };
      return spawnSync("sh", ["-c", script], options).stdout;
    },
    /** Every file and folder, but for those under the names given. */
    snapshot(...leftOut) {
      const names = fs
        .readdirSync(home, { recursive: true })
        .filter((name) => !leftOut.some((each) => name.startsWith(each)));
      const describe = (name) => {
        const stats = fs.lstatSync(path(name));
        return [stats.mode, stats.isFile() ? fs.readFileSync(path(name), "latin1") : null];
      };
      return Object.fromEntries(names.sort().map((name) => [name, describe(name)]));
    },
  };
}
