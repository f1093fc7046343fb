// The manual's table of agents, from what a run saw.
import { readFileSync, writeFileSync } from "node:fs";

const PAGE = new URL("../../docs/reference/agents.md", import.meta.url);
const BLOCK = /(?<=<!-- live -->\n)[\s\S]*?(?=<!-- \/live -->)/;
const WORDS = { ran: "**runs**", asked: "asks", denied: "denied", blocked: "blocked", ended: "ends the run" };

/** `seen` has the outcomes by scenario and step. */
function cellsOf({ title, version, lacks = {} }, seen) {
  const cell = (scenario, step, lack = scenario) => WORDS[seen[scenario]?.[step]] ?? lacks[lack];
  const approves = (scenario) => seen[scenario]?.allow === "ran" && seen[scenario].noRule !== "ran";
  const allow = approves("allow") ? "yes" : approves("approve") ? "with `--approve`" : "no";
  return {
    Agent: `${title} ${version}`,
    Forbid: cell("headless", "forbid"),
    "Ask, terminal": cell("terminal", "ask") + (seen.ACP?.ask === "asked" ? "; asks under ACP" : ""),
    "Ask, headless": cell("headless", "ask"),
    "Allow skips the prompt": lacks.allow ?? allow,
    "Read a secret": cell("headless", "readSecret", "read"),
    "Edit the guard": cell("headless", "writeGuard"),
    Fetch: WORDS[seen.terminal?.fetch] ?? cell("headless", "fetch", "fetch"),
    "Missing hook": cell("missing hook", "noRule"),
  };
}

/** `runs` is a list of [agent, seen]. */
export function tableOf(runs) {
  const records = runs.map(([agent, seen]) => cellsOf(agent, seen));
  const rows = [Object.keys(records[0]), ...records.map(Object.values)];
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  const rule = widths.map((width) => "-".repeat(width));
  const line = (row) => `| ${row.map((text, column) => text.padEnd(widths[column])).join(" | ")} |\n`;
  return rows.toSpliced(1, 0, rule).map(line).join("");
}

export function writeTable(table) {
  const page = readFileSync(PAGE, "utf8");
  if (!BLOCK.test(page)) throw new Error("docs/reference/agents.md has no lines <!-- live --> and <!-- /live -->");
  writeFileSync(
    PAGE,
    page.replace(BLOCK, () => `\n${table}\n`),
  );
}
