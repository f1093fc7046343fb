// Rules and literal commands over few words, so that they collide in most runs.
import { posix } from "node:path";
import fc from "fast-check";
import { createPolicy } from "rulesc/runtime";
import { EMPTY } from "./generators.js";
import { IN_PROJECT } from "./helpers.js";

const pick = fc.constantFrom;
const some = (item) => fc.array(item, { minLength: 1, maxLength: 2 });
const plain = (value) => JSON.parse(JSON.stringify(value));

const shipPattern = fc
  .tuple(
    pick("ship", "ship", "zap", "{ship,zap}", "s*p"),
    pick([], [], ["--k=a"], ["--k=*"], ["[--k=a]"]),
    fc.array(pick("a", "b", "*", "{a,b}", "a*", "[b]", "..."), { maxLength: 3 }),
    pick([], ["..."]),
  )
  .map((parts) => parts.flat().join(" "));
const PATTERNS = {
  patterns: fc.oneof(shipPattern, shipPattern, pick("{cat,tee,rm,curl,printenv,echo} ...", "rm ...", "cat ...")),
  paths: pick("./**", "./src/**", "./src/*.key", "./{src,out}/x.key", "~/**", "~/safe/**", "/**", "/tmp/**"),
  hosts: pick("a.test", "*.a.test", "b.test", "*"),
  names: pick("A_KEY", "*_KEY", "B*"),
};
const ACCESS = { paths: ["read", "write", "delete"], names: ["read", "set"] };
const LISTS = { patterns: "commandRules", paths: "pathRules", hosts: "hostRules", names: "envRules" };

export const keyOf = (rule) => Object.keys(LISTS).find((key) => key in rule);
export const exceptionFor = (rule) => PATTERNS[keyOf(rule)];

const ruleWith = (decision) =>
  pick("patterns", "patterns", "patterns", "paths", "paths", "hosts", "names").chain((key) =>
    fc
      .record({
        [key]: some(PATTERNS[key]),
        access: ACCESS[key] ? fc.subarray(ACCESS[key], { minLength: 1 }) : pick(undefined),
        decision,
        unless: fc.oneof(pick(undefined), some(PATTERNS[key])),
        id: pick(undefined, "one"),
        justification: pick(undefined, "\ufeffWhy."),
      })
      .map(plain),
  );

export const allowRule = ruleWith(pick("allow"));
export const restriction = ruleWith(pick("prompt", "forbidden"));
export const rules = fc
  .tuple(fc.array(allowRule, { maxLength: 6 }), fc.array(restriction, { maxLength: 3 }), fc.boolean())
  .map(([allowing, restricting, isBroad]) => [
    ...(isBroad ? [{ patterns: ["{cat,tee,rm,curl,printenv,echo} ..."], decision: "allow" }] : []),
    ...allowing,
    ...restricting,
  ]);

export function policyWith(list, more = {}) {
  const lists = {};
  for (const rule of list) (lists[LISTS[keyOf(rule)]] ??= []).push(rule);
  return createPolicy({ ...EMPTY, ...lists, ...more });
}

const path = pick(
  "src/x.key",
  "SRC/x.key",
  "src/y.txt",
  "out/../src/x.key",
  "out/x.key",
  "../safe/z",
  "/tmp/z",
  "/etc/z",
);
const onPath = (kind, text, isTree = false) => ({ kind, target: posix.resolve(IN_PROJECT.cwd, text), isTree });
const commandOf = (script, effects) => {
  const [program, ...words] = script.replace(/^\w+=1 | > .*/g, "").split(" ");
  const [options, operands] = [true, false].map((is) => words.filter((word) => word.startsWith("-") === is));
  return { script, program, operands, options, effects };
};
const shipCommand = fc
  .tuple(pick("ship", "ship", "zap"), fc.array(pick("a", "b", "ab"), { maxLength: 3 }), fc.subarray(["--k=a", "--k=b"]))
  .map((parts) => commandOf(parts.flat().join(" "), []));

export const literalCommand = fc.oneof(
  shipCommand,
  shipCommand,
  shipCommand,
  some(path).map((texts) =>
    commandOf(
      `cat ${texts.join(" ")}`,
      texts.map((text) => onPath("read", text)),
    ),
  ),
  path.map((text) => commandOf(`tee ${text}`, [onPath("write", text)])),
  path.map((text) => commandOf(`echo a > ${text}`, [onPath("write", text)])),
  path.map((text) => commandOf(`rm ${text}`, [onPath("delete", text)])),
  pick("src", "../safe", "..", "/tmp").map((text) => commandOf(`rm -r ${text}`, [onPath("delete", text, true)])),
  pick("a.test", "x.a.test", "b.test").map((target) =>
    commandOf(`curl https://${target}/`, [{ kind: "host", target }]),
  ),
  pick("A_KEY", "B_KEY", "BOOT").chain((target) =>
    pick(
      commandOf(`printenv ${target}`, [{ kind: "$read", target }]),
      commandOf(`${target}=1 echo a`, [{ kind: "$set", target }]),
    ),
  ),
);

/** The laws hold where nothing is certain, too. */
const OPEN_SCRIPTS = [
  'ship "$x" a',
  "ship a* --k b",
  '"$x" a',
  'cat "$x"',
  "cat src/* < out/x.key",
  'rm -r "$x"',
  "cd src; rm x.key",
  "find . -name '*.key' -delete",
  'curl "https://$x.a.test/"',
  "printenv",
  "zap src/x.key",
  "timeout 1 ship a | tee /tmp/z",
  "sudo --user ship zap a",
];

export const scripts = fc.array(
  fc.oneof(
    literalCommand.map(({ script }) => script),
    pick(...OPEN_SCRIPTS),
  ),
  { minLength: 15, maxLength: 15 },
);
