// One suite for every form that a policy can take.
import fc from "fast-check";
import { toBytes } from "rulesc";
import { createPolicy, loadPolicy } from "rulesc/runtime";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { policyModule } from "../../src/emit/module.ts";
import { commands, HOSTS, matchOptions, ruleSet, tangledRuleSet } from "../support/generators.js";
import { holds } from "../support/helpers.js";
import { loadModule } from "../support/modules.js";
import { oracleOf } from "../support/oracle.js";

const FORMS = {
  "the policy in memory": [400, (policy) => policy],
  "the loaded table": [400, (policy) => loadPolicy(toBytes(policy))],
  "a module of switch statements": [50, (policy) => loadModule(policyModule(policy, "switch"))],
  "a module with its table embedded": [50, (policy) => loadModule(policyModule(policy, "table"))],
};

for (const [name, [runs, convert]] of Object.entries(FORMS)) {
  for (const [kind, generator, share] of [
    ["colliding", ruleSet, 1],
    ["tangled", tangledRuleSet, 0.1],
  ]) {
    test(`${name} answers as the oracle does, on ${kind} rules`, () => {
      const agrees = (rules, argvs, options) => {
        const [actual, expected] = [convert(createPolicy(rules)), oracleOf(rules)].map((policy) => ({
          commands: argvs.map((argv) => [argv, policy.decide(argv, options), policy.match(argv, options)]),
          hosts: HOSTS.map((host) => policy.decideHost(host)),
          domains: policy.domains(),
        }));
        assert.equal(actual, expected);
      };
      holds(fc.property(generator, commands, matchOptions, agrees), runs * share);
    });
  }
}

test.run();
