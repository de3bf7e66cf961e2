// The watchdog's thread: the binary's second entry point. Nearly every call ends before its first look, so it imports late.

export interface Orders {
  /** Who answers the agent: 0 while that is open, 1 for the main thread, 2 for this one. */
  readonly turn: Int32Array;
  readonly msLeft: number;
  readonly ifLate: string;
  readonly ifOutOfMemory: string;
}

const LOOK_EVERY_MS = 100;
/** The share of the memory limit at which to give up, while there is still room to say so. */
const MEMORY_SHARE = 0.9;

let orders: Orders | undefined;

addEventListener("message", ({ data }: MessageEvent<Orders>) => {
  if (!orders) void watch(data);
  orders = data;
});

async function watch(first: Orders): Promise<void> {
  const deadline = performance.now() + first.msLeft;
  await Bun.sleep(LOOK_EVERY_MS);
  const { memoryLimit } = await import("../../../lib/platform/memory.ts");
  const { endProcess } = await import("../../../lib/platform/libc.ts");
  const { STDOUT, writeAll } = await import("../../cli/output.ts");
  const mostMemory = memoryLimit() * MEMORY_SHARE;
  while (performance.now() < deadline && process.memoryUsage.rss() < mostMemory) await Bun.sleep(LOOK_EVERY_MS);

  const { turn, ifLate, ifOutOfMemory } = orders ?? first;
  if (Atomics.compareExchange(turn, 0, 0, 2) !== 0) return;
  let isSent = false;
  try {
    isSent = writeAll(STDOUT, performance.now() < deadline ? ifOutOfMemory : ifLate);
  } finally {
    // Every agent takes exit code 2 for a refusal.
    endProcess(isSent ? 0 : 2);
  }
}
