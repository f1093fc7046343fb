import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { ROOT, readText } from "./support/helpers.js";
import { blocksOf, createProject, isShownBy } from "./support/manual.js";

const DOCS = readdirSync(join(ROOT, "docs")).flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : []));
const PAGES = ["README.md", ...DOCS];

for (const page of PAGES.filter((name) => readText(name).includes("```console"))) {
  test(`the examples of ${page} do what it shows`, () => {
    const project = createProject();
    for (const { language, text, file } of blocksOf(readText(page))) {
      if (file) project.write(file, text);
      if (language !== "console") continue;
      const output = project.replay(text);
      if (!isShownBy(text, output)) assert.fixture(output, text);
    }
  });
}

test("every link leads somewhere, and the README lists every page", () => {
  for (const page of PAGES) {
    for (const [link, path, anchor] of readText(page).matchAll(/\]\((?!https:)([^)#]*)(?:#([^)]+))?\)/g)) {
      const target = path ? join(dirname(page), path) : page;
      assert.ok(existsSync(join(ROOT, target)), `${page}: ${link}`);
      if (!anchor) continue;
      const headings = readText(target).match(/(?<=^#+ ).*/gm);
      const anchors = headings.map((heading) =>
        heading
          .toLowerCase()
          .replace(/[^\w -]/g, "")
          .replaceAll(" ", "-"),
      );
      assert.ok(anchors.includes(anchor), `${page}: ${link}`);
    }
  }
  for (const page of DOCS) assert.match(readText("README.md"), `](${page})`);
});

function projectWithTable() {
  const project = createProject();
  project.shell("rulesc init && rulesc compile rules -o ~/.rulesc/policy.bin");
  return project;
}

test("each agent's configuration runs a hook that denies, and blocks if the hook cannot run", () => {
  const project = projectWithTable();
  const command = "git push origin main --force";
  const inputs = {
    claude: { tool_name: "Bash", tool_input: { command } },
    codex: { tool_name: "Bash", tool_input: { command } },
    gemini: { tool_name: "run_shell_command", tool_input: { command } },
    cursor: { command },
    copilot: { toolName: "bash", toolArgs: JSON.stringify({ command }) },
  };
  const seen = new Set();
  for (const { text } of blocksOf(readText("docs/agents.md")).filter(({ language }) => language === "json")) {
    for (const [event, [entry]] of Object.entries(JSON.parse(text).hooks)) {
      const { command: line, onFailure, timeout, timeoutSec } = entry.hooks?.[0] ?? entry;
      const [, agent] = /rulesc hook (\w+)/.exec(line);
      const input = inputs[agent];
      seen.add(agent);
      if (entry.matcher) assert.match(input.tool_name ?? input.toolName, new RegExp(`^(?:${entry.matcher})$`));
      assert.match(project.shell(line, JSON.stringify({ hook_event_name: event, ...input })), /"deny".*erase other/);
      if (agent === "claude" || agent === "codex") assert.is(onFailure, "block");
      else {
        assert.match(project.shell(`(${line.replace("rulesc hook", "false")}); echo $?`), /^rulesc hook failed\n2\n$/);
        assert.ok(Number(/^timeout (\d+) /.exec(line)[1]) < (timeoutSec ?? timeout) / (agent === "gemini" ? 1000 : 1));
      }
    }
  }
  assert.equal([...seen], Object.keys(inputs));
});

test("the opencode plugin throws on a restriction in both versions, and on every command if rulesc is missing", () => {
  const project = projectWithTable();
  const [{ text }] = blocksOf(readText("docs/agents.md")).filter(({ language }) => language === "js");
  project.write("plugin.mjs", text);
  project.write(
    "call.mjs",
    `import plugin from "./plugin.mjs";
    const [first, second, location] = [await plugin.server({ directory: "/repo" }), {}, { directory: "/repo" }];
    await plugin.setup({});
    await plugin.setup({ location, tool: { hook: async (name, callback) => (second[name] = callback) } });
    for (const call of [
      (tool, args) => first["tool.execute.before"]({ tool }, { args }),
      (tool, input) => second["execute.before"]({ tool, input }),
    ]) {
      const show = (...given) => call(...given).then(() => "ran", String).then(console.log);
      for (const command of ["ls", "make", "git push", "npm publish"]) await show("bash", { command });
      await show("webfetch", { url: "http://169.254.169.254/" });
      await show("read", {});
    }`,
  );
  const refusals = "Error: .*approval.*\nError: .*forbidden.*\nError: .*network rule.*\n";
  assert.match(project.shell("node call.mjs"), new RegExp(`^(?:ran\nran\n${refusals}ran\n){2}$`));
  assert.match(project.shell("rm node_modules/rulesc; node call.mjs"), /^(?:(?:Error.*Cannot find.*\n){5}ran\n){2}$/);
});

test.run();
