// Finds the targets that may overlap a given one, as `mayOverlap` has it, without trying each.
//
// Two targets overlap if the literal start of one begins the other's. For `git log `, the shorter starts such as `git ` are
// looked up by their lengths, and the longer ones such as `git log -p ` stand together in sorted order.
import type { Target } from "../../base/permissions.ts";
import { isPath, startOf } from "./precedence.ts";

const keyOf = (target: Target): string => `${target.kind} ${startOf(target)}`;

export class Overlaps<T> {
  private readonly items = new Map<string, T[]>();
  private readonly keys: string[];
  private readonly lengths: number[];
  /** The first characters of the paths. */
  private readonly anchors = new Set<string>();

  constructor(items: readonly T[], targetsOf: (item: T) => readonly Target[]) {
    for (const item of items)
      for (const target of targetsOf(item)) {
        const same = this.items.get(keyOf(target)) ?? [];
        if (same.at(-1) !== item) same.push(item);
        this.items.set(keyOf(target), same);
        if (isPath(target)) this.anchors.add(startOf(target).charAt(0));
      }
    this.keys = [...this.items.keys()].sort();
    this.lengths = [...new Set(this.keys.map(({ length }) => length))];
  }

  private keysFrom(start: string): string[] {
    let [low, high] = [0, this.keys.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.keys[middle] ?? start) < start) low = middle + 1;
      else high = middle;
    }
    while (this.keys[high]?.startsWith(start)) high++;
    return this.keys.slice(low, high);
  }

  /** An item comes more than once if several of its targets overlap. */
  with(target: Target): T[] {
    const key = keyOf(target);
    const shorter = this.lengths.filter((length) => length < key.length).map((length) => key.slice(0, length));
    const own = startOf(target).charAt(0);
    const anchors = isPath(target) && own ? [...this.anchors].filter((anchor) => anchor && anchor !== own) : [];
    const longer = [key, ...anchors.map((anchor) => `${target.kind} ${anchor}`)].flatMap((each) => this.keysFrom(each));
    const found: T[] = [];
    for (const each of [...shorter, ...longer]) for (const item of this.items.get(each) ?? []) found.push(item);
    return found;
  }
}
