// The two checks of `npm run catalog:check`, on fixed texts: each passes a true entry and fails a wrong one.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { compareWithHelp } from "../../scripts/catalog-check/help-faults.mjs";
import { optionsInHelp } from "../../scripts/catalog-check/help-text.mjs";
import { eventsIn, unpredicted } from "../../scripts/catalog-check/strace-log.mjs";
import { predictedEffects } from "../../scripts/catalog-check/trace.mjs";
import { Catalog } from "../../src/catalog/catalog.ts";

const PLACE = { cwd: "/project", home: "/home/user", temporary: "/scratch" };

const catalogWith = (entry) => new Catalog([{ name: "tool", entry: JSON.stringify(entry) }]);

const HELP = `Usage: tool [OPTION]... FILE
  -f, --force          never ask
  -o, --output=FILE    write to FILE, as with
                         --force
      --out            leave out the header
      --color[=WHEN]   use colours
  -r                   descend
  -R                   same as -r
`;
const OPTIONS = "-f,--force -o,--output=write --out --color? -r,-R";

function helpFaults(options, keys = {}) {
  const { syntax } = catalogWith({ options, ...keys }).program("tool");
  return compareWithHelp(syntax, optionsInHelp(HELP)).faults.map(({ subject, message }) => `${subject} ${message}`);
}

test("the rows of help are read in the common formats", () => {
  const rows = [
    ["  -o, --output=FILE  text", ["-o", "--output"], true],
    ["  -e PATTERN, --regexp=PATTERN", ["-e", "--regexp"], true],
    ["  -m, --[no-]message <text>  text", ["-m", "--message"], true],
    ["  -n, --name string   text", ["-n", "--name"], true],
    ["  --sort {up,down}", ["--sort"], true],
    ["    -A, --all=false:", ["-A", "--all"], false],
    ['  --dry-run string[="all"]   text', ["--dry-run"], false],
    ["  -i[SUFFIX], --in-place[=SUFFIX]", ["-i", "--in-place"], false],
    ["  -v, --verbose...  text", ["-v", "--verbose"], false],
    ["  -j [N], --jobs [N]  text", ["-j", "--jobs"], undefined],
    ["  -C NUM, --context[=NUM]  text", ["-C", "--context"], undefined],
  ];
  assert.equal(
    optionsInHelp(rows.map(([line]) => line).join("\n")).map(({ names, takesWord }) => [names, takesWord]),
    rows.map(([, ...row]) => row),
  );
});

test("prose is no row, and help that names no value says nothing of arity", () => {
  assert.equal(optionsInHelp("--force is implied by the others.\n - a list\n"), []);
  assert.is(optionsInHelp("  --config  the settings\n")[0].takesWord, undefined);
});

test("a true entry agrees with help", () => {
  const { syntax } = catalogWith({ options: OPTIONS, complete: true, abbreviates: ["options"] }).program("tool");
  assert.equal(compareWithHelp(syntax, optionsInHelp(HELP)), { compared: 5, faults: [] });
});

test("a wrong arity is a fault", () => {
  assert.equal(helpFaults("--force= --output --color="), [
    "--force takes the next word in the catalog, but not in help",
    "--output takes the next word (FILE) in help, but not in the catalog",
    "--color takes the next word in the catalog, but not in help",
  ]);
});

test("two options listed as one are a fault", () => {
  assert.equal(helpFaults("-f,-r"), ["-r is one option with -f in the catalog, but another in help"]);
});

test("an unlisted option that is read as a longer one is a fault", () => {
  assert.equal(helpFaults("--output="), []);
  assert.equal(helpFaults("--output=", { abbreviates: ["options"] }), [
    "--out is not listed, and so is read as --output",
  ]);
});

test("an unlisted option that takes a file is a fault of a complete entry", () => {
  assert.equal(helpFaults("-o=write"), []);
  assert.equal(helpFaults("-o=write", { complete: true }), [
    "--output takes FILE, but the complete entry does not list it",
  ]);
});

function traceFaults(options, command, calls) {
  const words = command.split(" ");
  const effects = predictedEffects(words, catalogWith({ options, nature: "reads" }), PLACE);
  const log = `7  execve("/usr/bin/tool", ["tool"], 0x1 /* 2 vars */) = 0\n${calls.join("\n")}`;
  return unpredicted(eventsIn(log, PLACE.cwd), effects, words, PLACE).map(({ subject }) => subject);
}

const opening = (path, flags, result = "3") => `7  openat(AT_FDCWD</project>, "${path}", ${flags}, 0666) = ${result}`;
const starting = (pid, path, result = "0") => `${pid}  execve("${path}", ["x"], 0x1 /* 2 vars */) = ${result}`;

test("a write is a fault unless an effect names its path", () => {
  const calls = [opening("a.txt", "O_RDONLY"), opening("out/a", "O_WRONLY|O_CREAT")];
  assert.equal(traceFaults("-o=write", "tool -o out/a", calls), []);
  assert.equal(traceFaults("-o=write-tree", "tool -o out", calls), []);
  assert.equal(traceFaults("-o=write", "tool -o out", calls), ["write:out/a"]);
  assert.equal(traceFaults("-o=read", "tool -o out/a", calls), ["write:out/a"]);
});

test("a write that was refused counts, and one to a folder that is not there does not", () => {
  const calls = [
    opening("/etc/a", "O_RDWR", "-1 EROFS (Read-only file system)"),
    opening("none/a", "O_RDWR", "-1 ENOENT (No such file or directory)"),
  ];
  assert.equal(traceFaults("-x", "tool", calls), ["write:/etc/a"]);
});

test("a delete and a rename are faults, in the folder where they happen", () => {
  const calls = ['7  chdir("sub") = 0', '7  rename("a", "b") = 0', '7  unlinkat(4</project/other>, "c", 0) = 0'];
  assert.equal(traceFaults("-x", "tool", calls), ["delete:sub/a", "write:sub/b", "delete:other/c"]);
});

test("a started program is a fault unless an effect names it", () => {
  for (const pid of [7, 8]) {
    const calls = [starting(pid, "/bin/stub", "-1 ENOENT (No such file or directory)"), starting(pid, "/usr/bin/stub")];
    assert.equal(traceFaults("--pager=program", "tool --pager stub", calls), []);
    assert.equal(traceFaults("--pager=", "tool --pager stub", calls), ["start:stub"]);
  }
});

test("devices, temporary files, caches and launchers need no effect, but a file in the home folder does", () => {
  const calls = [
    starting(7, "/usr/bin/node"),
    starting(8, "/opt/tool"),
    ...["/dev/tty", "/scratch/a", "/home/user/.cache/tool/a", "/home/user/.toolrc", "lock"].map((path) =>
      opening(path, "O_RDWR|O_CREAT|O_EXCL"),
    ),
    '7  unlink("lock") = 0',
  ];
  assert.equal(traceFaults("-x", "tool", calls), ["write:~/.toolrc"]);
});

test("a file that is replaced by a rename is written, and its backup is a fault", () => {
  const calls = [opening("new", "O_RDWR|O_CREAT|O_EXCL"), '7  rename("a", "a.bak") = 0', '7  rename("new", "a") = 0'];
  assert.equal(traceFaults("-i=edit", "tool -i a", calls), ["write:a.bak"]);
});

test.run();
