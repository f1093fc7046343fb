import { readFileSync } from "node:fs";
import fc from "fast-check";
import { toBytes } from "rulesc";
import { judge } from "rulesc/judge";
import { createPolicy, loadPolicy } from "rulesc/runtime";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { encode, writeContainer } from "../../src/emit/container-writer.ts";
import { CHECKSUM_AT, checksumOf, openContainer, VERSION_AT, viewOf } from "../../src/runtime/table/container.ts";
import { HOSTS_TAG, TRIES_TAG } from "../../src/runtime/table/loader.ts";
import { holds, policyOf, readText, throwsCode } from "../support/helpers.js";

const policy = policyOf(readText("test/compat/v1/policy.rules"));
const bytes = toBytes(policy);
const REQUIRED = ["rules", "header", "network"];
const sections = [...openContainer(bytes, "rules", REQUIRED)].map(([tag, content]) => [
  tag,
  REQUIRED.includes(tag),
  content,
]);

function withChecksum(table) {
  viewOf(table).setUint32(CHECKSUM_AT, checksumOf(table), true);
  return table;
}

test("every truncation and every altered byte is refused", () => {
  for (let at = 0; at < bytes.length; at++) {
    throwsCode(() => loadPolicy(bytes.subarray(0, at)), "invalid-table");
    throwsCode(() => loadPolicy(bytes.with(at, bytes[at] ^ (1 << (at % 8)))), "invalid-table");
  }
  for (const other of [Uint8Array.of(...bytes, 0), undefined, "text"])
    throwsCode(() => loadPolicy(other), "invalid-table");
});

/** Alters a few bytes of a table and repairs its checksum. Loading and `ask` may throw only one of `codes`. */
function survivesDamage(table, codes, runs, ask) {
  const byte = fc.oneof(fc.nat(255), fc.constantFrom(0, 0x7f, 0xc1, 0xd4, 0xdb, 0xdd, 0xdf, 0xff));
  const edits = fc.array(fc.tuple(fc.noBias(fc.nat(table.length - 1)), byte), { minLength: 1, maxLength: 5 });
  let answered = 0;
  holds(
    fc.property(edits, (changes) => {
      try {
        ask(loadPolicy(withChecksum(changes.reduce((altered, [at, value]) => altered.with(at, value), table))));
        answered++;
      } catch (error) {
        if (!codes.includes(error.code)) throw error;
      }
    }),
    runs,
  );
  assert.ok(answered > runs / 10, "too few mutations got past the loader to test the search");
}

test("with the checksum repaired, a table answers or throws the typed error", () => {
  survivesDamage(bytes, ["invalid-table"], 4000, (loaded) => {
    for (const argv of [
      ["git", "push", "-f"],
      ["/usr/bin/git", "status"],
      ["STRASSE", "É"],
      ["x", ..."aaaaaaaaaaaa"],
    ]) {
      loaded.decide(argv);
      loaded.match(argv);
    }
    loaded.domains();
    loaded.rules();
  });
});

test("so does one with .rulesc rules, whose damaged patterns are invalid rules", () => {
  const table = new Uint8Array(readFileSync(new URL("../compat/v1/effects/policy.bin", import.meta.url)));
  survivesDamage(table, ["invalid-table", "invalid-rules"], 1500, (loaded) => {
    judge(loaded, "git push a main; psql -c $A_TOKEN; ship a; curl a.test > .env", { cwd: "/a", home: "/b" });
    loaded.rules();
  });
});

test("a newer version or an unknown required section is refused; an ignorable one is passed over", () => {
  throwsCode(() => loadPolicy(withChecksum(bytes.with(VERSION_AT, 2))), "invalid-table");
  throwsCode(() => loadPolicy(writeContainer([...sections, ["later", true, encode(1)]])), "invalid-table");
  assert.equal(loadPolicy(writeContainer([...sections, ["later", false, encode(1)]])).rules(), policy.rules());
});

test("indexes that the loader does not know are rebuilt from the rules", () => {
  const indexes = sections.flatMap(([tag, required]) => (required ? [] : tag));
  assert.equal(indexes, [HOSTS_TAG, TRIES_TAG]);
  for (const index of indexes) {
    // Its content is of no known layout, so a loader that read it would fail.
    const later = sections.map((section) => (section[0] === index ? [`${index}0`, false, encode(1)] : section));
    assert.equal(toBytes(loadPolicy(writeContainer(later))), bytes, index);
  }
});

test("loading and deciding decode no rule", () => {
  const start = Buffer.from(bytes).indexOf("rewrites history");
  const loaded = loadPolicy(withChecksum(bytes.with(start - 1, 0xc1)));
  assert.is(loaded.decide(["git", "push", "-f"]), "forbidden");
  throwsCode(() => loaded.match(["git", "push", "-f"]), "invalid-table");
});

test("a table loads from any offset, and does not change with the caller's buffer", () => {
  const buffer = Buffer.concat([Buffer.alloc(3), bytes]).subarray(3);
  const loaded = loadPolicy(buffer);
  buffer.fill(0);
  assert.equal([loaded.rules(), loaded.domains()], [policy.rules(), policy.domains()]);
});

test("text that MessagePack libraries alter comes back whole", () => {
  const awkward = ["__proto__", `\ufeff${"x".repeat(200)}`, "\0", "\0\ufeff", "😀".repeat(40_000), ""];
  const rules = {
    platform: "posix",
    prefixRules: awkward.map((text) => ({
      pattern: [text, [text]],
      decision: "prompt-user",
      justification: text,
      source: { file: text, line: 1 },
    })),
    networkRules: [{ host: "__proto__", protocol: "https", decision: "forbidden", justification: awkward[1] }],
    hostExecutables: [{ name: "__proto__", paths: [] }],
  };
  const loaded = loadPolicy(toBytes(createPolicy(rules)));
  assert.equal(loaded.rules(), rules);
  for (const text of awkward) assert.is(loaded.decide([text, text]), "prompt-user");
});

test.run();
