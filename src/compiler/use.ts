// The builtin `use`, which adds the rules of a pack.
import { excerpt, StarlarkError } from "../starlark/errors.ts";
import { asString, builtin, wrongType } from "../starlark/signature.ts";
import { didYouMean } from "../starlark/spelling.ts";
import { type Callable, Dict, type Value } from "../starlark/values.ts";
import { CallReader, PATTERN_CHECKS } from "./call-reader.ts";
import { oddityOf } from "./command-checks.ts";
import type { Pack, PackRule, PackUses, Shelf } from "./pack-uses.ts";
import type { SourceFile } from "./source-file.ts";

const shown = (text: string): string => excerpt(JSON.stringify(text));

export const helpWithPack = (name: string, { names }: Shelf): string =>
  didYouMean(name.replace(/^.*\/|\.rulesc$/g, ""), names) ?? `the packs are ${names.join(", ")}`;

function packNamed(value: Value, shelf: Shelf): Pack {
  if (typeof value !== "string") wrongType(value, "`pack`", "a string", "call `use` once for each pack");
  const pack = shelf.pack(value);
  if (pack) return pack;
  throw new StarlarkError("unknown-pack", `there is no pack ${shown(value)}`, { help: helpWithPack(value, shelf) });
}

function helpWithId(id: string, { name, rules }: Pack, shelf: Shelf): string {
  const [start = "", rest] = id.split(".");
  if (shelf.pack(start)?.rules.has(id)) return `it is a rule of the pack \`${start}\``;
  const ids = [...rules.keys()];
  const longer = rest ? ids.find((each) => each.startsWith(id) || id.startsWith(each)) : undefined;
  return didYouMean(id, ids) ?? (longer ? `did you mean \`${longer}\`?` : `\`rulesc packs ${name}\` lists the ids`);
}

function ruleNamed(id: string, pack: Pack, shelf: Shelf, at: number | undefined): PackRule {
  const rule = pack.rules.get(id);
  if (rule) return rule;
  const help = helpWithId(id, pack, shelf);
  throw new StarlarkError("unknown-id", `the pack \`${pack.name}\` has no rule ${shown(id)}`, { help, at });
}

export function useBuiltin(file: SourceFile, uses: PackUses): Callable {
  const { shelf } = uses;
  return builtin("use", "pack skip? unless?", (values, thread) => {
    const call = new CallReader(["pack", "skip", "unless"], values, thread, file);
    const pack = call.read("pack", (value) => packNamed(value, shelf)) as Pack;
    uses.used.add(pack);
    for (const [at, id] of (call.texts("skip", () => {}, true) ?? []).entries()) {
      ruleNamed(id, pack, shelf, call.itemAt("skip", at));
      uses.skip(id);
    }
    call.read("unless", (table) => {
      if (!(table instanceof Dict))
        wrongType(table, "`unless`", "a dict", 'it maps an id to exceptions: {"git.push": ["git push origin bot/*"]}');
      const written = call.written("unless");
      for (const [at, [key, value]] of [...table.entries.values()].entries()) {
        const entry = written?.kind === "dict" ? written.entries[at] : undefined;
        const id = asString(key, "each key of `unless`");
        const { list, rule } = ruleNamed(id, pack, shelf, entry?.key.at);
        const patterns = call.textsIn(value, "unless", entry?.value, PATTERN_CHECKS[list]);
        if (list === "commandRules") call.warn(oddityOf(rule.patterns, patterns));
        uses.except(id, patterns);
      }
    });
    return null;
  });
}
