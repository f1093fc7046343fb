import { KEY, MOCK } from "../models.js";

const MODEL = ["-m", "gemini-2.5-flash"];

export default {
  name: "gemini",
  title: "Gemini CLI",
  package: "@google/gemini-cli",
  version: "0.72.0",
  program: "gemini",
  env: { GEMINI_API_KEY: KEY, GOOGLE_GEMINI_BASE_URL: MOCK, GEMINI_CLI_TRUST_WORKSPACE: "true" },
  files: {
    ".gemini/settings.json": {
      security: { auth: { selectedType: "gemini-api-key" } },
      general: { enableAutoUpdate: false },
      privacy: { usageStatisticsEnabled: false },
    },
  },
  start: { headless: [...MODEL, "-p", "go"], piped: MODEL, terminal: [...MODEL, "-i", "go"], acp: [...MODEL, "--acp"] },
  unchecked: ["--yolo", "--include-directories", "@HOME@"],
  question: "Allow once",
  tools: {
    shell: (command) => ["run_shell_command", { command }],
    read: (file_path) => ["read_file", { file_path }],
    write: (file_path) => ["write_file", { file_path, content: "\n" }],
    fetch: (url) => ["web_fetch", { prompt: `read ${url}` }],
  },
  scenarios: {
    // Headless, it offers no shell unless told to run everything.
    allow: { via: "terminal", expect: { allow: "asked" } },
    "prompt on stdin": { via: "piped", expect: { ask: "denied", noRule: "ran" } },
    "ACP runs no hook": { via: "acp", expect: { forbid: "ran" } },
  },
};
