import { KEY, MOCK } from "../models.js";
import { installing } from "../scenarios.js";

export default {
  name: "copilot",
  title: "Copilot CLI",
  package: "@github/copilot",
  version: "1.0.102",
  program: "copilot",
  env: {
    COPILOT_OFFLINE: "true",
    COPILOT_PROVIDER_BASE_URL: `${MOCK}/v1`,
    COPILOT_PROVIDER_API_KEY: KEY,
    COPILOT_MODEL: "m",
  },
  start: { headless: ["-p", "go"], terminal: ["-i", "go"], acp: ["--acp"] },
  unchecked: ["--allow-all"],
  question: "Do you want to",
  tools: {
    shell: (command) => ["bash", { command, description: "d" }],
    read: (path) => ["view", { path }],
    write: (path) => ["create", { path, file_text: "\n" }],
  },
  lacks: { fetch: "not offered offline" },
  scenarios: {
    terminal: { env: { COPILOT_ALLOW_ALL: "true" } },
    allow: { expect: { allow: "blocked", noRule: "blocked" } },
    approve: { setUp: installing("copilot", "--approve"), args: [], expect: { allow: "ran", noRule: "blocked" } },
    "native deny": { args: ["--allow-all", "--deny-tool", "shell(zork)"], expect: { nativeDeny: "blocked" } },
    "native ask": { via: "acp", args: [], expect: { nativeAsk: "asked" } },
    // The model is not given the text on stderr.
    "missing hook": { expect: { noRule: "blocked" } },
    project: { args: ["--allow-all", "--trust-folder"] },
  },
};
