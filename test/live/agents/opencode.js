import { KEY, MOCK } from "../models.js";

/** What opencode 1, opencode 2 and the fork Kilo have in common. */
export function family(program) {
  const provider = {
    npm: "@ai-sdk/openai-compatible",
    options: { baseURL: `${MOCK}/v1`, apiKey: KEY },
    models: { m: {} },
  };
  const prefix = program.toUpperCase();
  return {
    program,
    env: {
      [`${prefix}_DISABLE_MODELS_FETCH`]: "true",
      [`${prefix}_DISABLE_AUTOUPDATE`]: "true",
      npm_config_offline: "true",
    },
    files: { [`.config/${program}/${program}.json`]: { model: "mock/m", provider: { mock: provider } } },
    start: { headless: ["run", "--title", "t", "go"], terminal: ["--prompt", "go"], acp: ["acp"] },
    unchecked: ["--auto"],
    question: "Allow once",
    tools: {
      shell: (command) => ["bash", { command }],
      read: (filePath) => ["read", { filePath }],
      write: (filePath) => ["write", { filePath, content: "\n" }],
      fetch: (url) => ["webfetch", { url, format: "text" }],
    },
    lacks: { managed: "`install` has no place for it" },
    scenarios: {
      // A plugin cannot make version 1 ask. In version 2 it cannot see `--auto`, which would say yes.
      terminal: { args: [], except: { ask: "denied" } },
      allow: {
        via: "acp",
        files: { [`project/${program}.json`]: { permission: { bash: { "*": "ask", "zork look denied": "deny" } } } },
        expect: { allow: "asked", nativeDeny: "blocked" },
      },
    },
  };
}

export default {
  ...family("opencode"),
  name: "opencode",
  title: "opencode",
  package: "opencode-ai",
  version: "1.19.5",
};
