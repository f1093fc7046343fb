import { installing } from "../scenarios.js";
import { family } from "./opencode.js";

const { start, tools, scenarios, ...shared } = family("opencode");

export default {
  ...shared,
  name: "opencode2",
  title: "opencode",
  package: "@opencode/cli",
  version: "2.2.5",
  start: { ...start, headless: [...start.headless, "--standalone"], terminal: [...start.terminal, "--standalone"] },
  tools: {
    ...tools,
    shell: (command) => ["shell", { command }],
    read: (path) => ["read", { path }],
    write: (path) => ["write", { path, content: "\n" }],
  },
  scenarios: {
    ...scenarios,
    ACP: { via: "acp", args: [], expect: { forbid: "denied", noRule: "ran", ask: "asked" } },
    approve: {
      ...scenarios.allow,
      setUp: installing("opencode", "--approve"),
      args: [],
      expect: { allow: "ran", noRule: "asked", nativeDeny: "blocked" },
    },
  },
};
