import { readFileSync } from "node:fs";
import fc from "fast-check";
import { compilePrograms, toBytes } from "rulesc";
import { defaultPrograms, loadPrograms } from "rulesc/programs";
import { loadPolicy } from "rulesc/runtime";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { CHECKSUM_AT, checksumOf, viewOf } from "../../src/runtime/table/container.ts";
import { casesOf, holds, policyOf, programsOf, throwsCode } from "../support/helpers.js";

const diagnosticsOf = (text) => compilePrograms([{ name: "p.policy", text }]).diagnostics;

for (const { name, policy, command, expect } of casesOf("programs")) {
  test(name, () =>
    assert.is(
      JSON.stringify((policy === null ? defaultPrograms() : programsOf(policy)).classify(command)),
      JSON.stringify(expect),
    ),
  );
}

/** The command as though its options were written apart, or the error and the option that it names. */
function readBy(switches, line) {
  const options =
    '[flag("-a"), flag("-l"), flag("--all"), flag("-al"), opt("-n", ARG_OPAQUE_VALUE), opt("--max", ARG_OPAQUE_VALUE)]';
  const { match, error } = programsOf(
    `define_program("t", options=${options}, args=[ARG_RFILES_OR_CWD], ${switches})`,
  ).classify(["t", ...line.split(" ")]);
  if (error) return `${error.type} ${error.option ?? ""}`.trim();
  return [
    ...match.flags.map(({ name }) => name),
    ...match.opts.map(({ name, value }) => `${name}<${value}>`),
    ...match.args.map(({ index, value }) => `${index}:${value}`),
  ].join(" ");
}

const AFTER_DASHES = {
  "-a -- -l --": "-a 2:-l 3:--",
  "-n --": "OptionFollowedByOptionInsteadOfValue -n",
  "-": "UnknownOption -",
};
const READINGS = {
  "option_bundling=True": {
    ...AFTER_DASHES,
    "-la f": "-l -a 1:f",
    "-al": "-al",
    "-an5": "-a -n<5>",
    "-an 5 f": "-a -n<5> 2:f",
    "-n=5": "-n<=5>",
    "-n-😀": "-n<-😀>",
    "-az": "UnknownOption -az",
    "-a-": "UnknownOption -a-",
    "-an": "OptionMissingValue -n",
    "-an -l": "OptionFollowedByOptionInsteadOfValue -n",
    "--max=5": "UnknownOption --max=5",
  },
  "combined_format=True": {
    ...AFTER_DASHES,
    "--max=5": "--max<5>",
    "--max=-a=b": "--max<-a=b>",
    "--max=": "--max<>",
    "--all=1": "UnknownOption --all=1",
    "--ma=5": "UnknownOption --ma=5",
    "-la": "UnknownOption -la",
  },
  "": { "-la": "UnknownOption -la", "--max=5": "UnknownOption --max=5", "-- f": "DoubleDashNotSupportedYet" },
};

for (const [switches, readings] of Object.entries(READINGS)) {
  test(`options with ${switches || "neither switch"}`, () => {
    for (const [line, expected] of Object.entries(readings)) assert.is(readBy(switches, line), expected, line);
  });
}

test("errors that hold a matcher are reported", () => {
  assert.equal(defaultPrograms().classify(["cp"]).error, {
    type: "NotEnoughArgs",
    program: "cp",
    args: [],
    arg_patterns: ["ReadableFiles", "WriteableFile"],
  });
  assert.equal(defaultPrograms().classify(["cat"]).error, {
    type: "VarargMatcherDidNotMatchAnything",
    program: "cat",
    matcher: "ReadableFiles",
  });
});

test("every failing example is listed with its line, and is held against its own spec alone", () => {
  const text =
    'forbid_substrings(["a"])\ndefine_program("t", args=["a"], forbidden="no",\n  should_match=[["a"],\n    ["b"]],\n  should_not_match=[["a"]])';
  assert.equal(
    diagnosticsOf(text).map(({ severity, code, line }) => [severity, code, line]),
    [
      ["error", "example", 4],
      ["error", "example", 5],
    ],
  );
  assert.match(diagnosticsOf(text)[0].help, "LiteralValueDidNotMatch");
});

test("an operand before sed's -e could be its script", () => {
  assert.equal(defaultPrograms().classify(["sed", "w out", "-e", "1,2p", "f"]).error, {
    type: "SedCommandNotProvablySafe",
    command: "w out",
  });
  assert.is(defaultPrograms().classify(["sed", "-e", "1,2p", "f", "-e", "3,4p"]).result, "safe");
  assert.is(
    programsOf('define_program("s", options=[opt("-e", ARG_SED_COMMAND)], args=[ARG_RFILE], forbidden="no")').classify([
      "s",
      "f",
      "-e",
      "1,2p",
    ]).result,
    "forbidden",
  );
});

test("a matcher as text is its name", () => {
  assert.is(
    diagnosticsOf('fail(ARG_RFILE, [ARG_WFILE], type(ARG_RFILE), type(flag("-a")))')[0].message,
    "fail: ARG_RFILE [ARG_WFILE] ArgMatcher Opt",
  );
});

test("wrong types and a repeated option are load errors", () => {
  for (const args of [
    'options=[flag("-a"), opt("-a", "x")]',
    "args=(ARG_RFILE,)",
    "option_bundling=1",
    "forbidden=None",
    'options=["-a"]',
    "args=[1]",
    'should_match=["a"]',
  ]) {
    assert.is(diagnosticsOf(`define_program("t", ${args})`)[0]?.severity, "error", args);
  }
  assert.is(diagnosticsOf('define_program("t", options=[flag("-a"), flag("-a")])')[0].message, "duplicate flag: -a");
});

test("declarations that cannot work draw a warning", () => {
  const codesOf = (text) => diagnosticsOf(text).map(({ severity, code }) => `${severity} ${code}`);
  for (const args of ["args=[ARG_RFILES, ARG_RFILES]", 'options=[flag("a")]', 'options=[flag("--")]', 'args=["-x"]']) {
    assert.equal(codesOf(`define_program("t", ${args})`), ["warning never-applies"], args);
  }
  assert.equal(codesOf('define_program("t", args=["-x"], combined_format=True)'), []);
  assert.equal(codesOf('forbid_substrings([""])'), ["warning forbids-everything"]);
  const [broad, narrow] = [
    'define_program("t", args=[ARG_RFILES])\n',
    'define_program("t", args=["wipe", ARG_RFILE], forbidden="no")\n',
  ];
  assert.equal([codesOf(broad + narrow), codesOf(narrow + broad)], [["warning hidden-forbidden"], []]);
});

test("a pattern that cannot keep its meaning is refused by name", () => {
  const constructs = {
    "(?x)a": "flag `x`",
    "(?iR:a)": "flag `R`",
    "(?-u)a": "flag `u`",
    "\\<a": "`\\<`",
    "a\\>": "`\\>`",
    "\\b{start}": "`\\b{start}`",
    "[\\u0041]": "`\\u`",
    "\\U00000041": "`\\U`",
    "a{ 2}": "`{ 2}`",
    "(?=a)": "look-around",
    "(a)\\1": "backreference",
    "(": "not valid",
  };
  for (const [pattern, named] of Object.entries(constructs))
    assert.match(diagnosticsOf(`forbid_program_regex(r"${pattern}", "no")`)[0]?.message ?? "", named, pattern);
  assert.equal(diagnosticsOf(String.raw`forbid_program_regex(r"\\u[(?x){](?P<x>\x{41})", "no")`), []);
});

test("\\s holds the vertical tab, and a pattern that would backtrack does not", () => {
  const programs = programsOf(String.raw`forbid_program_regex(r"^\s[x\s]$|^(a+)+$", "no")`);
  assert.equal(
    ["\v\v", `${"a".repeat(50_000)}b`].map((program) => programs.classify([program]).result),
    ["forbidden", "unverified"],
  );
});

test("one kind of table does not load as the other", () => {
  throwsCode(() => loadPolicy(toBytes(defaultPrograms())), "wrong-table-kind");
  throwsCode(() => loadPrograms(toBytes(policyOf(""))), "wrong-table-kind");
  throwsCode(() => defaultPrograms().classify([]), "invalid-command");
});

test("an altered table with its checksum repaired answers or throws the typed error", () => {
  const bytes = new Uint8Array(readFileSync(new URL("../compat/v1/programs.bin", import.meta.url)));
  holds(
    fc.property(fc.noBias(fc.nat(bytes.length - 1)), fc.nat(255), (at, value) => {
      const table = bytes.with(at, value);
      viewOf(table).setUint32(CHECKSUM_AT, checksumOf(table), true);
      try {
        assert.ok(loadPrograms(table).classify(["ship", "-vn5", "x"]).result);
      } catch (error) {
        if (error.code !== "invalid-table") throw error;
      }
    }),
    1000,
  );
});

test("law: a command typed as writing is never safe", () => {
  const matcher = fc.constantFrom(
    '"a"',
    "ARG_RFILE",
    "ARG_WFILE",
    "ARG_RFILES_OR_CWD",
    "ARG_UNVERIFIED_VARARGS",
    "ARG_OPAQUE_VALUE",
  );
  const words = fc.array(fc.constantFrom("a", "a", "b", "-o", "-va", "-voa", "--out=a", "--"), { maxLength: 3 });
  let writes = 0;
  holds(
    fc.property(
      fc.array(matcher, { maxLength: 2 }),
      matcher,
      fc.array(words, { minLength: 10 }),
      (args, value, commands) => {
        const programs = programsOf(
          `define_program("t", [], True, True, [flag("-v"), opt("-o", ${value}), opt("--out", ARG_WFILE)], [${args}])`,
        );
        for (const command of commands) {
          const { result, match } = programs.classify(["t", ...command]);
          if (!match) continue;
          const isTypedAsWriting = /WriteableFile|Unknown/.test(JSON.stringify(match));
          writes += isTypedAsWriting;
          assert.is(result, isTypedAsWriting ? "match" : "safe");
          const hasWrittenOperand = args.includes("ARG_WFILE");
          if (hasWrittenOperand || command[0] === "--out=a") assert.is(result, "match");
        }
      },
    ),
  );
  assert.ok(writes > 100);
});

test("a pattern that re2js would read in another way has regex-lite's meaning, or is refused", () => {
  const names = ["aa", "a{02}", "]", "-", "a", "A", "_", "0", "\v"];
  const meanings = {
    "a{02}": ["aa"],
    "a{01,002}": ["aa", "a"],
    "[]-a]": ["]", "-", "a"],
    "[--a]": ["-", "a"],
    "[^--a]": ["]", "A", "_", "0", "\v"],
    "[0-A-]": ["-", "A", "0"],
    "[\\d\\s-]": ["-", "0", "\v"],
    "[[:digit:]-a]": ["-", "a", "0"],
    "[[:^lower:]]": ["]", "-", "A", "_", "0", "\v"],
    "(?i)[[:^lower:]]": ["]", "-", "a", "A", "_", "0", "\v"],
    "(?i)[^[:^upper:]]": [],
  };
  for (const [pattern, expected] of Object.entries(meanings)) {
    const programs = programsOf(`forbid_program_regex(r"^(?:${pattern})$", "no")`);
    assert.equal(
      names.filter((name) => programs.classify([name]).result === "forbidden"),
      expected,
      pattern,
    );
  }
  const refused = {
    "[a&&b]": "class operator `&&`",
    "[a--b]": "class operator `--`",
    "[a~~b]": "class operator `~~`",
    "[a[b]]": "nested class",
    "\\pL": "escape `\\p`",
    "[\\p{Greek}]": "escape `\\p`",
    "[\\d-z]": "escape `\\d`",
    "\\0": "backreference",
    "\\Qa\\E": "escape `\\Q`",
    "a(?i)*": "use of flags",
    "(?ii)a": "use of flags",
  };
  for (const [pattern, named] of Object.entries(refused))
    assert.match(diagnosticsOf(`forbid_program_regex(r"${pattern}", "no")`)[0]?.message ?? "", named, pattern);
});

test.run();
