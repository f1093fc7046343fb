// What the reading predicts, held against what real shells do: every argv, folder and written file must be among it.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { Work } from "../../src/base/limits.ts";
import { effectsOf } from "../../src/invocation/command.ts";
import { effectsOfRedirections } from "../../src/invocation/effects.ts";
import { assess } from "../../src/judge/assess.ts";
import { isFollowed } from "../../src/script/bash/values.ts";
import { isKnownPath, mayBePath } from "../../src/script/paths.ts";
import { holds, policyOf, testIf } from "../support/helpers.js";
import { FILES, FOLDERS, statefulScript } from "../support/stateful-scripts.js";
import { createStubShell, fits, pathOf } from "../support/stub-shell.js";

const policy = policyOf("");

for (const shell of ["bash", "zsh", "dash"]) {
  testIf(pathOf(shell), shell)(`every argv, folder and written file is predicted: ${shell}`, () => {
    const { run, cwd } = createStubShell(["look"], {
      real: ["env", "sh", "find"],
      files: FILES,
      folders: FOLDERS,
      shell,
    });
    const counts = { calls: 0, exactWords: 0, exactFolders: 0, files: 0, exactFiles: 0 };
    const property = fc.property(statefulScript, fc.nat(1), (script, status) => {
      const { commands, reading, fault } = assess(policy, shell === "dash" ? ["sh", "-c", script] : script, {
        cwd,
        home: cwd,
      });
      assert.is(fault, undefined);
      const { calls, written } = run(script, { status });
      for (const { argv, folder } of calls) {
        const predictions = commands
          .filter(({ words }) => words[0].value === "look" && fits(words, argv))
          .map(({ words, command }) => ({
            words,
            folders: command.step.folders.filter((path) => mayBePath(path, folder)),
          }))
          .filter(({ folders }) => folders.length > 0);
        assert.ok(predictions.length > 0, `${JSON.stringify(argv)} in ${folder} was not predicted`);
        counts.calls++;
        if (predictions.some(({ words }) => words.every(({ value }) => value !== undefined))) counts.exactWords++;
        if (predictions.some(({ folders }) => folders.some(isKnownPath))) counts.exactFolders++;
      }
      const effects = [
        ...commands.flatMap(({ command }) => effectsOf(command, new Work())),
        ...reading.bareSteps.flatMap(effectsOfRedirections),
      ];
      for (const name of written) {
        const paths = effects.filter(({ kind, path }) => kind === "write" && mayBePath(path, join(cwd, name)));
        assert.ok(paths.length > 0, `the write of ${name} was not predicted`);
        counts.files++;
        if (paths.some(({ path }) => isKnownPath(path))) counts.exactFiles++;
      }
    });
    holds(property, 300);
    // To call everything unknown would pass the property.
    const { calls, exactWords, exactFolders, files, exactFiles } = counts;
    assert.ok(exactWords > calls / 5 && exactFolders > calls / 2 && exactFiles > files / 2, JSON.stringify(counts));
  });
}

const LISTS = { bash: "compgen -v", zsh: "zmodload zsh/mapfile; : $watch; print -rl -- ${(k)parameters}" };

for (const [shell, list] of Object.entries(LISTS)) {
  testIf(pathOf(shell), shell)(`a variable of ${shell}'s own is followed only if it keeps what it is given`, () => {
    const output = (script) =>
      execFileSync(shell, ["-fc", script], {
        env: { PATH: process.env.PATH },
        stdio: ["ignore", "pipe", "ignore"],
      }).toString();
    const names = output(list)
      .split("\n")
      .filter((name) => /^[A-Za-z_]\w*$/.test(name) && isFollowed(name));
    assert.ok(names.length > 5);
    // Where the assignment is an error that ends the script, nothing after it runs.
    const trials = names.map(
      (name) => `(${name}=x.y\ntrue | true; cd /; [[ a =~ a ]]; [ "$${name}" = x.y ] || echo ${name})`,
    );
    assert.is(output(`${trials.join("\n")}\ntrue`), "");
  });
}

test.run();
