// Generated scripts that set variables, change folders and write files. No path can lead out of the working folder: `..`
// is always followed by a name or preceded by one, and no slash follows a variable that can be empty.
import fc from "fast-check";

const oneOf = (...values) => fc.constantFrom(...values);
const oneOfLines = (text) => oneOf(...text.trim().split(/\s*\n\s*/));

export const FOLDERS = ["a", "a/b", "b", "c d"];
export const FILES = ["x.md", "y z.md", "a/k.md"];

const value = oneOfLines(`
  a
  b
  a/b
  'c d'
  ''
  '*.md'
  ' a  b '
  "$v"
  $w
  "p$v"
  "$v$w"
  ~/a
  {a,b}
  "$PWD"
  $(pwd)
  "$(echo b)"
`);
const word = oneOfLines(`
  $v
  "$v"
  "$w"
  $w
  \${v}
  "\${v:-d}"
  p$v
  $v"$w"q
  "-$w.x"
  $v{1,2}
  "$v"{1,2}
  $v~
  "$f"
  $f
  $HOME
  ~
  "$PWD"
  $PWD
  "$(pwd)/q"
  *.md
  $?
`);
const name = oneOf("v", "v", "w");
const target = oneOf("out", "a/out", '"o$v"', "o$w", "./a/../o2", '"$PWD/o3"', "~/o4", '"o$f"', "o{1,2}");
const folder = oneOf(
  "a",
  "a",
  "b",
  "a/b",
  '"c d"',
  "missing",
  "a/..",
  '"./$v"',
  '"./$f"',
  "~",
  "",
  "-",
  "-- a",
  "-P a",
);
const fill = (shape, ...parts) =>
  fc.tuple(...parts).map((texts) => shape.split("@").reduce((script, part, at) => script + texts[at - 1] + part));

const simple = fc.oneof(
  { weight: 5, arbitrary: fill("look ID @ @", word, word) },
  { weight: 4, arbitrary: fill("@=@", name, value) },
  { weight: 3, arbitrary: fill("cd @", folder) },
  { weight: 2, arbitrary: fill("look ID @ @@", word, oneOf(">", ">>", "2>", "<>", ">|"), target) },
  fill("@@=@", oneOf("export ", "w=b ", "readonly ", "command export "), name, value),
  fill("v=@ @", value, oneOf("look ID $v", ":", "true", "cd a", ">out", "sh -c 'look ID \"$v\"'")),
  oneOfLines(`
    true
    false
    false
    exit
    unset v
    v+=x
    read v </dev/null
    echo b | read v
    : $((v = 7))
    : \${v:=n} \${w:=m}
    eval v=e
    eval cd a
    IFS=a
    HOME=b
    CDPATH=a
    set -e
    command cd a
    builtin cd b
    pushd a
    popd
    cd a/b && cd ..
    g() { v=g; cd a; }
    g
    env -C a look ID
    env -C "c d" sh -c 'look ID >in'
    sh -c 'v=s; cd a && look ID $v'
    find a -name k.md -execdir look ID {} +
  `),
);

const AROUND = [
  "A\nB",
  "A\nB",
  "A\nB",
  "A && B",
  "A || B",
  "! A && B",
  "A | B",
  "B | A",
  "( A )\nB",
  "{ A\n} && B",
  "{ A\n} >grouped\nB",
  "{ A\n} <missing || B",
  "A && B & wait",
  "if A\nthen B\nfi",
  "if A\nthen v=t\nelse B\nfi",
  "case $v in a) A\n;; *) B\nesac",
  "for f in a b; do B\nA\ndone",
  "for f in *.md a/*; do A\nB\ndone",
  'for v in $w "$v" {1,2}; do A\nbreak\nB\ndone',
  "for f in a b; do A && continue\nB\ndone",
  "until A\ntrue; do B\ndone",
  'look ID "$( A\n)"\nB',
];

const block = fc.letrec((tie) => ({
  block: fc.oneof({ maxDepth: 3 }, simple, {
    weight: 3,
    arbitrary: fc.tuple(oneOf(...AROUND), tie("block"), tie("block")).map(([shape, ...parts]) =>
      shape.replace(/\b[AB]\b/g, (part) => {
        const text = parts[part === "A" ? 0 : 1];
        return /\n|&|\|/.test(text) ? `{ ${text}\n}` : text;
      }),
    ),
  }),
})).block;

/** Each `look` has a number of its own, so that no prediction can stand in for another. */
export const statefulScript = fill('v=@ w=@\n@\nlook ID @ "$v" >last', value, value, block, word).map((script) => {
  let count = 0;
  return script.replace(/\bID\b/g, () => count++);
});
