// Every command that a pack allows rests on a complete entry of the catalog.
//
// The commands come from both sides: each spelling of each allow pattern, and each subcommand in the catalog, with each
// option that changes its nature and with a subcommand that the catalog lacks.
import { test } from "uvu";
import * as assert from "uvu/assert";
import { Work } from "../../src/base/limits.ts";
import { Catalog } from "../../src/catalog/catalog.ts";
import { assess } from "../../src/judge/assess.ts";
import { parseCommandPattern } from "../../src/pattern/command.ts";
import { choicesIn } from "../../src/pattern/glob.ts";
import { IN_PROJECT, rulescPolicyOf } from "../support/helpers.js";

const MOST_SPELLINGS = 40;
const catalog = new Catalog();

/** With `a` for a wildcard. Of very many, those that come from the first of each choice. */
function textsOf(pieces) {
  const firsts = (all) => all.flatMap((piece) => (piece.choices ? firsts(piece.choices[0]) : piece));
  const spellings = choicesIn(pieces, MOST_SPELLINGS) ?? [firsts(pieces)];
  return spellings.map((each) => each.map((piece) => (piece.any ? "a" : piece)).join(""));
}

function spellingsOf(text) {
  const { program, words } = parseCommandPattern(text);
  return [program, ...words.flatMap(({ kind, pieces }) => (kind === "required" ? [pieces] : []))].reduce(
    (commands, pieces) => commands.flatMap((start) => textsOf(pieces).map((word) => [...start, word])),
    [[]],
  );
}

function commandsUnder(syntax, start) {
  const subcommands = Object.keys(syntax.entry.commands ?? {});
  const changing = syntax.variants().filter(({ when }) => when.nature !== undefined);
  const options = changing.map(({ options }) =>
    options.flatMap(({ names: [name], arity }) => (arity === "value" ? [name, "a"] : name)),
  );
  return [
    ...[[], ...options].flatMap((each) => [
      [...start, ...each],
      [...start, ...each, "a"],
    ]),
    ...subcommands.flatMap((name) => commandsUnder(syntax.subcommand(name), [...start, name.replace("*", "a")])),
  ];
}

/** As `lint` in `bun lint`: a script of the project, which its runner's entry stands for. */
const isTask = ({ depth, command }) => depth > 0 && /^(?:lint|format|type-?check)$/.test(command.key);

/** The invocations that a rule of the pack allows, in the commands that it allows as a whole. */
function allowedBy(pack) {
  const policy = rulescPolicyOf(`use("${pack}")`);
  const patterns = policy.rules().commandRules.flatMap((rule) => (rule.decision === "allow" ? rule.patterns : []));
  const spelled = patterns.flatMap(spellingsOf);
  const names = new Set(spelled.map(([program]) => program.split("/").at(-1)));
  const commands = [
    ...spelled.flatMap((words) => [words, [...words, "a"]]),
    ...[...names].flatMap((name) => commandsUnder(catalog.program(name).syntax, [name])),
  ];
  return commands.flatMap((argv) => {
    const { decision, commands } = assess(policy, argv, IN_PROJECT);
    return commands
      .filter((each) => decision === "allow" && each.allowedBy.length > 0 && !isTask(each))
      .map(({ command }) => ({ text: argv.join(" "), invocation: command.program?.invocation(new Work()) }));
  });
}

const isComplete = (invocation) =>
  invocation !== undefined && (invocation.isIdle || invocation.syntaxes.every(({ entry }) => entry.complete));
const textsIn = (list) => [...new Set(list.map(({ text }) => text))];

test("all that develop allows has a complete entry, or does nothing", () => {
  const allowed = allowedBy("develop");
  assert.ok(textsIn(allowed).length > 1500);
  assert.equal(textsIn(allowed.filter(({ invocation }) => !isComplete(invocation))), []);
});

test("read-only allows nothing that the catalog says to change anything, or to run the project's code", () => {
  const allowed = allowedBy("read-only");
  const changes = ({ invocation: { isIdle, natures } }) =>
    !isIdle && natures.some((nature) => nature === "changes" || nature === "project" || nature === undefined);
  assert.ok(textsIn(allowed).length > 600);
  // In these, what the catalog takes for a change depends on a value or on the number of operands.
  const isQuery = ({ text }) => /^(?:git config a\.a|gh api --method=GET(?: a)?)$/i.test(text);
  assert.equal(textsIn(allowed.filter((each) => changes(each) && !isQuery(each))), []);
});

test.run();
