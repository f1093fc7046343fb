// The runtime of release 1: `src/runtime/index.ts` at commit 7e77b5b, bundled by esbuild with `--packages=external`.

// src/runtime/errors.ts
var RulescError = class extends Error {
  name = "RulescError";
  code;
  constructor(code, message) {
    super(message);
    this.code = code;
  }
};

// src/runtime/decisions.ts
var DECISIONS = ["allow", "prompt", "prompt-user", "forbidden"];
var ALL_DECISIONS = 15;
var RESTRICTIONS = 14;
function bitOf(decision) {
  return decision === "allow" ? 1 : decision === "prompt" ? 2 : decision === "prompt-user" ? 4 : 8;
}
function strictestIn(mask) {
  return mask === 0 ? void 0 : DECISIONS[31 - Math.clz32(mask)];
}
function strictestOf(items) {
  let mask = 0;
  for (const item of items) mask |= bitOf(item.decision);
  return strictestIn(mask);
}

// src/runtime/argv.ts
function checkArgv(argv) {
  let valid = Array.isArray(argv) && argv.length > 0;
  for (let index = 0; valid && index < argv.length; index++) valid = typeof argv[index] === "string";
  if (!valid) throw new RulescError("invalid-command", "a command is a non-empty list of strings");
}

// src/runtime/text.ts
function asciiLowerCase(text2) {
  return text2.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
}
function trimWhitespace(text2) {
  return trimEnd(text2.replace(/^\p{White_Space}+/u, ""), /\p{White_Space}/u);
}
function trimEnd(text2, character) {
  let end = text2.length;
  while (end > 0 && character.test(text2.charAt(end - 1))) end--;
  return text2.slice(0, end);
}
function foldToken(token) {
  if (!/[^ -~]/.test(token)) return token.toLowerCase();
  return token.normalize("NFD").replace(/[^\u0131]/gu, (character) => character.toLowerCase().toUpperCase().toLowerCase()).normalize("NFD");
}
function alternativesOf(position) {
  return typeof position === "string" ? [position] : position;
}

// src/runtime/paths.ts
function executableKey(name, platform) {
  return platform === "windows" ? asciiLowerCase(name).replace(/\.(exe|cmd|bat|com)$/, "") : name;
}
function splitRoot(path, platform) {
  if (platform === "posix") return [path[0] === "/" ? "/" : "", path];
  const plain = path.replaceAll("/", "\\").replace(/^\\\\[?.]\\(?:(?=[a-z]:)|UNC(\\))/i, "$1$1");
  const root = /^[a-z]:\\|^\\\\[^\\]+\\[^\\]+/i.exec(plain)?.[0] ?? "";
  return [root[1] === ":" ? root.toUpperCase() : root && `${root}\\`, plain.slice(root.length)];
}
function resolveProgram(token, platform, place) {
  const windows = platform === "windows";
  const separator = windows ? "\\" : "/";
  const fromHome = (windows ? /^~($|[\\/])/ : /^~($|\/)/).test(token);
  if (token === "~" && !place?.home) return void 0;
  let [root, rest] = splitRoot(fromHome && place?.home ? place.home + token.slice(1) : token, platform);
  if (!root && !fromHome) {
    const [cwdRoot, cwd] = splitRoot(place?.cwd ?? "", platform);
    const drive = windows && /^[a-z]:/i.test(rest) ? rest.slice(0, 2).toUpperCase() : "";
    rest = rest.slice(drive.length);
    root = cwdRoot.startsWith(drive) ? cwdRoot : "";
    if (root && rest[0] !== separator) rest = cwd + separator + rest;
  }
  const parts = [];
  for (const part of rest.split(separator)) {
    if (part === ".." && (root || (parts.at(-1) ?? "..") !== "..")) parts.pop();
    else if (part !== "" && part !== ".") parts.push(part);
  }
  const name = parts.at(-1) ?? "..";
  return name === ".." ? void 0 : { path: root + parts.join(separator), name: executableKey(name, platform) };
}
function baseName(path) {
  return path.slice(Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\")) + 1);
}

// src/runtime/plain-script.ts
var BARE_RUN = /[^ \t\r\v\f\n'"&|;<>(){}[\]*?\\~^#$`]+/y;
var NOT_A_PROGRAM = /^(?:(?:!|-?\d+|if|for|while|until|case|select|function|export|declare|typeset|readonly|local|unset|unsetenv)$|(?:[A-Za-z1-9]\w*|_\w+)(?:\+?=|[%@]))/;
function isBlank(character) {
  return character === " " || character === "	" || character === "\r" || character === "\v" || character === "\f";
}
function readPlainScript(script) {
  const commands = [];
  let words2 = [];
  let commandIsDue = false;
  let afterBackslash = false;
  let wordEnd = -1;
  let at = script.charCodeAt(0) === 65279 ? 1 : 0;
  while (at < script.length) {
    const character = script[at];
    if (isBlank(character)) {
      at++;
      continue;
    }
    afterBackslash = character === "\\";
    if (afterBackslash) {
      const next = script[at + 1];
      if (next !== "\n" && (at === wordEnd || next !== " " && next !== "	")) return void 0;
      at += 2;
    } else if (character !== "\n" && character !== ";" && character !== "|" && character !== "&") {
      let word = "";
      let parts = 0;
      for (; at < script.length; parts++) {
        const start = at;
        const opening = parts === 0 ? character : script[at];
        if (opening === " ") break;
        if (opening === "'" || opening === '"') {
          at = script.indexOf(opening, start + 1) + 1;
          if (at === 0 || words2.length === 0) return void 0;
          const quoted = script.slice(start + 1, at - 1);
          if (opening === '"' && /[$`]|\\(?:[\\\n]|$)/.test(quoted)) return void 0;
          word += quoted;
        } else {
          BARE_RUN.lastIndex = at;
          if (!BARE_RUN.test(script)) break;
          if (opening === "=") return void 0;
          at = BARE_RUN.lastIndex;
          word += script.slice(start, at);
        }
      }
      if (parts === 0 || (words2.length === 0 ? NOT_A_PROGRAM.test(word) : word === "" && parts > 1)) return void 0;
      if (words2.push(word) === 1) commands.push(words2);
      commandIsDue = false;
      wordEnd = at;
    } else {
      at++;
      if (character !== "\n") {
        const doubled = character !== ";" && script[at] === character;
        if (words2.length === 0 || character === "&" && !doubled) return void 0;
        commandIsDue = character !== ";";
        if (doubled) at++;
      }
      if (words2.length > 0) words2 = [];
    }
  }
  return commandIsDue || afterBackslash || commands.length === 0 ? void 0 : commands;
}

// src/runtime/powershell.ts
var POWERSHELL_KEYWORD = /^(?:if|for|foreach|while|do|switch|function|filter|workflow|param|try|trap|throw|return|exit|break|continue|class|enum|data|parallel|sequence|inlinescript)$/i;
var POWERSHELL_TOKEN = / +|(#[^\r\n]*|<#.*?#>)|(;|\r?\n)|(&&|\|\|?)|'((?:[^']|'')*)'|"((?:[^"`$]|`[^\r\n])*)"|(?!`)((?:[^\s\x85`$@'"(){}[\]<>&|;]|`[^\r\n;])+)/sy;
function decodeEscapes(text2) {
  let known = true;
  const value = text2.replace(/`(u\{|.)/gs, (_, escaped) => {
    if (escaped === "e" || escaped === "u{") known = false;
    return "\0\x07\b\f\n\r	\v"["0abfnrtv".indexOf(escaped)] ?? escaped;
  });
  return known ? value : void 0;
}
function isLiteralBareWord(word) {
  if (/^[-+.]?\d/.test(word)) return /^[-+]?(?:0|[1-9]\d*)$/.test(word);
  if (word[0] !== "-") return word !== "+" && word !== "!";
  const value = /^--[\w?-]+[=:](.+)$/s.exec(word)?.[1];
  if (value !== void 0) return !/^[`#]|^-.*[=:]/s.test(value) && isLiteralBareWord(value);
  return /^-[\w?-]+$/.test(word) && !/^-(?:-|join|split)$/i.test(word);
}
function readPowerShell(script, commaLists = false) {
  if (/[\u2013-\u2015\u2018-\u201e]/.test(script)) return void 0;
  const commands = [];
  let words2 = [];
  let commandIsDue = false;
  let afterComment = false;
  let wordEnd = -1;
  for (let at = 0; at < script.length; at = POWERSHELL_TOKEN.lastIndex) {
    POWERSHELL_TOKEN.lastIndex = at;
    const [token, comment, separator, operator, single, double, bare] = POWERSHELL_TOKEN.exec(script) ?? [];
    if (token === void 0) return void 0;
    if (separator || operator) {
      if (operator ? words2.length === 0 : commandIsDue && separator === ";") return void 0;
      if (operator) commandIsDue = true;
      afterComment = false;
      words2 = [];
    } else if (comment) {
      if (commandIsDue || at === wordEnd || /^#requires/i.test(comment)) return void 0;
      afterComment = words2.length > 0;
    } else if (token[0] !== " ") {
      const word = single?.replaceAll("''", "'") ?? decodeEscapes(double ?? bare);
      if (!word || at === wordEnd || afterComment) return void 0;
      const isProgram = words2.length === 0;
      if (bare && !isLiteralBareWord(bare)) return void 0;
      if (bare && (commaLists && !isProgram ? /^,|,,|,$/ : /,/).test(bare.replace(/`./gs, "_"))) return void 0;
      if (isProgram) {
        if (!bare || /^(?:\.$|\.\/|using$|[-+!*/:\d])/i.test(bare)) return void 0;
        if (!commandIsDue && POWERSHELL_KEYWORD.test(bare)) return void 0;
        commands.push(words2);
      }
      words2.push(word);
      commandIsDue = false;
      wordEnd = at + token.length;
    }
  }
  return commandIsDue || commands.length === 0 ? void 0 : commands;
}

// src/runtime/segments.ts
function shellName(program, platform) {
  const name = platform === "windows" ? baseName(program) : program.slice(program.lastIndexOf("/") + 1);
  const dot = name.indexOf(".", 1);
  return dot < 0 ? name : name.slice(0, dot);
}
function bashScriptOf(argv, platform) {
  if (argv.length !== 3 || argv[1] !== "-lc" && argv[1] !== "-c") return void 0;
  const name = shellName(argv[0], platform);
  return name === "bash" || name === "zsh" || name === "sh" ? argv[2] : void 0;
}
function powerShellScriptIndex(argv) {
  const name = shellName(argv[0], "windows");
  if (name !== "pwsh" && name !== "powershell") return 0;
  let flag = 1;
  while (/^-no(?:logo|profile)$/i.test(argv[flag] ?? "")) flag++;
  return /^-c(?:ommand)?$/i.test(argv[flag] ?? "") && flag + 1 < argv.length ? flag + 1 : 0;
}
function powerShellSegments(argv) {
  const index = powerShellScriptIndex(argv);
  return index > 0 ? readPowerShell(argv[index]) : void 0;
}
function segments(argv, options) {
  checkArgv(argv);
  const script = bashScriptOf(argv, options?.platform);
  if (script !== void 0) return readPlainScript(script) ?? [argv];
  return options?.platform === "windows" && powerShellSegments(argv) || [argv];
}

// src/runtime/evaluation.ts
function evaluateWith(match, platform, argv, options) {
  const decided = segments(argv, { platform: options?.platform ?? platform }).map((segment) => {
    const matches = match(segment, options);
    const unmatched = options?.unmatched;
    const decision = strictestOf(matches) ?? (typeof unmatched === "function" ? unmatched(segment) : unmatched);
    if (matches.length === 0 && !DECISIONS.includes(decision)) {
      throw new RulescError("invalid-request", "`unmatched` must give a decision");
    }
    return { argv: segment, decision, matches };
  });
  return { decision: strictestOf(decided), segments: decided };
}

// src/runtime/hosts.ts
function isNormalHost(host) {
  return /^[^A-Z*/?#\p{White_Space}]+$/u.test(host);
}
function normalizeHost(text2) {
  const trimmed = trimWhitespace(text2);
  const bare = trimmed[0] === "[" ? /^\[([^\]]*)\](:\d+)?$/.exec(trimmed)?.[1] : trimmed.replace(/^([^:]+):\d+$/, "$1");
  const host = asciiLowerCase(trimWhitespace(trimEnd(bare ?? "", /\./)));
  return isNormalHost(host) ? host : void 0;
}
function upsertHosts(entries) {
  const hosts = /* @__PURE__ */ new Map();
  for (const [host, decision] of entries) {
    if (decision !== "prompt") hosts.delete(host);
    if (!hosts.has(host)) hosts.set(host, decision);
  }
  return hosts;
}
function resolveHosts(rules) {
  return [...upsertHosts(rules.map((rule) => [rule.host, rule.decision]))];
}
function createHostMatcher(entries) {
  let cache;
  const hosts = () => cache ??= upsertHosts(entries());
  const listed = (wanted) => [...hosts().keys()].filter((host) => hosts().get(host) === wanted);
  return {
    decideHost: (host) => hosts().get(host) ?? hosts().get(normalizeHost(host) ?? ""),
    domains: () => ({ allowed: listed("allow"), denied: listed("forbidden") })
  };
}

// src/runtime/matcher.ts
function searchTable(table, argv, ids) {
  const found = table.searchExact(argv, ids);
  if (table.foldedDepth === 0) return found;
  return found | table.searchFolded(argv.slice(0, table.foldedDepth).map(foldToken), ids);
}
function executablesByName(declared, platform) {
  return new Map(declared.map((executable) => [executableKey(executable.name, platform), executable]));
}
function createMatcher(views, platform, executables) {
  const hasFolded = views.some((view) => view.table.foldedDepth > 0);
  const accepts = (name, path) => executables.get(name)?.paths.includes(path) ?? true;
  const only = views.length === 1 && !hasFolded ? views[0] : void 0;
  function search(argv) {
    if (only) return only.table.searchExact(argv) & only.mask;
    let found = 0;
    for (let index = 0; index < views.length; index++)
      found |= searchTable(views[index].table, argv) & views[index].mask;
    return found;
  }
  function hitsOf(argv, path) {
    const program = argv[0];
    const hits = [];
    let respelled;
    for (const { table, mask } of views) {
      const ids = [];
      if ((searchTable(table, argv, ids) & mask) === 0) continue;
      if (ids.length > 1) ids.sort((left, right) => left - right);
      for (const id of ids) {
        const rule = table.rule(id);
        if ((bitOf(rule.decision) & mask) === 0) continue;
        for (const head of alternativesOf(rule.pattern[0])) {
          if (head === program) hits.push({ rule, head });
          else if (rule.canonicalMatching && foldToken(head) === foldToken(program)) {
            if (path !== void 0 && !accepts(executableKey(head, platform), path)) continue;
            respelled ??= /* @__PURE__ */ new Map();
            if (!respelled.has(head)) respelled.set(head, []);
            respelled.get(head).push({ rule, head });
          }
        }
      }
    }
    return respelled ? hits.concat([...respelled.values()].flat()) : hits;
  }
  function programOf(argv, options) {
    const token = argv[0];
    if (token === void 0 || options?.resolveHostExecutables === false) return void 0;
    if (platform === "posix" && !token.includes("/") && (token.length > 2 || !/^[.~]*$/.test(token))) return void 0;
    const program = resolveProgram(token, platform, options);
    return program && accepts(program.name, program.path) ? program : void 0;
  }
  function decide(argv, options) {
    let found = search(argv);
    const program = found === 0 ? programOf(argv, options) : void 0;
    if (program) {
      const renamed = [program.name, ...argv.slice(1)];
      if (!hasFolded) found = search(renamed);
      else for (const hit of hitsOf(renamed, program.path)) found |= bitOf(hit.rule.decision);
    }
    return strictestIn(found);
  }
  function find(argv, options) {
    const hits = hitsOf(argv);
    const program = hits.length === 0 ? programOf(argv, options) : void 0;
    return { hits: program ? hitsOf([program.name, ...argv.slice(1)], program.path) : hits, program };
  }
  function match(argv, options) {
    const { hits, program } = find(argv, options);
    return hits.map(({ rule }) => matchOf(rule, argv, program));
  }
  return { decide, match, find, programOf, executables };
}
function matchOf(rule, argv, program) {
  const matchedPrefix = argv.slice(0, rule.pattern.length);
  const match = { matchedPrefix, decision: rule.decision };
  if (program) {
    matchedPrefix[0] = program.name;
    match.resolvedProgram = program.path;
  }
  if (rule.justification !== void 0) match.justification = rule.justification;
  if (rule.source) match.source = { file: rule.source.file, line: rule.source.line };
  return match;
}

// src/runtime/shape.ts
function refuse(name) {
  throw new RulescError("invalid-rules", `\`${name}\` is not valid`);
}
function where(test) {
  return (value, name) => test(value) ? value : refuse(name);
}
function refine(check, test) {
  return (value, name) => {
    const checked = check(value, name);
    return test(checked) ? checked : refuse(name);
  };
}
var text = where((value) => typeof value === "string" && !/\p{Cs}/u.test(value));
var bool = where((value) => typeof value === "boolean");
var count = where((value) => Number.isSafeInteger(value) && value >= 0);
function oneOf(values) {
  return where((value) => values.includes(value));
}
function optional(check) {
  return (value, name) => value === void 0 ? void 0 : check(value, name);
}
function listOf(check, least = 0) {
  return (value, name) => {
    if (!Array.isArray(value) || value.length < least) refuse(name);
    const items = [];
    for (const item of value) items.push(check(item, name));
    return items;
  };
}
function recordOf(fields) {
  return (value, name) => {
    if (typeof value !== "object" || value === null) refuse(name);
    for (const key in value) if (!Object.hasOwn(fields, key)) refuse(key);
    const record = {};
    for (const key in fields) {
      const field = fields[key](value[key], key);
      if (field !== void 0) record[key] = field;
    }
    return record;
  };
}

// src/runtime/rule-set.ts
var PROTOCOLS = ["http", "https", "socks5_tcp", "socks5_udp"];
var texts = listOf(text);
var tokens = listOf(text, 1);
var origin = { source: optional(recordOf({ file: text, line: count })), lintIgnore: optional(texts) };
var checkPrefixRule = recordOf({
  pattern: listOf((position, name) => (Array.isArray(position) ? tokens : text)(position, name), 1),
  decision: oneOf(DECISIONS),
  justification: optional(text),
  canonicalMatching: optional(bool),
  ...origin
});
var checkNetworkRules = listOf(
  recordOf({
    host: refine(text, isNormalHost),
    protocol: oneOf(PROTOCOLS),
    decision: oneOf(["allow", "prompt", "forbidden"]),
    justification: optional(text),
    ...origin
  })
);
var headerFields = {
  platform: oneOf(["posix", "windows"]),
  hostExecutables: listOf(recordOf({ name: text, paths: texts, ...origin })),
  settings: optional(
    recordOf({
      wrappers: listOf(tokens),
      harmlessEnv: texts,
      programs: listOf(recordOf({ name: text, valueOptions: texts, bundles: bool }))
    })
  ),
  ignoreAllowRulesFor: optional(texts)
};
function hasNormalPaths({ platform, hostExecutables }) {
  return hostExecutables.every(
    ({ paths }) => paths.every((path) => splitRoot(path, platform)[0] && resolveProgram(path, platform)?.path === path)
  );
}
var checkHeader = refine(recordOf(headerFields), hasNormalPaths);
var ruleSet = recordOf({
  ...headerFields,
  prefixRules: listOf(checkPrefixRule),
  networkRules: checkNetworkRules
});
function checkRuleSet(rules) {
  return refine(() => ruleSet(rules, "rules"), hasNormalPaths)(rules, "paths");
}

// src/runtime/trie.ts
var FORK = 16;
var LOW_BITS = 6;
var EVERY_UNIT = -1;
function hashOf(token, sample) {
  const { length } = token;
  let hash = Math.imul(length, 2654435761);
  if (sample === EVERY_UNIT) {
    for (let index = 0; index < length; index++) hash = Math.imul(hash ^ token.charCodeAt(index), 2654435761);
  } else {
    for (let bits = sample; bits !== 0; bits &= bits - 1) {
      const index = 31 - Math.clz32(bits & -bits);
      if (index < length) hash = Math.imul(hash ^ token.charCodeAt(index), 2654435761);
    }
  }
  return hash >>> 2;
}
function firstSlot(hash, slotCount) {
  return slotCount < 32768 ? Math.imul(hash >>> 14, slotCount) >>> 16 : hash % slotCount;
}
function slotAt(node, slot) {
  return node + 3 + 2 * slot;
}
function tagOf(hash) {
  return hash >>> 8 & 63;
}
function tokenAt({ text: text2, starts }, number) {
  return Array.from(text2.subarray(starts[number], starts[number + 1]), (unit) => String.fromCharCode(unit)).join("");
}
function idsAt(nodes, node, ids) {
  const start = slotAt(node, nodes[node] >>> LOW_BITS);
  const end = Math.min(start + nodes[node + 2], nodes.length);
  for (let index = Math.max(start, 0); index < end; index++) ids.push(nodes[index]);
}
function searchOf(trie2) {
  const { nodes } = trie2;
  const tokens2 = new Array(trie2.starts.length);
  function childOf(node, slotCount, token) {
    const hash = hashOf(token, nodes[node + 1]);
    let slot = firstSlot(hash, slotCount);
    for (let probes = slotCount; probes > 0; probes--) {
      const child = nodes[slotAt(node, slot) + 1];
      if (!child) break;
      const key = nodes[slotAt(node, slot)];
      if ((key & 63) === tagOf(hash) && (tokens2[key >>> LOW_BITS] ??= tokenAt(trie2, key >>> LOW_BITS)) === token)
        return child;
      if (++slot === slotCount) slot = 0;
    }
    return 0;
  }
  function search(argv, ids, start, startDepth) {
    let found = 0;
    let node = start;
    for (let depth = startDepth; ; depth++) {
      const header = nodes[node];
      const slotCount = header >>> LOW_BITS;
      found |= header;
      if (ids !== void 0 && header & ALL_DECISIONS) idsAt(nodes, node, ids);
      if (slotCount === 0 || depth >= argv.length) break;
      if (header & FORK) {
        for (let slot = 0; start === 0 && slot < slotCount; slot++) {
          const chain = nodes[slotAt(node, slot) + 1];
          if (!chain) break;
          found |= search(argv, ids, chain, depth);
        }
        break;
      }
      node = childOf(node, slotCount, argv[depth]);
      if (node === 0) break;
    }
    return found & ALL_DECISIONS;
  }
  return (argv, ids) => search(argv, ids, 0, 0);
}

// src/runtime/trie-sample.ts
var MOST_TOKENS_SAMPLED = 1024;
var MOST_UNITS = 4;
function collidingPairs(tokens2, sample) {
  const hashes = tokens2.map((token) => hashOf(token, sample)).sort((left, right) => left - right);
  let pairs = 0;
  for (let index = 1, run = 0; index < hashes.length; index++) {
    run = hashes[index] === hashes[index - 1] ? run + 1 : 0;
    pairs += run;
  }
  return pairs;
}
function sampleFor(tokens2) {
  if (tokens2.length <= 2) return 0;
  if (tokens2.length > MOST_TOKENS_SAMPLED) return EVERY_UNIT;
  const reach = Math.min(31, Math.max(...tokens2.map((token) => token.length)));
  let best = 0;
  let fewest = collidingPairs(tokens2, best);
  for (let units = 0; 2 * fewest > tokens2.length; units++) {
    if (units === MOST_UNITS) return EVERY_UNIT;
    const chosen = best;
    for (let index = 0; index < reach && fewest > 0; index++) {
      const pairs = collidingPairs(tokens2, chosen | 1 << index);
      if (pairs < fewest) [best, fewest] = [chosen | 1 << index, pairs];
    }
    if (best === chosen) return EVERY_UNIT;
  }
  return best;
}

// src/runtime/trie-builder.ts
function buildTrie(rules, patternOf) {
  const patterns = rules.map(patternOf);
  const everyRule = [];
  const chainStart = new Int32Array(rules.length + 1);
  let budget = 256;
  patterns.forEach((pattern, id) => {
    chainStart[id + 1] = chainStart[id] + (pattern ? pattern.length + 1 : 0);
    if (pattern) everyRule.push(id);
    for (let depth = 0; pattern && depth < pattern.length; depth++) budget += 4 * widthOf(pattern[depth]);
  });
  const stateRules = [everyRule];
  const stateDepths = [0];
  const chains = new Int32Array(chainStart[rules.length]);
  const shared = /* @__PURE__ */ new Map();
  const addState = (ids, depth) => stateDepths.push(depth) && stateRules.push(ids) - 1;
  function stateOf(ids, depth) {
    if (typeof ids === "number") return chains[chainStart[ids] + depth] ||= addState(ids, depth);
    const key = `${depth}:${ids}`;
    return shared.get(key) ?? shared.set(key, addState(ids, depth)).get(key);
  }
  const numbers = /* @__PURE__ */ new Map();
  let nodes = new Int32Array(16);
  let size = 0;
  const addresses = [];
  function addNode(flags, edgeCount, idCount, sample = 0) {
    const slotCount = flags & FORK || edgeCount < 2 ? edgeCount : 3 * edgeCount;
    const node = size;
    addresses.push(node);
    size = slotAt(node, slotCount) + idCount;
    if (size > nodes.length) {
      const larger = new Int32Array(2 * size);
      larger.set(nodes);
      nodes = larger;
    }
    nodes[node] = slotCount << LOW_BITS | flags;
    nodes[node + 1] = sample;
    nodes[node + 2] = idCount;
    return size - idCount;
  }
  function addEdge(ids, token) {
    const node = addresses[addresses.length - 1];
    const slotCount = nodes[node] >>> LOW_BITS;
    const hash = hashOf(token, nodes[node + 1]);
    let slot = firstSlot(hash, slotCount);
    while (nodes[slotAt(node, slot) + 1]) slot = (slot + 1) % slotCount;
    nodes[slotAt(node, slot)] = (numbers.get(token) ?? numbers.set(token, numbers.size).size - 1) << LOW_BITS | tagOf(hash);
    nodes[slotAt(node, slot) + 1] = stateOf(ids, stateDepths[addresses.length - 1] + 1);
  }
  function addMergedNode(ids, depth) {
    const ending = ids.filter((id) => patterns[id].length === depth);
    const going = ids.filter((id) => patterns[id].length > depth);
    const mask = ending.reduce((bits, id) => bits | bitOf(rules[id].decision), 0);
    const cost = going.length > 1 ? going.reduce((sum, id) => sum + widthOf(patterns[id][depth]), 0) : 0;
    const edges = cost > budget ? void 0 : groupByToken(going, patterns, depth);
    const node = size;
    const idsStart = edges ? addNode(mask, edges.size, ending.length, sampleFor([...edges.keys()])) : addNode(mask | FORK, going.length, ending.length);
    nodes.set(ending, idsStart);
    if (edges) budget -= cost;
    else for (const [slot, id] of going.entries()) nodes[slotAt(node, slot) + 1] = stateOf(id, depth);
    edges?.forEach(addEdge);
  }
  for (let state = 0; state < stateRules.length; state++) {
    const ids = stateRules[state];
    const depth = stateDepths[state];
    const position = typeof ids === "number" ? patterns[ids][depth] : [];
    if (position === void 0) {
      const idsStart = addNode(bitOf(rules[ids].decision), 0, 1);
      nodes[idsStart] = ids;
    } else if (typeof position === "string") {
      addNode(0, 1, 0);
      addEdge(ids, position);
    } else addMergedNode(typeof ids === "number" ? [ids] : ids, depth);
  }
  for (const node of addresses) {
    for (let word = slotAt(node, nodes[node] >>> LOW_BITS) - 1; word > slotAt(node, 0); word -= 2)
      nodes[word] = addresses[nodes[word]];
  }
  const starts = new Int32Array(numbers.size + 1);
  for (const [token, number] of numbers) starts[number + 1] = starts[number] + token.length;
  const joined = [...numbers.keys()].join("");
  return {
    nodes: nodes.slice(0, size),
    text: new Uint16Array(joined.length).map((_, at) => joined.charCodeAt(at)),
    starts
  };
}
function widthOf(position) {
  return typeof position === "string" ? 1 : position.length;
}
function groupByToken(ids, patterns, depth) {
  const groups = /* @__PURE__ */ new Map();
  for (const id of ids) {
    for (const token of alternativesOf(patterns[id][depth])) {
      const group = groups.get(token) ?? id;
      if (typeof group === "number") groups.set(token, group === id ? id : [group, id]);
      else if (group[group.length - 1] !== id) group.push(id);
    }
  }
  return groups;
}

// src/runtime/table.ts
function programKey(program) {
  if (/^[a-z\d_-]*$/.test(program)) return program;
  return foldToken(baseName(program)).replace(/^=|\.exe$/g, "");
}
function prefixRulesOf(contents) {
  return Array.from({ length: contents.ruleCount }, (_, id) => contents.rule(id));
}
function buildTries(rules) {
  let byProgram;
  return {
    exact: buildTrie(rules, (rule) => rule.canonicalMatching ? void 0 : rule.pattern),
    folded: buildTrie(
      rules,
      (rule) => rule.canonicalMatching ? rule.pattern.map((position) => alternativesOf(position).map(foldToken)) : void 0
    ),
    foldedDepth: rules.reduce((depth, rule) => Math.max(depth, rule.canonicalMatching ? rule.pattern.length : 0), 0),
    get byProgram() {
      return byProgram ??= buildTrie(rules, (rule) => [
        rule.decision === "allow" ? "allow" : "restrict",
        alternativesOf(rule.pattern[0]).map(programKey)
      ]);
    }
  };
}
function createTable(contents, tries2 = buildTries(prefixRulesOf(contents)), hosts = () => resolveHosts(contents.networkRules())) {
  const { exact, folded, foldedDepth } = tries2;
  let byProgram;
  return {
    ...contents,
    tries: tries2,
    hosts,
    foldedDepth,
    searchExact: searchOf(exact),
    searchFolded: searchOf(folded),
    searchByProgram: (argv, ids) => (byProgram ??= searchOf(tries2.byProgram))(argv, ids)
  };
}

// src/runtime/policy.ts
var PARTS = /* @__PURE__ */ Symbol.for("rulesc.policy");
function partsOf(policy) {
  const parts = policy?.[PARTS];
  if (!parts) throw new RulescError("invalid-policy", "expected a policy from loadPolicy, createPolicy or compile");
  return parts;
}
function mergeHeaders(base, top) {
  if (base.platform !== top.platform) {
    throw new RulescError("platform-mismatch", `cannot lay a ${top.platform} policy over a ${base.platform} one`);
  }
  const merged = { ...base, ...top, hostExecutables: [...base.hostExecutables, ...top.hostExecutables] };
  if (base.ignoreAllowRulesFor && top.ignoreAllowRulesFor) {
    merged.ignoreAllowRulesFor = [...base.ignoreAllowRulesFor, ...top.ignoreAllowRulesFor];
  }
  if (base.settings && top.settings) {
    merged.settings = {
      wrappers: [...base.settings.wrappers, ...top.settings.wrappers],
      harmlessEnv: [...base.settings.harmlessEnv, ...top.settings.harmlessEnv],
      programs: [...base.settings.programs, ...top.settings.programs]
    };
  }
  return merged;
}
function ruleSetOf({ views, header }) {
  return {
    ...header,
    prefixRules: views.flatMap(({ table, mask }) => prefixRulesOf(table).filter((rule) => bitOf(rule.decision) & mask)),
    networkRules: views.flatMap(({ table }) => table.networkRules())
  };
}
function policyOfViews(views) {
  const header = views.map((view) => view.table.header).reduce(mergeHeaders);
  const matcher = createMatcher(views, header.platform, executablesByName(header.hostExecutables, header.platform));
  const parts = { views, header, matcher };
  const policy = {
    decide: matcher.decide,
    match: matcher.match,
    ...createHostMatcher(() => views.flatMap((view) => view.table.hosts())),
    overlay: (top) => policyOfViews([...views, ...partsOf(top).views]),
    withoutAllowRules: () => policyOfViews(views.map(({ table, mask }) => ({ table, mask: mask & RESTRICTIONS }))),
    rules: () => checkRuleSet(ruleSetOf(parts))
  };
  return Object.freeze(Object.defineProperty(policy, PARTS, { value: parts }));
}
function policyOfTable(table) {
  return policyOfViews([{ table, mask: ALL_DECISIONS }]);
}
function adoptRuleSet({ prefixRules, networkRules, ...header }) {
  return policyOfTable(
    createTable({
      header,
      ruleCount: prefixRules.length,
      rule: (id) => prefixRules[id],
      networkRules: () => networkRules
    })
  );
}
function createPolicy(rules) {
  return adoptRuleSet(checkRuleSet(rules));
}

// src/runtime/evaluate.ts
function evaluate(policy, argv, options) {
  const { matcher, header } = partsOf(policy);
  return evaluateWith(matcher.match, header.platform, argv, options);
}

// src/runtime/container.ts
import { Unpackr } from "msgpackr/unpack-no-eval";
var MAGIC = [137, 114, 117, 108, 101, 115, 99, 10];
var FORMAT_VERSION = 1;
var CHECKSUM_AT = 8;
var VERSION_AT = 12;
var LENGTH_AT = 16;
var SECTIONS_AT = 20;
var MAX_TABLE_BYTES = 256 * 2 ** 20;
var unpackr = new Unpackr({ useRecords: false, mapsAsObjects: true, structuredClone: false });
function viewOf(bytes) {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}
function checksumOf(table) {
  const view = viewOf(table);
  const lastWord = table.length - 4;
  let sum = 0;
  let at = VERSION_AT;
  for (; at <= lastWord; at += 4) sum = Math.imul((sum << 13 | sum >>> 19) ^ view.getInt32(at, true), 2654435761);
  for (; at < table.length; at++) sum = Math.imul(sum ^ table[at], 2654435761);
  return sum >>> 0;
}
function isTable(bytes) {
  return MAGIC.every((byte, index) => bytes[index] === byte);
}
function damaged(why) {
  throw new RulescError("invalid-table", `not a usable table: ${why}`);
}
function unguard(value) {
  if (typeof value === "string") return value[0] === "\0" ? value.slice(1) : value;
  if (typeof value === "object" && value !== null && !ArrayBuffer.isView(value)) {
    const fields = value;
    for (const key in fields) fields[key] = unguard(fields[key]);
  }
  return value;
}
function decode(bytes, check) {
  try {
    return check(unguard(unpackr.unpack(bytes)), "section");
  } catch {
    return damaged("a section is missing or malformed");
  }
}
var binary = where(ArrayBuffer.isView);
var sectionList = listOf(
  where((item) => Array.isArray(item) && typeof item[0] === "string" && ArrayBuffer.isView(item[2]))
);
function openContainer(bytes, kind, knownTags) {
  if (!ArrayBuffer.isView(bytes) || !isTable(bytes)) damaged("it does not start like one");
  if (bytes.length > MAX_TABLE_BYTES) damaged("it is past the limit of 256 MiB");
  const view = viewOf(bytes);
  if (bytes.length < SECTIONS_AT || view.getUint32(LENGTH_AT, true) !== bytes.length) damaged("its length is wrong");
  if (view.getUint32(CHECKSUM_AT, true) !== checksumOf(bytes)) damaged("its checksum is wrong");
  const tooNew = (what) => damaged(`its ${what} needs a newer rulesc`);
  if (view.getUint32(VERSION_AT, true) !== FORMAT_VERSION) tooNew("format version");
  const sections = decode(bytes.subarray(SECTIONS_AT), sectionList);
  const otherKind = kind === "rules" ? "programs" : "rules";
  if (sections[0]?.[0] === otherKind) {
    throw new RulescError("wrong-table-kind", `this table holds ${otherKind}, not ${kind}`);
  }
  const byTag = new Map(sections.map(([tag, , content]) => [tag, content]));
  if (byTag.size < sections.length) damaged("a section is repeated");
  for (const [tag, required] of sections)
    if (required && !knownTags.includes(tag)) tooNew(`section ${JSON.stringify(tag)}`);
  return byTag;
}

// src/runtime/loader.ts
var TRIES_TAG = "tries/2";
var HOSTS_TAG = "hosts/1";
var LITTLE_ENDIAN = new Uint8Array(Uint16Array.of(1).buffer)[0] === 1;
var ownBytes = (value, name) => new Uint8Array(binary(value, name));
var words = (value, name) => new Int32Array(ownBytes(value, name).buffer);
var trie = recordOf({
  nodes: words,
  text: (value, name) => new Uint16Array(ownBytes(value, name).buffer),
  starts: words
});
var tries = recordOf({ exact: trie, folded: trie, foldedDepth: count, byProgram: trie });
var rulesSection = recordOf({ files: listOf(text), ends: ownBytes, records: ownBytes });
var hostList = listOf(refine(listOf(text), (entry) => DECISIONS.some((decision) => decision === entry[1])));
function loadPolicy(bytes) {
  const sections = openContainer(bytes, "rules", ["rules", "header", "network"]);
  const { files, ends, records } = decode(sections.get("rules"), rulesSection);
  const ruleCount = ends.length >>> 2;
  const endOf = (id) => id < 0 ? 0 : viewOf(ends).getUint32(4 * id, true);
  const ruleRecord = (record, name) => {
    const [pattern, decision, file, line, justification, canonicalMatching, lintIgnore] = record;
    const fields = {
      pattern,
      decision: DECISIONS[decision],
      justification: justification ?? void 0,
      canonicalMatching: canonicalMatching ?? void 0,
      source: file === null ? void 0 : { file: files[file], line },
      lintIgnore
    };
    return checkPrefixRule(fields, name);
  };
  const decoded = /* @__PURE__ */ new Map();
  function rule(id) {
    let found = decoded.get(id);
    if (!found) {
      if (!(id >= 0 && id < ruleCount)) damaged("its index names no rule");
      found = decode(records.subarray(endOf(id - 1), endOf(id)), ruleRecord);
      decoded.set(id, found);
    }
    return found;
  }
  const network = new Uint8Array(sections.get("network") ?? damaged("a section is missing"));
  const hosts = sections.has(HOSTS_TAG) ? new Uint8Array(sections.get(HOSTS_TAG)) : void 0;
  const networkRules = () => decode(network, checkNetworkRules);
  return policyOfTable(
    createTable(
      { header: decode(sections.get("header"), checkHeader), ruleCount, rule, networkRules },
      LITTLE_ENDIAN && sections.has(TRIES_TAG) ? decode(sections.get(TRIES_TAG), tries) : void 0,
      hosts && (() => decode(hosts, hostList))
    )
  );
}
export {
  RulescError,
  createPolicy,
  evaluate,
  loadPolicy,
  segments
};
