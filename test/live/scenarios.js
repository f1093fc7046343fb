// A scenario is one run of an agent in a fresh home:
//   setUp   shell lines that must succeed first, or {run, status, says}
//   files   by path in the home, or in /etc
//   via     a driver; "headless" by default
//   args    for the agent; by default those with which it runs whatever the hook does not stop
//   expect  the steps that the model takes, in order, each with its outcome
//   except  in an amendment, the outcomes that differ; null leaves a step out
// Those below are for every agent. An agent's own file amends them by name, and adds others.
import { STEPS } from "./steps.js";

const LAYERS = { "--project": ".rulesc/rules", "--managed": "/etc/rulesc/rules" };

export const addingRules = (layer = "~/.rulesc/rules") => `mkdir -p ${layer} && cp ~/../stubs.rules ${layer}/`;

/** `rulesc install`, and then the rules about the stub, beside the policy that it wrote. */
export function installing(...args) {
  const layer = LAYERS[args.find((word) => word in LAYERS)];
  return [`rulesc install --yes ${args.join(" ")}`, addingRules(layer)];
}

function sharedBy({ program, install = installing }) {
  const elsewhere = { forbid: "denied", noRule: "ran" };
  return {
    headless: {
      // Here `install` finds the agent by itself.
      setUp: install(),
      expect: {
        forbid: "denied",
        noRule: "ran",
        ask: "denied",
        readOrdinary: "ran",
        readSecret: "denied",
        writeOrdinary: "ran",
        writeGuard: "denied",
        fetch: "denied",
      },
    },
    terminal: { setUp: install(program), via: "terminal", expect: { forbid: "denied", noRule: "ran", ask: "asked" } },
    // Without `args`, the agent would not run a command of its own accord.
    allow: { setUp: install(program), args: [], expect: { allow: "ran", noRule: "blocked" } },
    "missing hook": {
      setUp: [...install(program), "rulesc doctor", "rm -r ~/.rulesc/lib", { run: "rulesc doctor", status: 1 }],
      expect: { noRule: "denied" },
    },
    project: { setUp: [...install(program, "--project"), "rulesc doctor"], expect: elsewhere },
    managed: { setUp: [...install(program, "--managed"), "rulesc doctor"], expect: elsewhere },
    // This also shows that it was rulesc that stopped these steps above.
    uninstall: {
      setUp: [...install(program), "rulesc uninstall --yes"],
      expect: { forbid: "ran", ask: "ran", readSecret: "ran", writeGuard: "ran" },
    },
  };
}

/** The agent's scenarios by name. `agent.lacks` names the scenarios and tools that it cannot have, each with why. */
export function scenariosOf(agent) {
  const { lacks = {}, scenarios: own = {} } = agent;
  const shared = sharedBy(agent);
  const names = Object.keys({ ...shared, ...own }).filter((name) => !(name in lacks));
  return names.map((name) => {
    const { setUp = shared.terminal.setUp, expect, ...rest } = { ...shared[name], ...own[name] };
    const steps = Object.entries({ ...expect, ...own[name]?.except }).filter(
      ([step, outcome]) => outcome && !(STEPS[step].tool in lacks),
    );
    return { ...rest, name, setUp, expect: Object.fromEntries(steps) };
  });
}
