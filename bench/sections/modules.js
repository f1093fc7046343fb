import assert from "node:assert/strict";
import { transformSync } from "esbuild";
import { policyModule } from "../../dist/cli/emit-module.cjs";
import { showSize, showTime, table } from "../report.js";
import { race } from "../timing.js";
import { commandsOf, freshWords, rulesOf, tableOf } from "../workload.js";

const load = (source) =>
  import(`data:text/javascript,${encodeURIComponent(transformSync(source, { loader: "ts" }).code)}`);

export async function run() {
  const rows = [];
  for (const size of [25, 50, 100, 200, 400, 1000]) {
    const rules = rulesOf(size);
    const [policy, inputs, contenders] = [tableOf(rules), commandsOf(rules), {}];
    for (const form of ["switch", "table"]) {
      const { decide } = await load(policyModule(policy, form));
      for (const argv of inputs.map(freshWords)) assert.equal(decide(argv), policy.decide(argv));
      contenders[form] = { inputs, prepare: freshWords, run: decide };
    }
    const time = await race(`modules, ${size} rules`, contenders);
    rows.push({
      Rules: showSize(size),
      "As `switch` code": showTime(time.switch),
      "As an embedded table": showTime(time.table),
    });
  }
  return table("`decide` in a generated module", rows);
}
