import { C_LIBRARY } from "./libc.ts";

/** flock(2), which neither Node nor Bun offers. A lock ends with its descriptor, so a kill leaves none behind. */
export type TryFlock = (descriptor: number, mode: "shared" | "exclusive") => "taken" | "busy" | "unsupported";

const OPERATIONS = { shared: 1, exclusive: 2 } as const;
const AT_ONCE = 4;

/** Loads flock(2) from the C library; undefined on a system without it. */
export async function loadFlock(): Promise<TryFlock | undefined> {
  const [errnoAt, wouldBlock] = process.platform === "darwin" ? ["__error", 35] : ["__errno_location", 11];
  const { dlopen, read } = await import("bun:ffi");
  try {
    const { flock } = dlopen(C_LIBRARY, { flock: { args: ["i32", "i32"], returns: "i32" } }).symbols;
    const errno = dlopen(C_LIBRARY, { [errnoAt]: { args: [], returns: "ptr" } }).symbols[errnoAt]?.();
    if (!errno) return undefined;
    return (descriptor, mode) => {
      if (flock(descriptor, OPERATIONS[mode] | AT_ONCE) === 0) return "taken";
      return read.i32(errno) === wouldBlock ? "busy" : "unsupported";
    };
  } catch {
    return undefined;
  }
}
