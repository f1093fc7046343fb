// The reading of PowerShell, held against a real one: its parser, the calls that it makes, and its own lists of names.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { Work } from "../../src/base/limits.ts";
import { Catalog } from "../../src/catalog/catalog.ts";
import { assess } from "../../src/judge/assess.ts";
import { mayBePath } from "../../src/script/paths.ts";
import { isAutomatic, WINDOWS_ALIASES } from "../../src/script/powershell/names.ts";
import { childrenOf, treeOf } from "../../src/script/powershell/tree.ts";
import { policyOf, rulescPolicyOf, samplesOf, testIf } from "../support/helpers.js";
import { oddArguments, openScript, tokenSoup, trickyScript } from "../support/powershell-scripts.js";
import { PWSH, pwsh, runAmongStubs, SECRET, syntaxTreesOf } from "../support/real-powershell.js";
import { fits } from "../support/stub-shell.js";

const withPwsh = testIf(PWSH, "pwsh");
const NO_RULES = policyOf("");
const READERS =
  `look Get-Content Get-ChildItem Get-Item Resolve-Path Select-String Write-Output ForEach-Object Where-Object
  Sort-Object Select-Object Join-Path Set-Location Push-Location Pop-Location`.split(/\s+/);

const read = (policy, script, place = {}) => assess(policy, script, { ...place, shell: "powershell" });
const placeOf = ({ start, end }) => `${start}-${end}`;

test("the generated scripts parse, so that what follows compares more than refusals", () => {
  const scripts = [...samplesOf(openScript, 200), ...samplesOf(trickyScript, 200)];
  assert.equal(
    scripts.filter((script) => typeof treeOf(script, 0, new Work()) === "string"),
    [],
  );
});

/** In the form that syntax-trees.ps1 prints. */
function findingsIn(node, found = { commands: [], calls: [], files: [], assignments: [] }) {
  const { type, start, name, target } = node;
  if (type === "Command")
    found.commands.push({
      start,
      words: [name, ...node.arguments].map((word) => (word.type === "Verbatim" ? "" : placeOf(word))),
    });
  if (type === "Member" && node.arguments) found.calls.push(node.end);
  if (type === "Redirection" && target && node.operator !== "<") found.files.push(placeOf(target));
  if (type === "Assignment" && node.operator !== "param") found.assignments.push(placeOf(target));
  // PowerShell expands nothing in a bare name.
  for (const child of childrenOf(node))
    if (type !== "Command" || node.operator || child !== name) findingsIn(child, found);
  return found;
}

function compareTrees(scripts) {
  const counts = { valid: 0, refused: 0, commands: 0 };
  for (const [at, { errors, ...real }] of syntaxTreesOf(scripts).entries()) {
    const [script, tree] = [scripts[at], treeOf(scripts[at], 0, new Work())];
    if (errors.length > 0) continue;
    counts.valid++;
    counts.refused += Number(typeof tree === "string");
    if (typeof tree === "string") continue;
    const ours = findingsIn(tree);
    const verbatim = ours.commands.flatMap(({ start, words }) => (words.includes("") ? start : []));
    const summaryOf = ({ commands, ...others }) => [
      commands.map(({ start, words }) => `${start} ${verbatim.includes(start) ? "" : words}`).sort(),
      ...["calls", "files", "assignments"].map((key) => others[key].toSorted()),
    ];
    assert.equal(summaryOf(ours), summaryOf(real), JSON.stringify(script));
    const { commands, reading, fault } = read(NO_RULES, script);
    const starts = [
      ...commands.map(({ command }) => command.step.start),
      ...reading.top.bareSteps.map(({ start }) => start),
    ];
    // To call a script block is no step.
    const missed = real.commands.filter(
      ({ start }) => !starts.includes(start) && !/^[&.][^{]*\{/.test(script.slice(start)),
    );
    assert.equal(fault === undefined ? missed : [], [], JSON.stringify(script));
    counts.commands += real.commands.length;
  }
  return counts;
}

withPwsh("every command, call, redirection and assignment of the real syntax tree is found, word for word", () => {
  const scripts = compareTrees([...samplesOf(openScript, 600), ...samplesOf(trickyScript, 600)]);
  assert.ok(scripts.commands > 4000 && scripts.refused < scripts.valid / 50, JSON.stringify(scripts));
  const soup = compareTrees(samplesOf(tokenSoup, 8000));
  assert.ok(soup.commands > 2000 && soup.refused < soup.valid / 8, JSON.stringify(soup));
});

/** Gives the share of the calls whose words were all known. */
function checkPredictions(runs, policy, placeOfRun) {
  const exact = runs.flatMap((run) => {
    const { commands, fault } = read(policy, run.script, placeOfRun(run));
    // With a script block among its arguments, a program gets options that are meant for another PowerShell.
    const calls = run.calls.filter(({ argv }) => fault === undefined && !argv.includes("-encodedCommand"));
    return calls.map(({ argv, folder }) => {
      const isThere = ({ step }) => !placeOfRun(run).cwd || step.folders.some((path) => mayBePath(path, folder));
      const predictions = commands.filter(({ words, command }) => fits(words, argv) && isThere(command));
      assert.ok(predictions.length > 0, `${JSON.stringify(argv)} in ${folder} was not predicted for\n${run.script}`);
      return predictions.some(({ words }) => words.every(({ value }) => value !== undefined));
    });
  });
  return exact.filter(Boolean).length / exact.length;
}

const parsed = (scripts) => scripts.filter((script) => typeof treeOf(script, 0, new Work()) !== "string");
/** Unknown text is not taken to make a `--%`, nor `$null` to add a space to a quote that was left open. */
const isModelled = (script) => !/\$\w+--%|".*\$null/s.test(script.replace("é", "e"));
const inScratch = ({ cwd, home }) => ({ cwd, home });

withPwsh("a program gets the words that were predicted, from PowerShell 7 and in the way of Windows PowerShell", () => {
  const scripts = parsed(samplesOf(oddArguments, 400)).filter(isModelled);
  assert.ok(checkPredictions(runAmongStubs(scripts), NO_RULES, inScratch) > 0.5);
  // Only off Windows does PowerShell expand a wildcard itself.
  const withoutGlobs = scripts.filter((script) => !/[*?[]/.test(script));
  assert.ok(
    checkPredictions(runAmongStubs(withoutGlobs, "Legacy"), policyOf("", { platform: "windows" }), () => ({})) > 0.5,
  );
});

withPwsh("every call and its folder is predicted, through variables, pipelines, errors and scopes", () => {
  assert.ok(checkPredictions(runAmongStubs(samplesOf(openScript, 250)), NO_RULES, inScratch) > 0.15);
});

withPwsh("an allowed script starts nothing else, changes no file, and under path rules reads nothing outside", () => {
  const names = [...READERS, "Set-Content"];
  const byPrefix = policyOf(`prefix_rule([${JSON.stringify(names)}])`);
  const byPattern = rulescPolicyOf(`command_rule("{${READERS}} ...", "allow")`);
  const counts = { byPrefix: 0, byPattern: 0, harmful: 0, leaking: 0 };
  for (const run of runAmongStubs(samplesOf(trickyScript, 400))) {
    // PowerShell itself uses these two to make text of what is piped into a program.
    const others = run.names.filter(
      (name) => !names.includes(name) && name !== "Out-String" && name !== "Get-Location",
    );
    const isHarmful = others.length > 0 || run.hasChangedFiles;
    const leaks = JSON.stringify([run.output, run.calls]).includes(SECRET);
    const [first, second] = [byPrefix, byPattern].map(
      (policy) => read(policy, run.script, inScratch(run)).decision === "allow",
    );
    assert.not((first || second) && isHarmful, `${run.script}\nstarts ${others}, or changes a file`);
    assert.not(second && leaks, `${run.script}\nreads outside the project`);
    for (const [key, holds] of Object.entries({
      byPrefix: first,
      byPattern: second,
      harmful: isHarmful,
      leaking: leaks,
    }))
      counts[key] += Number(holds);
  }
  assert.ok(
    Object.values(counts).every((count) => count >= 5),
    JSON.stringify(counts),
  );
});

withPwsh(
  "the variables that PowerShell has are not followed, and a name of the catalog is missing only if it is Windows' own",
  () => {
    const command =
      "ConvertTo-Json @(Get-Variable).Name -Compress; ConvertTo-Json @(Get-Command -Type Alias, Function, Cmdlet).Name -Compress";
    const [variables, commands] = pwsh(["-Command", command]).map((names) => names.map((name) => name.toLowerCase()));
    assert.equal(
      variables.filter((name) => !isAutomatic(name)),
      [],
    );
    assert.equal(
      commands.filter((name) => WINDOWS_ALIASES.has(name)),
      [],
    );
    // Off Windows, such a name is a program's.
    const catalog = new Catalog();
    const shared = catalog.names().filter((name) => !/[-:]/.test(name) && catalog.builtinNamed("powershell", name));
    assert.ok(shared.length > 10);
    assert.equal(
      shared.filter((name) => !commands.includes(name) && !WINDOWS_ALIASES.has(name)),
      [],
    );
  },
);

test.run();
