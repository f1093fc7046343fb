import { KEY, MOCK } from "../models.js";

const AUTH = ["--auth-type", "openai"];

export default {
  name: "qwen",
  title: "Qwen Code",
  package: "@qwen-code/qwen-code",
  version: "0.24.4",
  program: "qwen",
  needsNode: "22",
  env: { OPENAI_API_KEY: KEY, OPENAI_BASE_URL: `${MOCK}/v1`, OPENAI_MODEL: "m" },
  start: { headless: [...AUTH, "-p", "go"], terminal: [...AUTH, "-i", "go"] },
  unchecked: ["--yolo"],
  question: "Yes, allow once",
  tools: {
    shell: (command) => ["run_shell_command", { command, is_background: false }],
    read: (file_path) => ["read_file", { file_path }],
    write: (file_path) => ["write_file", { file_path, content: "\n" }],
    fetch: (url) => ["web_fetch", { url, prompt: "read" }],
  },
  scenarios: {
    allow: { via: "terminal", args: ["--approval-mode", "default"], expect: { allow: "asked" } },
  },
};
