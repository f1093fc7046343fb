// Commands and their matches are short lists. V8 makes a literal in a few instructions, but calls out to slice a list,
// and makes room for 17 more items to push one. In a small policy that would be half of the time of `match`.

export function prefixOf(words: readonly string[], length: number): string[] {
  switch (length) {
    case 1:
      return [words[0]!];
    case 2:
      return [words[0]!, words[1]!];
    case 3:
      return [words[0]!, words[1]!, words[2]!];
    case 4:
      return [words[0]!, words[1]!, words[2]!, words[3]!];
    default:
      return words.slice(0, length);
  }
}

/** The list with one more item. The given list may be changed. */
export function appended<T>(list: T[] | undefined, item: T): T[] {
  if (list === undefined) return [item];
  if (list.length === 1) return [list[0]!, item];
  if (list.length === 2) return [list[0]!, list[1]!, item];
  if (list.length === 3) return [list[0]!, list[1]!, list[2]!, item];
  if (list.length === 4) return [list[0]!, list[1]!, list[2]!, list[3]!, item];
  list.push(item);
  return list;
}
