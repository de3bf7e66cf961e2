/** Computes a value on first use and remembers it. */
export function lazy<T>(compute: () => T): () => T {
  let cell: { value: T } | undefined;
  return () => {
    cell ??= { value: compute() };
    return cell.value;
  };
}

/** A function that computes its answer once for each argument. */
export function remembered<K, V>(compute: (key: K) => V): (key: K) => V {
  const answers = new Map<K, V>();
  return (key) => {
    if (!answers.has(key)) answers.set(key, compute(key));
    return answers.get(key) as V;
  };
}

/** Like {@link remembered}, for the last `count` arguments. */
export function rememberedLately<K, V extends object>(compute: (key: K) => V, count: number): (key: K) => V {
  const answers = new Map<K, V>();
  return (key) => {
    const answer = answers.get(key) ?? compute(key);
    answers.delete(key);
    answers.set(key, answer);
    for (const oldest of answers.keys().take(Math.max(0, answers.size - count))) answers.delete(oldest);
    return answer;
  };
}
