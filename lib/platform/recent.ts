/** Remembers the most recently used values, up to a total weight. */
export class Recent<T, Key = string> {
  readonly #limit: number;
  /** The least recently used comes first. */
  readonly #kept = new Map<Key, { value: T; weight: number }>();
  #weight = 0;

  constructor(limit: number) {
    this.#limit = limit;
  }

  get(key: Key, compute: () => T, weigh: (value: T) => number = () => 1): T {
    const known = this.#kept.get(key);
    const value = known ? known.value : compute();
    const weight = known?.weight ?? weigh(value);
    if (!this.#kept.delete(key)) this.#weight += weight;
    this.#kept.set(key, { value, weight });
    for (const [oldest, each] of this.#kept) {
      if (this.#weight <= this.#limit) break;
      this.#kept.delete(oldest);
      this.#weight -= each.weight;
    }
    return value;
  }
}
