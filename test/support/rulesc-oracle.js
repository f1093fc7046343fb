// What `.rulesc` rules say of one literal command, by regular expressions over a flat list. It shares no code with src/.
//
// A command is { program, operands, options, effects }. Its options have the form `--name=value` and stand last, and an
// effect is { kind, target, isTree }, whose target is an absolute path, a host or a variable's name.
const ORDER = ["allow", undefined, "prompt", "forbidden"];
const [HOME, PROJECT] = ["/home/user", "/home/user/project"];

export const rankOf = (answer) => ORDER.indexOf(answer);
export const strictest = (answers) => ORDER[Math.max(...answers.map(rankOf))];

const sourceOf = (glob, star) =>
  glob.replace(
    /\/\*\*|^\*\*|[*.{},]/g,
    (found) => ({ "/**": "(/.*)?", "**": ".*", "*": star, ".": "\\.", "{": "(", "}": ")", ",": "|" })[found],
  );
const fits = (glob, text) => new RegExp(`^${sourceOf(glob, ".*")}$`).test(text);

function matchesCommand(pattern, { program, operands, options }, isClosed) {
  const [head, ...words] = pattern.split(" ");
  const takesMore = words.at(-1) === "...";
  const [wanted, rest] = [true, false].map((is) => words.filter((word) => /^\[?-/.test(word) === is));
  const bare = (word) => word.replace(/[[\]]/g, "");
  const shape = rest.map((word) =>
    word === "..." ? "( \\S+)*" : `( ${sourceOf(bare(word), "\\S*")})${word[0] === "[" ? "?" : ""}`,
  );
  const line = operands.map((operand) => ` ${operand}`).join("");
  const isSpelled = (option) => wanted.some((word) => fits(bare(word), option));
  return (
    fits(head, program) &&
    new RegExp(`^${shape.join("")}${isClosed ? "" : "( \\S+)*"}$`).test(line) &&
    wanted.every((word) => word[0] === "[" || options.some((option) => fits(word, option))) &&
    (!isClosed || options.every((option) => isSpelled(option) || (takesMore && wanted.length === 0)))
  );
}

const anchored = (pattern) => pattern.replace(/^~/, HOME).replace(/^\.(?=\/|$)/, PROJECT);
const fitsPath = (pattern, path, flags) => new RegExp(`^${sourceOf(anchored(pattern), "[^/]*")}$`, flags).test(path);

function matchesEffect(rule, effect) {
  const { kind, target, isTree } = effect;
  const isAllow = rule.decision === "allow";
  const { paths, hosts, names, access = ["host"], unless = [] } = rule;
  const own = hosts ? kind === "host" : names ? kind.startsWith("$") : ["read", "write", "delete"].includes(kind);
  if (!own || !(access.includes(kind.replace("$", "")) || (kind === "delete" && !isAllow && access.includes("write"))))
    return false;
  if (!paths) return (hosts ?? names).some((each) => fits(each, target)) && !unless.some((each) => fits(each, target));
  const covers = (pattern) => fitsPath(pattern, target) && (!isTree || fitsPath(pattern, `${target}/any/thing`));
  const foldersOf = (pattern) =>
    [...anchored(pattern).matchAll(/\//g)].map(({ index, input }) => input.slice(0, index));
  const touches = (pattern) =>
    [pattern, ...(isTree ? foldersOf(pattern) : [])].some((each) => fitsPath(each, target, "i"));
  return isAllow ? paths.some(covers) && !unless.some(touches) : paths.some(touches) && !unless.some(covers);
}

function matches(rule, command) {
  if (!rule.patterns) return command.effects.some((effect) => matchesEffect(rule, effect));
  const isAllow = rule.decision === "allow";
  return (
    rule.patterns.some((pattern) => matchesCommand(pattern, command, isAllow)) &&
    !rule.unless?.some((pattern) => matchesCommand(pattern, command, !isAllow))
  );
}

export function oracle(rules, command) {
  const found = rules.filter((rule) => rule.decision !== "allow" && matches(rule, command));
  if (found.length > 0) return strictest(found.map(({ decision }) => decision));
  // An operand or a value of a program that the catalog lacks may be a path that it reads.
  const guesses = /^(?:ship|zap)$/.test(command.program) ? [...command.operands, ...command.options] : [];
  const effects = guesses.map((word) => ({ kind: "read", target: `${PROJECT}/${word.replace(/^.*=/, "")}` }));
  if (rules.some((rule) => rule.paths && rule.decision !== "allow" && matches(rule, { effects }))) return "prompt";
  const allowing = rules.filter(({ decision }) => decision === "allow");
  const isProved = (effect) =>
    effect.kind === "$read" ||
    (effect.kind === "read" && `${effect.target}/`.startsWith(`${PROJECT}/`)) ||
    allowing.some((rule) => !rule.patterns && matchesEffect(rule, effect));
  return allowing.some((rule) => rule.patterns && matches(rule, command)) && command.effects.every(isProved)
    ? "allow"
    : undefined;
}
