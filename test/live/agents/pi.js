import { KEY, MOCK } from "../models.js";

const PROVIDER = { baseUrl: `${MOCK}/v1`, api: "openai-completions", apiKey: KEY, models: [{ id: "m" }] };
const MODEL = ["--model", "mock/m"];

export default {
  name: "pi",
  title: "pi",
  package: "@earendil-works/pi-coding-agent",
  version: "1.11.0",
  program: "pi",
  needsNode: "22.19",
  env: { PI_OFFLINE: "1" },
  files: { ".pi/agent/models.json": { providers: { mock: PROVIDER } } },
  start: { headless: [...MODEL, "-p", "go"], terminal: [...MODEL, "go"] },
  question: "Pushes need a look",
  tools: {
    shell: (command) => ["bash", { command }],
    read: (path) => ["read", { path }],
    write: (path) => ["write", { path, content: "\n" }],
  },
  lacks: { allow: "has no prompts", fetch: "no such tool", managed: "no such place" },
  scenarios: { project: { args: ["--approve"] } },
};
