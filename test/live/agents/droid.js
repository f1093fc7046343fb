import { KEY, MOCK } from "../models.js";
import { installing } from "../scenarios.js";

const MODEL = {
  model: "m",
  id: "custom:m",
  displayName: "m",
  baseUrl: `${MOCK}/v1`,
  apiKey: KEY,
  provider: "generic-chat-completion-api",
};

export default {
  name: "droid",
  title: "Droid",
  package: "droid",
  version: "0.215.0",
  program: "droid",
  files: { ".factory/settings.json": { customModels: [MODEL] } },
  start: { headless: ["exec", "-m", "custom:m", "go"] },
  unchecked: ["--skip-permissions-unsafe"],
  tools: {
    // Droid goes by the risk that the model states.
    shell: (command) => ["Execute", { command, summary: "s", riskLevel: "high", riskLevelReason: "r" }],
    read: (file_path) => ["Read", { file_path }],
    write: (file_path) => ["Create", { file_path, content: "\n" }],
    fetch: (url) => ["FetchUrl", { url }],
  },
  lacks: { terminal: "not run: needs a login" },
  scenarios: {
    // What the autonomy level does not cover ends the run.
    allow: { args: ["--auto", "low"], expect: { allow: "ended" } },
    approve: {
      setUp: installing("droid", "--approve"),
      args: ["--auto", "low"],
      expect: { allow: "ran", noRule: "ended" },
    },
  },
};
