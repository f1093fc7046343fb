import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { judge } from "rulesc/judge";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { MATCHER } from "../src/agents/claude/hook.ts";
import { KNOWN_AGENTS } from "../src/agents/setups.ts";
import { IN_PROJECT, ROOT, readText, rulescPolicyOf } from "./support/helpers.js";
import { blocksOf, createProject, isShownBy } from "./support/manual.js";

const DOCS = readdirSync(join(ROOT, "docs"), { recursive: true }).flatMap((name) =>
  name.endsWith(".md") ? `docs/${name}` : [],
);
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

test("the README's first table says what the recommended pack does", () => {
  const policy = rulescPolicyOf('use("recommended")');
  const words = {
    allow: "allows it",
    prompt: "asks",
    forbidden: "forbids it",
    none: "has no opinion, so the agent decides",
  };
  const rows = [
    ...readText("README.md")
      .split("## Make it yours")[0]
      .matchAll(/^\| `(.*)` +\| (.*?) +\|$/gm),
  ];
  assert.ok(rows.length > 4);
  for (const [, script, said] of rows)
    assert.is(words[judge(policy, script.replaceAll("\\|", "|"), IN_PROJECT).decision ?? "none"], said, script);
});

test("the entry for a hook by hand covers every tool, denies, and blocks if the hook cannot run", () => {
  const project = createProject();
  project.shell("rulesc init && rulesc compile rules -o ~/.rulesc/rules/policy.bin");
  const [{ text }] = blocksOf(readText("docs/reference/agents.md")).filter(({ language }) => language === "json");
  const [{ matcher, hooks }] = JSON.parse(text).hooks.PreToolUse;
  const input = JSON.stringify({ tool_name: "Bash", tool_input: { command: "git push origin main --force" } });
  assert.equal([matcher, hooks[0].onFailure], [MATCHER, "block"]);
  assert.match(project.shell(hooks[0].command, input), /"deny".*erase other/);
});

test("the manual has the gaps that doctor shows", () => {
  const page = readText("docs/reference/agents.md").replaceAll("`", "");
  for (const gap of KNOWN_AGENTS.flatMap(({ setup }) => setup.gaps))
    assert.ok(page.toLowerCase().includes(gap.replaceAll("`", "").toLowerCase()), gap);
});

test.run();
