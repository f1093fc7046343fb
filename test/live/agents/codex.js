import { KEY, MOCK } from "../models.js";
import { addingRules, installing } from "../scenarios.js";

const ONLINE_FEATURES = [
  "apps",
  "remote_plugin",
  "daemon_auto_start",
  "daemon_updates",
  "api_key_model_discovery",
  "enable_request_compression",
];
const CONFIG = `model_provider = "mock"
check_for_update_on_startup = false

[analytics]
enabled = false

[features]
${ONLINE_FEATURES.map((feature) => `${feature} = false`).join("\n")}

[model_providers.mock]
name = "mock"
wire_api = "responses"
base_url = "${MOCK}/v1"
env_key = "MOCK_KEY"

[projects."@HOME@/project"]
trust_level = "trusted"
`;

/** The default models have one tool, which runs JavaScript; the others are functions in it. */
const inCodeMode = (tool, input) => ["exec", `text(await tools.${tool}(${JSON.stringify(input)}));`];

/** The second run puts the stub's prompt rule among those that Codex reads itself. */
function install(...args) {
  const [line, adding] = installing(...args, "--trust-hook");
  return [line, adding, line];
}

const ASKS_FOR_ALL = {
  via: "appServer",
  args: [],
  client: { thread: { approvalPolicy: "untrusted", sandbox: "danger-full-access" } },
};
const OWN_RULES = {
  ".codex/rules/own.rules": `prefix_rule(["zork", "look", "denied"], decision="forbidden")
prefix_rule(["zork", "look", "asked"], decision="prompt")
`,
};
const PLUGIN = ['codex plugin marketplace add "$REPOSITORY/marketplace"', "codex plugin add rulesc@rulesc"];
const TRUSTING = {
  via: "appServer",
  args: [],
  client: { trustsHooks: true, thread: { sandbox: "danger-full-access" } },
};

export default {
  name: "codex",
  title: "Codex",
  package: "@openai/codex",
  version: "0.177.3",
  program: "codex",
  env: { MOCK_KEY: KEY },
  files: { ".codex/config.toml": CONFIG },
  start: { headless: ["exec", "go"], terminal: ["go"], appServer: ["app-server"] },
  unchecked: ["--sandbox", "danger-full-access"],
  question: "Would you like to run",
  tools: {
    shell: (cmd) => inCodeMode("exec_command", { cmd }),
    write: (path) => inCodeMode("apply_patch", `*** Begin Patch\n*** Add File: ${path}\n+\n*** End Patch\n`),
  },
  install,
  lacks: { read: "no such tool", fetch: "no such tool" },
  scenarios: {
    // Codex itself refuses what its rules would ask about.
    headless: { except: { ask: "blocked" } },
    terminal: { except: { askRespelt: "denied" } },
    "rules ignored": {
      args: ["--sandbox", "danger-full-access", "--ignore-rules"],
      expect: { ask: "denied", noRule: "ran" },
    },
    allow: { ...ASKS_FOR_ALL, expect: { allow: "asked", noRule: "asked" } },
    approve: {
      ...ASKS_FOR_ALL,
      setUp: install("codex", "--approve"),
      expect: { allow: "ran", noRule: "asked", ask: "asked" },
    },
    "native rules": { ...ASKS_FOR_ALL, files: OWN_RULES, expect: { nativeDeny: "blocked", nativeAsk: "asked" } },
    "generated rules out of date": {
      setUp: installing("codex", "--trust-hook"),
      via: "terminal",
      expect: { ask: "denied" },
    },
    // One broken file makes Codex drop all its rules.
    "rules that do not load": {
      via: "terminal",
      files: { ".codex/rules/own.rules": "prefix_rule(" },
      expect: { ask: "denied" },
    },
    "not trusted": {
      setUp: [{ run: "rulesc install --yes codex; rulesc doctor", status: 1, says: "trust" }, addingRules()],
      expect: { forbid: "ran" },
    },
    // Setting up another agent leaves the launcher and the policy.
    "plugin, the launcher": {
      ...TRUSTING,
      setUp: [...PLUGIN, ...installing("qwen")],
      expect: { forbid: "denied", ask: "denied", writeGuard: "denied", noRule: "ran" },
    },
    "plugin, no rulesc": { ...TRUSTING, setUp: PLUGIN, expect: { noRule: "denied" } },
  },
};
