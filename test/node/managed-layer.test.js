// Nothing moves the managed layer, so these hand the library a scratch folder in its place.
import { join } from "node:path";
import { toBytes } from "rulesc";
import { judge } from "rulesc/judge";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { encodeEntry } from "../../src/node/layers/cache.ts";
import { layersFor, policyOfLayers } from "../../src/node/layers/in-force.ts";
import { apply } from "../../src/node/setup/edits.ts";
import { sealing } from "../../src/node/setup/policy.ts";
import { rulescPolicyOf } from "../support/helpers.js";
import { machineWith } from "../support/machine.js";

globalThis.RULESC_BUILD = "tests";

const MANAGED =
  'command_rule("wipe", "forbidden")\ncommand_rule("look", "allow")\nnetwork_rule("a.test", "https", "prompt")';
const LOCK = "lock_allow_rules = true";

async function answersWith(managedFiles) {
  const machine = machineWith({
    ...Object.fromEntries(Object.entries(managedFiles).map(([name, content]) => [`etc/rules/${name}`, content])),
    ".rulesc/rules/a.rulesc": `command_rule("{wipe,mine}", "allow")\ncommand_rule("ship", "prompt")\nnetwork_rule("a.test", "https", "allow")`,
    ".rulesc/rules/rulesc.toml": `${LOCK}\n[shell]\nharmless_env = ["MODE"]`,
    "project/.rulesc/rules/p.rulesc": 'command_rule("build", "allow")',
  });
  machine.succeed("trust --yes");
  const places = { home: machine.home, own: machine.path(".rulesc"), managed: join(machine.home, "etc") };
  const policy = policyOfLayers(await layersFor(machine.project, places), places);
  const scripts = ["wipe", "look", "mine", "build", "MODE=1 look", "ship", "curl https://a.test"];
  return scripts.map((script) => judge(policy, script).decision ?? "-").join(" ");
}

test("a managed layer's restrictions hold against the allow rules below it", async () => {
  assert.is(await answersWith({ "m.rulesc": MANAGED }), "forbidden allow allow allow allow prompt prompt");
});

test("only a managed layer can switch off what loosens below it, as sources or as a table", async () => {
  const locked = "forbidden allow - - - prompt prompt";
  assert.is(await answersWith({ "m.rulesc": MANAGED, "rulesc.toml": LOCK }), locked);
  assert.is(await answersWith({ "policy.bin": toBytes(rulescPolicyOf(MANAGED, { settings: LOCK })) }), locked);
  assert.is(await answersWith({ "rulesc.toml": LOCK }), "- - - - - prompt -");
});

test("what install has compiled counts, whatever the user's cache holds", async () => {
  const machine = machineWith({ "etc/rules/m.rulesc": MANAGED });
  const places = { home: machine.home, own: machine.path(".rulesc"), managed: machine.path("etc") };
  const [layer] = await layersFor(undefined, places);
  assert.match(layer.warnings.join(), "a cache that the user can write");
  const open = toBytes(rulescPolicyOf('command_rule("wipe", "allow")'));
  machine.write(
    ".rulesc/cache/managed",
    encodeEntry(layer, { tables: { whole: open, restrictions: open }, warnings: [] }),
  );
  const wiping = async () => judge(policyOfLayers(await layersFor(undefined, places), places), "wipe").decision;
  assert.is(await wiping(), "allow");
  apply({ edits: sealing({ machine: { root: "" }, places }, layer) });
  assert.is(await wiping(), "forbidden");
});

test.run();
