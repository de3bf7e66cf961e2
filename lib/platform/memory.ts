import { readFileSync } from "node:fs";
import { FormatError, quietly } from "./errors.ts";

/** What hermes takes before it has read anything. Work that needs less than that is not worth a look at the limit. */
const OWN_BYTES = 32 * 2 ** 20;

/** The most memory that this process can have: the machine's, its container's, or what `ulimit` allows. */
export function memoryLimit(): number {
  const limits = textOf("/proc/self/limits").matchAll(/^Max (?:data size|address space) +(\d+)/gm);
  const os: typeof import("node:os") = require("node:os");
  return Math.min(os.totalmem(), ...groupLimits(), ...limits.map(([, bytes]) => Number(bytes)));
}

/** The hard limits of this process's control group. `process.constrainedMemory` would count a mere reservation too. */
function groupLimits(): number[] {
  const own = textOf("/proc/self/cgroup").matchAll(/^\d+:(?:memory)?:(.*)$/gm);
  // A container sees its own group as the root.
  return ["", ...own.map(([, path]) => path)]
    .flatMap((path) => [`/sys/fs/cgroup${path}/memory.max`, `/sys/fs/cgroup/memory${path}/memory.limit_in_bytes`])
    .map((file) => Number(textOf(file)))
    .filter((bytes) => bytes > 0);
}

function textOf(path: string): string {
  return quietly(() => readFileSync(path, "latin1")) ?? "";
}

/** Throws a FormatError if work that takes this much memory cannot fit. Running out would end hermes without a word. */
export function requireMemory(bytes: number): void {
  const limit = bytes < OWN_BYTES ? Infinity : memoryLimit();
  if (bytes + OWN_BYTES <= limit) return;
  const [needed, allowed] = [bytes + OWN_BYTES, limit].map((amount) => Math.ceil(amount / 2 ** 20));
  throw new FormatError(`too large: it needs about ${needed} MiB of memory, and the limit here is ${allowed} MiB`);
}
