// The entries of cmdlets, held against what a real PowerShell says of their parameters.
import { execFileSync } from "node:child_process";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { Catalog } from "../../src/catalog/catalog.ts";
import { wordsIn } from "../../src/catalog/schema.ts";
import { testIf } from "../support/helpers.js";
import { pathOf } from "../support/stub-shell.js";

const DESCRIBE = `
$described = foreach ($command in Get-Command -Name @($input) -CommandType Cmdlet, Function -ErrorAction Ignore) {
  @{
    name = $command.Name
    aliases = @((Get-Alias).Where{ $_.Definition -eq $command.Name }.Name).Where{ $_ }
    parameters = @($command.Parameters.Values.ForEach{
      $sets = $_.ParameterSets.Values
      @{
        names = @($_.Name; $_.Aliases).ForEach{ "-$_" }
        isSwitch = $_.SwitchParameter
        isDynamic = $_.IsDynamic
        isCommon = $_.Name -in [Management.Automation.Cmdlet]::CommonParameters
        isPiped = $sets.ValueFromPipeline -contains $true -or $sets.ValueFromPipelineByPropertyName -contains $true
      }
    })
    sets = @($command.ParameterSets.ForEach{
      $placed = $_.Parameters.Where{ $_.Position -ge 0 -or $_.ValueFromRemainingArguments }
      $ordered = @($placed | Sort-Object { $_.Position -lt 0 }, Position)
      $more = if ($ordered.ValueFromRemainingArguments -contains $true) { '...' }
      ($ordered.ForEach{ "-$($_.Name)" } -join ' ') + $more
    })
  }
}
ConvertTo-Json @($described) -Depth 5 -Compress`;

const catalog = new Catalog();
const pwsh = pathOf("pwsh");
const testWithPwsh = testIf(pwsh, "pwsh");

let described;

/** One process describes them all. */
function realCmdlets() {
  const names = catalog.names().filter((name) => catalog.program(name).syntax.style === "cmdlet");
  described ??= JSON.parse(
    execFileSync(pwsh, ["-NoProfile", "-NonInteractive", "-Command", DESCRIBE], {
      input: names.join("\n"),
      encoding: "utf8",
      maxBuffer: 1 << 24,
    }),
  );
  return described.map((real) => ({ ...real, syntax: catalog.program(real.name.toLowerCase()).syntax }));
}

/** `faultsOf` gives what is amiss in one cmdlet's entry. */
function check(title, faultsOf) {
  testWithPwsh(title, () => {
    const cmdlets = realCmdlets();
    assert.ok(cmdlets.length > 140, `only ${cmdlets.length} cmdlets were found`);
    assert.equal(
      cmdlets.flatMap((cmdlet) => faultsOf(cmdlet).map((fault) => `${cmdlet.name} ${fault}`)),
      [],
    );
  });
}

check("every parameter is listed under all its names, with the right arity", ({ parameters, syntax }) =>
  parameters.flatMap(({ names, isSwitch }) =>
    names.filter((name) => {
      const spec = syntax.parameter(name);
      return spec?.names[0] !== names[0] || spec.arity !== (isSwitch ? "flag" : "value");
    }),
  ),
);

check("a beginning is the cmdlet's own parameter before it is one that a provider adds", ({ parameters, syntax }) => {
  const fitting = (start) =>
    parameters.filter(({ names }) => names.some((name) => name.toLowerCase().startsWith(start)));
  const isName = (start) => parameters.some(({ names }) => names.some((name) => name.toLowerCase() === start));
  const startsOf = (name) => Array.from(name.slice(2), (_, at) => name.slice(0, at + 2).toLowerCase());
  const starts = new Set(parameters.flatMap(({ names }) => names.flatMap(startsOf)));
  return [...starts].filter((start) => {
    const [own, other] = fitting(start).filter(({ isDynamic, isCommon }) => !isDynamic && !isCommon);
    const isContested = own && !other && !isName(start) && fitting(start).some(({ isDynamic }) => isDynamic);
    return isContested && syntax.parameter(start)?.names[0] !== own.names[0];
  });
});

// On Linux, these have no parameters.
const ONLY_ON_WINDOWS = ["Stop-Computer", "Restart-Computer"];

check("the positions are those of a parameter set", ({ name, sets, syntax: { entry } }) => {
  const { positions = "" } = entry;
  const agrees = positions === "" ? sets.every((set) => set === "") : sets.includes(positions);
  return agrees || ONLY_ON_WINDOWS.includes(name) ? [] : [`has "${positions}", and its sets ${JSON.stringify(sets)}`];
});

check("what a pipeline can supply is in `piped`, unless it is plain text", ({ parameters, syntax }) => {
  const { piped, subject, input } = syntax.entry;
  const matters = (name) =>
    wordsIn(subject).includes(name) || syntax.option(name).roles.some((role) => !/^(?:text|name-)/.test(role));
  // `-Path` stands for every way to pipe a file, and `input` for a piped script.
  const isCovered = (name) =>
    wordsIn(piped).includes(name) ||
    (["-LiteralPath", "-InputObject"].includes(name) && wordsIn(piped).includes("-Path")) ||
    (input !== undefined && name === subject);
  return parameters.flatMap(({ names: [name], isPiped }) => (isPiped && matters(name) && !isCovered(name) ? name : []));
});

check("every alias is among the names", ({ name, aliases }) =>
  aliases.filter((alias) => catalog.builtinNamed("powershell", alias.toLowerCase()) !== name.toLowerCase()),
);

test("-WhatIf is idle wherever it is listed", () => {
  const cmdlets = catalog.names().map((name) => catalog.program(name).syntax);
  const amiss = cmdlets.filter((syntax) => syntax.option("-WhatIf") && !syntax.entry.when?.["-WhatIf"]?.idle);
  assert.equal(
    amiss.map(({ path }) => path[0]),
    [],
  );
});

test.run();
