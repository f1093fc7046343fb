// The packs that ship with rulesc. The build embeds their text, and each is run when it is first used.
// Their examples are left to the tests, since to judge them all would take longer than any compile may.
import { PACK_TEXTS } from "../generated/packs.ts";
import { RULESC_LISTS } from "../runtime/table/table.ts";
import { type Pack, type PackRule, PackUses, type Shelf } from "./pack-uses.ts";
import { newCompilation } from "./rules-file.ts";
import { runRulescFile } from "./rulesc-file.ts";
import { SourceFile } from "./source-file.ts";

const known = new Map<string, Pack>();

function runPack(name: string, text: string): Pack {
  const compilation = newCompilation(new PackUses(SHIPPED_PACKS), "posix");
  runRulescFile(new SourceFile({ name: `packs/${name}.rulesc`, text }, []), compilation);
  const used = [...compilation.packs.used];
  const rules = new Map(used.flatMap((pack) => [...pack.rules]));
  const own = RULESC_LISTS.flatMap(
    (list) => compilation.rules[list]?.map((rule) => ({ list, rule }) as PackRule) ?? [],
  );
  for (const each of own.sort((left, right) => (left.rule.source?.line ?? 0) - (right.rule.source?.line ?? 0)))
    rules.set(each.rule.id ?? "", each);
  const about = (/^(?:# .*\r?\n)+/.exec(text)?.[0] ?? "").replace(/\s*^# /gm, " ").trim();
  return { name, about, uses: used.map((pack) => pack.name), rules };
}

export const SHIPPED_PACKS: Shelf = {
  names: [...PACK_TEXTS.keys()],
  pack(name) {
    const text = PACK_TEXTS.get(name);
    if (text !== undefined && !known.has(name)) known.set(name, runPack(name, text));
    return known.get(name);
  },
};
