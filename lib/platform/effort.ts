// Tells a hook when its work stops being small, so that only then does it pay for a watchdog.

/** As much as can be read and judged in a few milliseconds, in bytes of a file. */
const SMALL = 64 * 1024;

let listener: (() => void) | undefined;
let spent = 0;

/** Calls `notify` once, before the work that takes this process past a small effort. */
export function beforeLongWork(notify: () => void): void {
  listener = notify;
}

/** Announces work that blocks, by the bytes that it is worth. Leave them out if nothing bounds it. */
export function noteEffort(bytes: number = Infinity): void {
  spent += bytes;
  if (spent <= SMALL) return;
  listener?.();
  listener = undefined;
}

/** What one look at a folder's entry is worth. */
export const ENTRY_COST = 32;

/** Announces the work on a folder's entries, and returns them. Only then is it known how many there are. */
export function listed<T>(entries: T[]): T[] {
  noteEffort(entries.length * ENTRY_COST);
  return entries;
}
