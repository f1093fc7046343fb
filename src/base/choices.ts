/** Answers a question that has `count` answers. The same question gets the same answer within one run. */
export type Choose = (question: string, count: number) => number;

/** Runs `work` once for each way to answer the questions that it asks; `undefined` if there are more than `limit`. */
export function underEveryChoice<T>(limit: number, work: (choose: Choose) => T): T[] | undefined {
  const results: T[] = [];
  const untried = [new Map<string, number>()];
  // The loop also meets the answers that it leaves for later.
  for (const answers of untried) {
    const choose: Choose = (question, count) => {
      const known = answers.get(question);
      if (known !== undefined) return known;
      for (let other = 1; other < count; other++) untried.push(new Map(answers).set(question, other));
      answers.set(question, 0);
      return 0;
    };
    results.push(work(choose));
    if (untried.length > limit) return undefined;
  }
  return results;
}
