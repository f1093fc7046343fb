// Other policy engines, each loaded with the same rules in its own terms. Loading is never timed.
import { preparsePolicySet, statefulIsAuthorized } from "@cedar-policy/cedar-wasm/nodejs";
import { PolicyEngine } from "@google/gemini-cli-core/dist/src/policy/policy-engine.js";
import { buildArgsPatterns } from "@google/gemini-cli-core/dist/src/policy/utils.js";
import { debugLogger } from "@google/gemini-cli-core/dist/src/utils/debugLogger.js";
import { newEnforcer, newModelFromString } from "casbin";

const ORDER = ["forbidden", "prompt", "allow"];
const strictestFirst = (rules) =>
  rules.toSorted((left, right) => ORDER.indexOf(left.decision) - ORDER.indexOf(right.decision));
const prefixesOf = (pattern) =>
  pattern.reduce(
    (prefixes, position) => prefixes.flatMap((prefix) => [position].flat().map((token) => [...prefix, token])),
    [[]],
  );
const fourWords = (argv) => [0, 1, 2, 3].map((at) => argv[at] ?? "");

/** From a script to a decision, with `prompt` where no rule matches. */
export function gemini(rules) {
  debugLogger.debug = () => {};
  const theirs = { allow: "allow", prompt: "ask_user", forbidden: "deny" };
  const engine = new PolicyEngine({
    rules: rules.flatMap(({ pattern, decision }) =>
      buildArgsPatterns(
        undefined,
        prefixesOf(pattern).map((prefix) => prefix.join(" ")),
      ).map((source) => ({
        toolName: "run_shell_command",
        argsPattern: new RegExp(source),
        decision: theirs[decision],
        priority: 3 - ORDER.indexOf(decision),
        allowRedirection: true,
      })),
    ),
  });
  return async (command) => {
    const { decision } = await engine.check({ name: "run_shell_command", args: { command } }, undefined);
    return ORDER.find((ours) => theirs[ours] === decision);
  };
}

/** Cedar has two effects, so a prompt is a `forbid` that is told apart by its id. */
export function cedar(rules) {
  const condition = (position, at) =>
    typeof position === "string"
      ? `context.w${at} == "${position}"`
      : `${JSON.stringify(position)}.contains(context.w${at})`;
  const policies = rules.map(({ pattern, decision }, index) => [
    `${decision}-${index}`,
    `${decision === "allow" ? "permit" : "forbid"} (principal, action, resource) when { ${pattern.map(condition).join(" && ")} };`,
  ]);
  preparsePolicySet("rules", { staticPolicies: Object.fromEntries(policies) });
  const call = {
    principal: { type: "Agent", id: "a" },
    action: { type: "Action", id: "run" },
    resource: { type: "Host", id: "h" },
    entities: [],
    preparsedPolicySetId: "rules",
  };
  return (argv) => {
    const [w0, w1, w2, w3] = fourWords(argv);
    const { reason } = statefulIsAuthorized({ ...call, context: { w0, w1, w2, w3 } }).response.diagnostics;
    return ORDER.find((decision) => reason.some((id) => id.startsWith(decision)));
  };
}

/** With the strictest rules first, casbin can stop at its first match. */
export async function casbin(rules) {
  const model = newModelFromString(`
[request_definition]
r = a, b, c, d
[policy_definition]
p = a, b, c, d, answer
[policy_effect]
e = some(where (p.eft == allow))
[matchers]
m = r.a == p.a && r.b == p.b && (p.c == "" || r.c == p.c) && (p.d == "" || r.d == p.d)`);
  const enforcer = await newEnforcer(model);
  await enforcer.addPolicies(
    strictestFirst(rules).flatMap(({ pattern, decision }) =>
      prefixesOf(pattern).map((prefix) => [...fourWords(prefix), decision]),
    ),
  );
  return (argv) => enforcer.enforceExSync(...fourWords(argv))[1][4];
}
