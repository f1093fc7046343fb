import { KEY, MOCK } from "../models.js";

export default {
  name: "cline",
  title: "Cline",
  package: "cline",
  version: "3.0.76",
  program: "cline",
  setUp: [`cline auth -p openai-compatible -k ${KEY} -m m -b ${MOCK}/v1`],
  // By default, three refusals in a row end the task.
  start: { headless: ["--retries", "10", "go on"], terminal: ["--retries", "10", "--tui", "go on"] },
  question: "Approve",
  tools: {
    shell: (command) => ["run_commands", { commands: [command] }],
    read: (path) => ["read_files", { files: [{ path }] }],
    write: (path) => ["editor", { path, new_text: "#\n" }],
    fetch: (url) => ["fetch_web_content", { requests: [{ url, prompt: "read" }] }],
  },
  lacks: { managed: "no such place" },
  scenarios: {
    // It offers its fetch tool only in a terminal.
    headless: { except: { fetch: null } },
    terminal: { except: { ask: "denied", fetch: "denied" } },
    allow: { via: "terminal", args: ["--auto-approve", "false"], expect: { allow: "asked" } },
  },
};
