import { basename } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { faultsOf } from "../../scripts/build-catalog.mjs";
import { catalogFiles, pack, readEntries } from "../../scripts/catalog-files.mjs";
import { Work } from "../../src/base/limits.ts";
import { Catalog } from "../../src/catalog/catalog.ts";
import { Collector } from "../../src/invocation/commands.ts";
import { faultsOfExamples, settingsFor } from "../../src/invocation/examples.ts";

const catalog = new Catalog();

for (const file of catalogFiles()) {
  test(`the examples of ${basename(file)} have the effects that they state`, () => {
    assert.equal(
      readEntries([file]).flatMap(({ name, entry }) => faultsOfExamples(name, entry, catalog)),
      [],
    );
  });
}

test("it holds at least 300 programs", () => assert.ok(catalog.names().length >= 300));

test("a script decodes only the programs and subcommands that it names", () => {
  const { index, records } = pack(readEntries());
  const decoded = new Set();
  let size = 0;
  function recordAt(start, length) {
    decoded.add(new RegExp(`^\\S+ (\\S+) ${start} `, "m").exec(index)?.[1] ?? "a subcommand");
    size += length;
    return records.slice(start, start + length);
  }
  const collector = new Collector(settingsFor(new Catalog([], { index, recordAt })), new Work());
  collector.read([{ kind: "script", script: "sudo git log | gsed 1q; frobnicate" }], ["/repo"], {
    dialect: { shell: "bash" },
  });
  assert.equal([...decoded].sort(), ["a subcommand", "git", "sed", "sudo"]);
  assert.ok(size < JSON.stringify(readEntries().find(({ name }) => name === "git")).length / 2);
});

test("the build refuses an entry that is wrong, undescribed or there twice", async () => {
  const entry = (name, fields) => ({ file: "a.toml", name, entry: { about: "x", examples: {}, ...fields } });
  const entries = [entry("a", { operands: "raed" }), entry("b", { like: "c" }), entry("d", { about: "" })];
  assert.equal(await faultsOf(entries), [
    'a.toml: a.operands: "raed" is not a role',
    "a.toml: b.like: no entry is named `c`",
    "a.toml: d: it needs `about` and `examples`",
  ]);
  assert.throws(() => pack([entry("a"), entry("b", { names: ["a"] })]), /`a` is also in a.toml/);
});

test.run();
