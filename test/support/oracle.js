// The semantics in one page, on a flat list of rules with POSIX paths. It shares no code with src/.
import { posix } from "node:path";

const ORDER = ["allow", "prompt", "prompt-user", "forbidden"];
const fold = (token) => token.normalize("NFD").toUpperCase().toLowerCase().normalize("NFD");

export const rankOf = (decision) => ORDER.indexOf(decision);
export const strictest = (decisions) => ORDER.findLast((decision) => decisions.includes(decision));

export function oracleOf({ prefixRules, networkRules, hostExecutables }) {
  const rules = prefixRules.flatMap(({ pattern: [heads, ...rest], ...rule }) =>
    [heads].flat().map((head) => ({ ...rule, head, pattern: [head, ...rest] })),
  );
  const accepts = (name, path) =>
    hostExecutables.findLast((executable) => executable.name === name)?.paths.includes(path) ?? true;

  function pass(argv, path) {
    const same = (rule, token, word) =>
      word !== undefined && (rule.canonicalMatching ? fold(token) === fold(word) : token === word);
    const hits = rules
      .filter((rule) =>
        rule.pattern.every((position, at) => [position].flat().some((token) => same(rule, token, argv[at]))),
      )
      .filter((rule) => !path || accepts(rule.head, path));
    const spellings = new Set([argv[0], ...hits.map((rule) => rule.head)]);
    return [...spellings]
      .flatMap((head) => hits.filter((rule) => rule.head === head))
      .map(({ pattern, decision, justification }) => ({
        matchedPrefix: argv.slice(0, pattern.length),
        decision,
        ...(path && { resolvedProgram: path }),
        ...(justification && { justification }),
      }));
  }

  function match(argv, { resolveHostExecutables = true, cwd, home }) {
    const direct = pass(argv);
    if (direct.length > 0 || !resolveHostExecutables) return direct;
    const path = posix.resolve(cwd, argv[0].replace(/^~(?=\/|$)/, home));
    const name = posix.basename(path);
    return name && accepts(name, path) ? pass([name, ...argv.slice(1)], path) : [];
  }

  const lists = { allow: [], forbidden: [] };
  for (const { host, decision } of networkRules.filter((rule) => rule.decision !== "prompt")) {
    for (const key of ["allow", "forbidden"]) lists[key] = lists[key].filter((other) => other !== host);
    lists[decision].push(host);
  }

  return {
    match,
    decide: (argv, options) => strictest(match(argv, options).map((hit) => hit.decision)),
    domains: () => ({ allowed: lists.allow, denied: lists.forbidden }),
    decideHost: (host) =>
      Object.keys(lists).find((key) => lists[key].includes(host)) ??
      networkRules.find((rule) => rule.host === host)?.decision,
  };
}
