// Generated shell scripts. They name only stubs, wrappers and files in the working folder, and none can loop.
import fc from "fast-check";

const oneOf = (...values) => fc.constantFrom(...values);
const singleQuoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;
const doubleQuoted = (text) => `"${text.replace(/[$`"\\]/g, "\\$&")}"`;

export const STUBS = ["git", "rm", "wipe", "look", "other"];
export const REAL = ["env", "timeout", "nice", "nohup", "stdbuf", "xargs", "find", "sh", "bash", "setsid", "cat"];
export const FILES = ["clean", "-rf", "--force", "a.o"];
export const ENV = { verb: "clean", flag: "--force", tool: "wipe", pair: "git clean", code: "a[$(other)]" };

const SPELLINGS = [
  (word) => singleQuoted(word),
  (word) => doubleQuoted(word),
  (word) => `\\${word}`,
  (word) => `${word[0]}""${word.slice(1)}`,
  (word) => `${word[0]}\\\n${word.slice(1)}`,
  (word) => `$'\\x${word.charCodeAt(0).toString(16)}'${word.slice(1)}`,
  (word) => `{${word},}`,
  (word) => `${word[0]}{${word.slice(1)},}`,
  (word) => `${word.slice(0, -1)}?`,
  (word) => `*${word.slice(1)}`,
  (word) => `[${word[0]}]${word.slice(1)}`,
  (word) => `"$(echo x${word} | { read -r w; printf %s "\${w#x}"; })"`,
  (word) => `\${none:-${word}}`,
  (word) => `"\${none}${word}"`,
];
const spelled = (word) =>
  fc.oneof(
    { weight: 5, arbitrary: fc.constant(word) },
    oneOf(...SPELLINGS).map((spell) => spell(word)),
  );

const COMMANDS = [
  "git clean",
  "git -C d clean",
  "git push x --force",
  "git push -uf x",
  "rm -rf x",
  "rm x -f -r",
  "wipe",
  "git status",
  "git push x",
  "git log clean",
  "rm x",
  "rm -- -rf",
  "look",
  "look",
  "look a b",
  "look git clean",
  "other",
  "true",
];
const EXTRAS = oneOf(
  "$verb",
  '"$verb"',
  '"$flag"',
  "$flag",
  '"a$flag"',
  "*",
  "*.o",
  "~",
  "$none",
  '"$@"',
  "{1..3}",
  "2>&1",
  ">/dev/null",
);
const simple = fc
  .tuple(
    oneOf(...COMMANDS).chain((line) => fc.tuple(...line.split(" ").map(spelled))),
    fc.option(fc.tuple(fc.nat(3), EXTRAS), { freq: 2 }),
  )
  .map(([words, extra]) => (extra ? words.toSpliced(extra[0] + 1, 0, extra[1]) : words).join(" "));

const PREFIXES = oneOf(
  "env",
  "env -u X",
  "env CI=1",
  "env A=1",
  "env --uns X --",
  "timeout 9",
  "timeout -s KILL 9",
  "timeout --sig=KILL -k9 9",
  "nice",
  "nice -n 1",
  "nice -1",
  "nohup",
  "stdbuf -oL",
  "stdbuf -o L",
  "command",
  "command --",
  "time",
  "time -p",
  "setsid -w",
  "CI=1",
  "A=1",
  "!",
  "2>&1",
  "echo clean | xargs",
  "echo -rf | xargs -n 1",
  "echo x | xargs -I@",
  "$none",
  "eval",
);
const wrapped = fc
  .tuple(fc.array(PREFIXES, { maxLength: 2 }), simple)
  .map(([prefixes, command]) => [...prefixes, command].join(" "));

const AROUND = [
  "( A )",
  "{ A\n}",
  "A\nB",
  "A && B",
  "A || B",
  "A | B",
  "A &",
  "if A\nthen B\nfi",
  "for f in a b; do A\ndone",
  "case x in x) A\n;; esac",
  "until A\ntrue; do B\ndone",
  "look $( A\n)",
  'look "a $( A\n)"',
  "look <( A\n)",
  "v=$( A\n)",
  "look ${none:-$( A\n)}",
  "look $(( $( A\n) 1 ))",
  "look <<END\n$( A\n)\nEND\n:",
  "look <<'END'\nA\nEND\n:",
  'look <<<"$( A\n)"',
  "{ A\n} >out",
  "{ A\n} &>/dev/null",
  "[[ -n $( A\n) ]]",
  "# x\nA",
  "(exec B\n)",
].map((shape) => (first, second) => shape.replace(/\b[AB]\b/g, (name) => (name === "A" ? first : second)));
const AS_TEXT = [
  (script) => `bash -c ${singleQuoted(script)}`,
  (script) => `sh -ec ${doubleQuoted(script)}`,
  (script) => `bash -o pipefail -c -- ${singleQuoted(script)} name`,
  (script) => `eval ${singleQuoted(script)}`,
  (script) => `trap ${singleQuoted(script)} EXIT`,
  (script) => `bash <<<${singleQuoted(script)}`,
  (script) => `echo ${singleQuoted(script)} | sh`,
  (script) => `look \`${script.replace(/[$`\\]/g, "\\$&")}\``,
  (script) => `find . -name a.o -exec sh -c ${singleQuoted(script)} \\;`,
  (script) => `v=${singleQuoted(`a[$( ${script}\n)]`)}; look $((v))`,
  (script) => `look ${singleQuoted(script)}`,
];

export const structuredScript = fc.letrec((tie) => ({
  script: fc.oneof(
    { maxDepth: 3 },
    wrapped,
    fc.tuple(oneOf(...AROUND), tie("script"), wrapped).map(([around, ...parts]) => around(...parts)),
    fc.tuple(oneOf(...AS_TEXT), tie("script")).map(([asText, script]) => asText(script)),
    fc
      .tuple(oneOf(". -name a.o", "clean", ". -name x -o -name a.o", '"$verb"'), simple, oneOf("\\;", "{} +", "{} ';'"))
      .map(([where, command, end]) => `find ${where} -exec ${command} ${end}`),
  ),
})).script;

const FRAGMENTS = [
  " wipe ",
  "wipe",
  " other ",
  "other",
  "look ",
  " look ",
  "\nlook ",
  ";look ",
  " ",
  " ",
  "\n",
  ";",
  "|",
  "&",
  "&&",
  "(",
  ")",
  "{",
  "}",
  "{ ",
  "; }",
  "$",
  "$(",
  "$((",
  "))",
  "${",
  "${v",
  "${v:-",
  "`",
  "\\`",
  "'",
  '"',
  "\\",
  "\\\n",
  "#",
  " #",
  "<<E",
  "<<'E'",
  "<<-E",
  "\nE\n",
  "\nE",
  "\t",
  "<<<",
  "<(",
  ">",
  "<",
  "2>&1",
  ">&",
  "$'",
  "[",
  "]",
  "=",
  "v",
  "v=",
  "$code",
  "code",
  ",",
  "!",
  "*",
  "$(wipe)",
  "`wipe`",
  "$(other)",
  " case v in v) ",
  ";; esac",
  " if look; then ",
  "; fi",
  ":",
  "\r",
  "@P",
  "$[",
];

/** Syntax thrown together, to find where unbash and a shell read the same text differently. */
export const scrambledScript = fc
  .array(oneOf(...FRAGMENTS), { minLength: 1, maxLength: 9 })
  .map((fragments) => `look ${fragments.join("")}`);

const joined = (fragments, maxLength) => fc.array(oneOf(...fragments), { maxLength }).map((parts) => parts.join(""));

/** Delimiters and lines that are nearly the same, to find where unbash and a shell end a heredoc differently. */
export const heredocScript = fc
  .tuple(
    oneOf("A", "A", "look $(A\n)", 'look "$(A\n)"', "look `A\n`", "{ A\n}"),
    oneOf("<<", "<<-", "<< "),
    oneOf("", "'", "'", '"'),
    fc.oneof(fc.constant("E"), joined(["E", "E", "\t", " ", "\n", "\\", "''", "\r", "\x01", "é", "!"], 3)),
    fc.array(joined(["E", "E", "E", "\t", " ", "\\", "\r", "\x01", ")", "'", "wipe", "wipe", "#"], 2), {
      maxLength: 4,
    }),
  )
  .map(([around, operator, quote, delimiter, lines]) => {
    const body = [delimiter, ...lines].toSpliced(lines.length % 2, 1);
    const heredoc = [`look ${operator}${quote}${delimiter}${quote}`, ...body, "wipe", delimiter.trim()].join("\n");
    return around.replace("A", () => heredoc);
  });

const QUIET = [
  "",
  "",
  "$'\\0'",
  "$'\\x00z'",
  "$'\\c@'",
  "$é",
  '"$é"',
  "$",
  "$''",
  "$=",
  "$^",
  "$~",
  "$+",
  "\\\n",
  "\x01",
];

/** `clean`, with pieces that one shell drops and another keeps. */
export const wordScript = fc
  .tuple(joined(QUIET, 1), oneOf("l", "l", "$'\\l'", "$'\\154'", "$'\\x{6c}'", "$'\\u6c'", '$"l"'), joined(QUIET, 2))
  .map(([start, letter, end]) => `git status; git ${start}'c'${letter}'ean'${end}`)
  .chain((script) => oneOf(script, script.replace("; git", "; look")));
