// Counts things by a key, in bounded memory. When it is full the rarer half goes, so a count can only be too low.
export interface Counted<T> {
  item: T;
  count: number;
}

export class Tally<T> {
  private entries = new Map<string, Counted<T>>();
  private size = 0;
  private readonly mostKeys: number;
  private readonly mostCharacters: number;

  constructor(mostKeys: number, mostCharacters = 4_000_000) {
    this.mostKeys = mostKeys;
    this.mostCharacters = mostCharacters;
  }

  /** `make` is called for a new key only. */
  add(key: string, make: () => T): void {
    const known = this.entries.get(key);
    if (known) known.count++;
    else {
      // A slice of a string would keep the whole of it alive.
      this.entries.set(key, { item: structuredClone(make()), count: 1 });
      this.size += key.length;
    }
    while (this.entries.size > this.mostKeys || this.size > this.mostCharacters) {
      const kept = [...this.entries].sort(([, left], [, right]) => right.count - left.count);
      this.entries = new Map(kept.slice(0, kept.length >> 1));
      this.size = [...this.entries.keys()].reduce((sum, each) => sum + each.length, 0);
    }
  }

  /** The commonest first. */
  ranked(): Counted<T>[] {
    return [...this.entries.values()].sort((left, right) => right.count - left.count);
  }
}
