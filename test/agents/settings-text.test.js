import { createHash } from "node:crypto";
import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { stateOf, trustOf, withoutTrust, withTrust } from "../../src/agents/codex/trust.ts";
import { FAILED } from "../../src/agents/hook-line.ts";
import { hooksIn, valueOfSettings, withEntries, withoutEntries } from "../../src/agents/settings-text.ts";
import { asJson, holds } from "../support/helpers.js";

const SHAPE = { isFlat: false, required: {} };
const group = (command) => ({ matcher: "Bash", hooks: [{ type: "command", command }] });
const entriesWith = (flag) => ({ Pre: group(`a ${flag} ${FAILED}`), Ask: group(`a ${flag} ${FAILED}`) });
const theirs = fc.array(fc.constant(group("theirs")), { maxLength: 2 });
const events = fc.record({ Pre: theirs, Stop: theirs, Ask: theirs }, { requiredKeys: [] });
const settings = fc.record(
  { model: fc.constant("a // b"), hooks: events, version: fc.constant(1), z: fc.constant([]) },
  { requiredKeys: [] },
);
const gap = fc.constantFrom("", "", "", " ", "\n", "\n  ", "\n\n\t", " // a, }\n", "/* , */", "\n  // b\n  ", "  \n");

/** The value, with any space or comment between its tokens. */
const textOf = (value) =>
  fc.tuple(fc.infiniteStream(gap), fc.boolean(), fc.constantFrom("", "\ufeff")).map(([gaps, isCrlf, mark]) => {
    const tokens = JSON.stringify(value).match(/"[^"]*"|./g);
    const text = mark + gaps.next().value + tokens.map((token) => token + gaps.next().value).join("");
    return isCrlf ? text.replaceAll("\n", "\r\n") : text;
  });
const tidyTextOf = (value) =>
  fc.constantFrom(0, 2, 4, "\t").map((indent) => `${JSON.stringify(value, null, indent)}\n`);
const texts = fc.oneof(
  settings.chain(textOf),
  settings.chain(tidyTextOf),
  fc.constantFrom("", "\n", "\ufeff", "// a", "/* a */\r\n"),
);
const shapes = fc.record({ isFlat: fc.boolean(), required: fc.constantFrom({}, { version: 1 }) });

test("adding changes only our entries, adding again nothing, and taking out gives back the same bytes", () => {
  const law = (text, shape) => {
    const found = {};
    const added = withEntries(text, entriesWith("-a"), shape, found);
    const expected = { ...shape.required, ...asJson(valueOfSettings(text)) };
    const lists = shape.isFlat ? expected : (expected.hooks ??= {});
    for (const [event, item] of Object.entries(entriesWith("-a"))) (lists[event] ??= []).push(item);
    assert.equal(asJson(valueOfSettings(added)), expected);
    if (text.includes("\r\n")) assert.not.match(added, /[^\r]\n/);
    assert.is(withEntries(added, entriesWith("-a"), shape, found), added);
    const changed = withEntries(added, entriesWith("-b"), shape, found);
    assert.is(changed, added.replaceAll("a -a", "a -b"));
    assert.is(withoutEntries(changed, shape, asJson(found)), text);
  };
  holds(fc.property(texts, shapes, law), 1500);
});

test("wherever our entry has come to stand, taking it out leaves the others, and the comments around", () => {
  const ours = group(FAILED);
  const mixed = { matcher: "Bash", hooks: [...ours.hooks, ...group("theirs").hooks] };
  const lists = fc.shuffledSubarray([ours, mixed, group("theirs"), group("theirs")], { minLength: 1 });
  const law = ([list, text]) => {
    const rest = withoutEntries(text, SHAPE, {});
    const left = list.filter((item) => item !== ours).map(() => group("theirs"));
    assert.equal(asJson(valueOfSettings(rest)).hooks?.Pre ?? [], left);
    if (!list.includes(ours) && !list.includes(mixed)) assert.is(rest, text);
    const commentsIn = (part) => part.match(/\/[/*].*/g)?.map((line) => line.slice(0, 4)) ?? [];
    const before = commentsIn(text.slice(0, text.indexOf('"hooks"')));
    assert.equal(commentsIn(rest).slice(0, before.length), before);
  };
  holds(
    fc.property(
      lists.chain((list) => fc.tuple(fc.constant(list), textOf({ a: 1, hooks: { Pre: list } }))),
      law,
    ),
    600,
  );
});

test("an entry follows the file's own layout", () => {
  const added = withEntries('{\n\t"a": 1 // why\n}\n', { Pre: { command: FAILED } }, SHAPE, {});
  const lines = [
    '\t"a": 1, // why',
    '\t"hooks": {',
    '\t\t"Pre": [',
    "\t\t\t{",
    `\t\t\t\t"command": "${FAILED}"`,
    "\t\t\t}",
    "\t\t]",
    "\t}",
  ];
  assert.is(added, `{\n${lines.join("\n")}\n}\n`);
});

test("a file that does not parse, or that could be read in two ways, is refused with its line", () => {
  const faults = {
    '{\n"a": 1,\n}': /line 3: .*a comma stands before/,
    '{\n"a" 1}': /line 2: this is not JSON: colon expected/,
    "[]": /not a JSON object/,
    '{"hooks": []}': /"hooks" is not an object/,
    '{"hooks": {"Pre": {}}}': /"Pre" is not a list/,
    '{"hooks": {},\n"hooks": {}}': /line 2: the key "hooks" stands twice/,
  };
  for (const [text, message] of Object.entries(faults))
    assert.throws(() => withEntries(text, entriesWith(""), SHAPE, {}), message);
});

const sha256 = (text) => createHash("sha256").update(text).digest("hex");

test("a hook's key and hash are those that Codex 0.177.3 gave", () => {
  const item = {
    matcher: "^Bash$",
    hooks: [{ type: "command", command: "rulesc hook codex", timeout: 10, onFailure: "block" }],
  };
  const [, hook] = hooksIn(JSON.stringify({ hooks: { PreToolUse: [group("theirs"), item] } }), SHAPE);
  assert.equal(trustOf("/a/hooks.json", hook, sha256), {
    key: "/a/hooks.json:pre_tool_use:1:0",
    hash: "sha256:de47ca5ee133da9b4188a6ade3a3721d4b00cc1393825a0cf4df4b59cc1c53b5",
  });
});

test("trust is added to Codex's settings, renewed, and taken out again", () => {
  const trusts = (hash) => ["pre", "ask"].map((event) => ({ key: `/a "b"/hooks.json:${event}:0:0`, hash }));
  for (const config of [
    "",
    'model = "a"',
    "# a\r\n[b]\r\nc = 1\r\n",
    '[hooks.state."/c:pre:0:0"]\ntrusted_hash = "x"\n',
  ]) {
    const trusted = trusts("sha256:1").reduce(withTrust, config);
    assert.equal(
      [config, trusted].map((text) => stateOf(text, trusts("sha256:1")[1])),
      ["untrusted", "trusted"],
    );
    assert.is(stateOf(trusted, trusts("sha256:2")[0]), "changed");
    assert.is(withoutTrust(trusts("sha256:2").reduce(withTrust, trusted), '/a "b"/hooks.json'), config);
    assert.is(
      withoutTrust(`${trusted}[later]\n`, '/a "b"/hooks.json').replace(/\n?\[later\]\n$/, ""),
      config.replace(/\n$/, ""),
    );
  }
  assert.throws(() => withTrust("hooks = { state = {} }", trusts("sha256:1")[0]), /with \/hooks/);
});

test.run();
