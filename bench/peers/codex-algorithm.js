// Codex's way of matching, in JavaScript: a Map from the first token, then a scan that builds the matches.
const RANKS = { allow: 0, prompt: 1, forbidden: 2 };

export function codexAlgorithm(rules) {
  const byHead = new Map();
  for (const {
    pattern: [heads, ...rest],
    decision,
    justification,
  } of rules) {
    for (const head of [heads].flat()) {
      if (!byHead.has(head)) byHead.set(head, []);
      byHead.get(head).push({ rest, decision, justification });
    }
  }
  function fits(rest, argv) {
    if (argv.length <= rest.length) return false;
    for (let at = 0; at < rest.length; at++) {
      const position = rest[at];
      if (typeof position === "string" ? position !== argv[at + 1] : !position.includes(argv[at + 1])) return false;
    }
    return true;
  }
  function match(argv) {
    const matches = [];
    const candidates = byHead.get(argv[0]);
    if (!candidates) return matches;
    for (const { rest, decision, justification } of candidates) {
      if (fits(rest, argv)) matches.push({ matchedPrefix: argv.slice(0, rest.length + 1), decision, justification });
    }
    return matches;
  }
  function decide(argv) {
    let strictest;
    for (const { decision } of match(argv))
      if (strictest === undefined || RANKS[decision] > RANKS[strictest]) strictest = decision;
    return strictest;
  }
  return { match, decide };
}
