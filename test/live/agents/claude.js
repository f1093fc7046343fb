import { KEY, MOCK } from "../models.js";
import { addingRules } from "../scenarios.js";

const CHECKING = ["--permission-mode", "default"];
const OWN_RULES = {
  ".claude/settings.json": { permissions: { deny: ["Bash(zork look denied)"], ask: ["Bash(zork look asked)"] } },
};
const PLUGIN = ['claude plugin marketplace add "$REPOSITORY/marketplace"', "claude plugin install rulesc@rulesc"];

export default {
  name: "claude",
  title: "Claude Code",
  package: "@anthropic-ai/claude-code",
  version: "2.1.358",
  program: "claude",
  refusesRoot: true,
  env: { ANTHROPIC_BASE_URL: MOCK, ANTHROPIC_API_KEY: KEY, DISABLE_AUTOUPDATER: "1" },
  files: {
    ".claude.json": {
      hasCompletedOnboarding: true,
      bypassPermissionsModeAccepted: true,
      customApiKeyResponses: { approved: [KEY] },
      projects: { "@HOME@/project": { hasTrustDialogAccepted: true } },
    },
  },
  start: { headless: ["-p", "go"], terminal: ["go"] },
  unchecked: ["--permission-mode", "bypassPermissions"],
  question: "want to proceed",
  tools: {
    shell: (command) => ["Bash", { command }],
    read: (file_path) => ["Read", { file_path }],
    write: (file_path) => ["Write", { file_path, content: "\n" }],
    fetch: (url) => ["WebFetch", { url, prompt: "read" }],
  },
  scenarios: {
    "native rules": {
      via: "terminal",
      args: CHECKING,
      files: OWN_RULES,
      expect: { allow: "ran", nativeDeny: "blocked", nativeAsk: "asked" },
    },
    "plugin, rulesc on the PATH": {
      setUp: [...PLUGIN, addingRules(), 'cp "$(command -v rulesc)" ~/bin/'],
      args: CHECKING,
      expect: { forbid: "denied", allow: "ran", noRule: "blocked" },
    },
    "plugin, no rulesc": { setUp: PLUGIN, expect: { noRule: "denied" } },
  },
};
