// What one layer of sources could do to another's restrictions.
import { quoted, showSource } from "../base/show.ts";
import { Catalog } from "../catalog/catalog.ts";
import { UNKNOWN_PROGRAM } from "../catalog/syntax.ts";
import { RULE_LISTS } from "../runtime/table/flatten.ts";
import { programKey, RULESC_LISTS } from "../runtime/table/table.ts";
import type { Layer, NetworkRule, RuleSet } from "../runtime/types.ts";
import type { Input, SourceFile } from "./source-file.ts";
import type { PolicySourceKind } from "./source-names.ts";

export class LayerKeeper {
  private readonly rules: RuleSet;
  /** The lengths of the lists before each input was read. */
  private readonly marks: { group: number; isSettings: boolean; lengths: Layer }[] = [];
  private readonly denials = new Map<string, { rule: NetworkRule; layer: unknown }>();

  constructor(rules: RuleSet) {
    this.rules = rules;
  }

  private lengths(): Layer {
    const { rules } = this;
    const lists = RULE_LISTS.map((list) => [list, rules[list]?.length ?? 0]);
    return { programs: rules.settings?.programs.length ?? 0, ...Object.fromEntries(lists) };
  }

  /** Requirements are a layer of their own, above all others. */
  read(kind: PolicySourceKind, file: SourceFile, input: Input, work: () => void): void {
    const group = kind === "requirements" ? Number.MAX_SAFE_INTEGER : (input.group ?? 0);
    this.marks.push({ group, isSettings: kind === "settings", lengths: this.lengths() });
    const earlier = this.rules.networkRules.length;
    work();
    for (const rule of this.rules.networkRules.slice(earlier)) this.noteNetworkRule(rule, input.layer ?? input, file);
  }

  private noteNetworkRule(rule: NetworkRule, layer: unknown, file: SourceFile): void {
    const denial = this.denials.get(rule.host);
    if (rule.decision === "forbidden" && !denial) this.denials.set(rule.host, { rule, layer });
    if (rule.decision !== "allow" || !denial) return;
    this.denials.delete(rule.host);
    if (denial.layer === layer) return;
    file.report("warning", {
      code: "undone-deny",
      message: `this allows ${quoted(rule.host)}, and so undoes the deny of a lower layer (${showSource(denial.rule.source)})`,
      help: 'for a host the last `network_rule` wins, as in Codex; nothing undoes `host_rule(HOST, "forbidden")` in a .rulesc file',
      at: file.startOfLine(rule.source?.line ?? 1),
    });
  }

  /** A plain entry for a program that neither the catalog nor another layer names changes nothing for that layer. */
  private mayHide(layers: readonly Layer[]): boolean {
    const { prefixRules, settings } = this.rules;
    const catalog = new Catalog();
    return layers.some((from, at) => {
      const to = layers[at + 1];
      const others = [...prefixRules.slice(0, from.prefixRules), ...prefixRules.slice(to?.prefixRules ?? Infinity)];
      return settings?.programs.slice(from.programs, to?.programs).some(({ name, entry }) => {
        const key = programKey(name);
        if (entry !== undefined || RULESC_LISTS.some((list) => this.rules[list])) return true;
        if (catalog.program(key).syntax !== UNKNOWN_PROGRAM) return true;
        return others.some(
          ({ pattern, decision }) => decision !== "allow" && pattern.flat().some((token) => programKey(token) === key),
        );
      });
    });
  }

  /** `undefined` if they need not be told apart. */
  layers(): Layer[] | undefined {
    const groups = [...new Set(this.marks.map(({ group }) => group))].sort((left, right) => left - right);
    if (groups.length < 2 || !this.rules.settings?.programs.length) return undefined;
    const startOf = (group: number, isSettings: boolean): Layer =>
      this.marks.find((mark) => mark.isSettings === isSettings && mark.group >= group)?.lengths ?? this.lengths();
    const layers = groups.map((group) => ({ ...startOf(group, false), programs: startOf(group, true).programs }));
    return this.mayHide(layers) ? layers : undefined;
  }
}
