/** Runs `work` on every item, at most `width` at a time. After a failure no more is started. */
export async function inParallel<T>(
  items: Iterable<T>,
  width: number,
  work: (item: T) => Promise<void>,
): Promise<void> {
  const queue = [...items].reverse();
  const worker = async (): Promise<void> => {
    try {
      while (queue.length > 0) await work(queue.pop() as T);
    } finally {
      queue.length = 0;
    }
  };
  // Every worker ends before the caller goes on to clean up.
  const ends = await Promise.allSettled(Array.from({ length: width }, worker));
  for (const end of ends) if (end.status === "rejected") throw end.reason;
}
