import { readFileSync } from "node:fs";
import { FormatError, quietly } from "./errors.ts";

/** What hermes takes before it has read anything. Work that needs less than that is not worth a look at the limit. */
const OWN_BYTES = 32 * 2 ** 20;

/** The most memory that this process can have: the machine's, its container's, or what `ulimit` allows. */
export function memoryLimit(): number {
  const limits = quietly(() => readFileSync("/proc/self/limits", "latin1")) ?? "";
  const set = [...limits.matchAll(/^Max (?:data size|address space) +(\d+)/gm)].map(([, bytes]) => Number(bytes));
  return Math.min(process.constrainedMemory() || Infinity, ...set);
}

/** Throws a FormatError if work that takes this much memory cannot fit. Running out would end hermes without a word. */
export function requireMemory(bytes: number): void {
  const limit = bytes < OWN_BYTES ? Infinity : memoryLimit();
  if (bytes + OWN_BYTES <= limit) return;
  const [needed, allowed] = [bytes + OWN_BYTES, limit].map((amount) => Math.ceil(amount / 2 ** 20));
  throw new FormatError(`too large: it needs about ${needed} MiB of memory, and the limit here is ${allowed} MiB`);
}
