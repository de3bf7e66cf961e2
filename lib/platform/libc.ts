/** The C library. musl answers to glibc's name too. */
export const C_LIBRARY: string = process.platform === "darwin" ? "libSystem.B.dylib" : "libc.so.6";

/** Ends the whole process from any thread, whatever the others are doing. In a worker, Bun's own exit ends only that. */
export function endProcess(code: number): void {
  try {
    const { dlopen }: typeof import("bun:ffi") = require("bun:ffi");
    dlopen(C_LIBRARY, { _exit: { args: ["i32"] } }).symbols._exit(code);
  } finally {
    // Reached only on a system without that library.
    process.kill(process.pid, "SIGKILL");
  }
}
