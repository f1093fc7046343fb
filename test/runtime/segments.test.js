import { runInNewContext } from "node:vm";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";
import fc from "fast-check";
import { toBytes } from "rulesc";
import { evaluate, segments } from "rulesc/runtime";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { asJson, casesOf, holds, policyOf, ROOT, throwsCode } from "../support/helpers.js";
import { createStubShell } from "../support/stub-shell.js";

const cut = (script) => segments(["bash", "-lc", script]);

for (const { name, command, platform, expect } of casesOf("segments")) {
  test(name, () => assert.equal(segments(command, { platform }), expect));
}

test("the two scripts in which Codex loses a command keep it", () => {
  assert.equal(cut("a\n\\\nb"), [["a"], ["b"]]);
  assert.equal(cut("a \\\r\nb"), [["bash", "-lc", "a \\\r\nb"]]);
  assert.equal(cut("a | b | c\nd && e"), [["a"], ["b"], ["c"], ["d"], ["e"]]);
});

test("the segments of a plain script are what bash starts", () => {
  const shell = createStubShell(["a", "b.x", "c-1"]);
  const pick = fc.constantFrom;
  const textOf = (...units) => fc.string({ unit: pick(...units), maxLength: 3 });
  const part = fc.oneof(
    { weight: 6, arbitrary: pick("x", "-f", "k=v", "!", "%1", "+,", "@:/.", "é😀", "\u00a0", "done", "2") },
    { weight: 2, arbitrary: textOf(...' \n"$`\\;*#x').map((text) => `'${text}'`) },
    { weight: 2, arbitrary: textOf(..." \n'\\;*#!x").map((text) => `"${text}"`) },
    pick(..."*?~^#$`(){}[]<>&=", "\\x"),
  );
  const word = fc.array(part, { minLength: 1, maxLength: 2 }).map((parts) => parts.join(""));
  const command = fc
    .tuple(pick("a", "b.x", "c-1"), fc.array(fc.tuple(pick(" ", "\t", " \\\n"), word), { maxLength: 2 }))
    .map((parts) => parts.flat(2).join(""));
  // A stub cannot both fail and succeed, so one script has `&&` or `||`, and every command in it runs.
  const script = pick("&&", "||").chain((logical) =>
    fc.tuple(
      fc.constant(logical),
      command,
      fc.array(fc.tuple(pick(";", "\n", " ;\n\n", "|", " |\n", logical, ` ${logical}\n`), command), { maxLength: 3 }),
      pick("", ";", "\n"),
    ),
  );
  let plain = 0;
  holds(
    fc.property(script, ([logical, ...parts]) => {
      const text = parts.flat(2).join("");
      const found = cut(text);
      if (found[0][0] === "bash") return;
      plain++;
      assert.equal(
        shell
          .run(text, { status: logical === "||" ? 1 : 0 })
          .started.map(JSON.stringify)
          .sort(),
        found.map(JSON.stringify).sort(),
      );
    }),
    300,
  );
  assert.ok(plain > 100);
});

test("evaluate gives each segment's decision and the strictest, asking `unmatched` only where no rule matches", () => {
  const asked = [];
  const result = evaluate(policyOf('prefix_rule(["ls"])'), ["sh", "-c", "ls | wc -l"], {
    unmatched: (segment) => asked.push(segment) && "prompt",
  });
  assert.equal(asked, [["wc", "-l"]]);
  assert.equal(
    [result.decision, ...result.segments.map(({ argv, decision, matches }) => [argv, decision, matches.length])],
    ["prompt", [["ls"], "allow", 1], [["wc", "-l"], "prompt", 0]],
  );
});

test("evaluate reads the shells of the policy's platform unless told otherwise", () => {
  const policy = policyOf('prefix_rule(["ls"])', { platform: "windows" });
  const decisionOn = (platform) => evaluate(policy, ["pwsh", "-c", "ls"], { unmatched: "prompt", platform }).decision;
  assert.equal([decisionOn(undefined), decisionOn("posix")], ["allow", "prompt"]);
});

test("an empty command or a missing fallback is a typed error", () => {
  throwsCode(() => evaluate(policyOf(""), [], { unmatched: "allow" }), "invalid-command");
  throwsCode(() => evaluate(policyOf(""), ["a"], {}), "invalid-request");
  throwsCode(() => segments("ls"), "invalid-command");
});

test("the bundled runtime is at most 16 kB, and runs without Node's globals or eval", () => {
  const [{ text }] = buildSync({
    absWorkingDir: ROOT,
    entryPoints: ["dist/runtime.js"],
    bundle: true,
    minify: true,
    globalName: "rulesc",
    write: false,
  }).outputFiles;
  assert.ok(gzipSync(text).length <= 16_000, `${gzipSync(text).length} bytes`);
  assert.not.match(text, /\bFunction\(/);
  const why = `\ufeff${"é😀".repeat(50)}`;
  const bytes = toBytes(policyOf(`prefix_rule(["git", "push"], "forbidden", justification="${why}")`));
  const use = `rulesc.evaluate(rulesc.loadPolicy(Uint8Array.from([${bytes}])), ["sh", "-c", "ls; /bin/git push"], { unmatched: "allow" })`;
  const result = asJson(runInNewContext(`${text};${use}`, {}, { contextCodeGeneration: { strings: false } }));
  assert.equal([result.decision, result.segments[1].matches[0].justification], ["forbidden", why]);
});

test.run();
