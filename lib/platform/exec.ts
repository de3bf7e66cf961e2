import { existsSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import type { Env } from "./env.ts";
import { ExecError, errorCode, quietly } from "./errors.ts";
import { C_LIBRARY } from "./libc.ts";
import { namesIn } from "./read.ts";
import { readProc } from "./tty.ts";

/** The descriptors above 2 that this process was given. Ask before anything opens a socket. */
export function inheritedDescriptors(): number[] {
  const isInherited = (fd: number): boolean => {
    try {
      return fd > 2 && !/^anon_inode:\[(?:eventpoll|eventfd|timerfd)\]/.test(readlinkSync(`/proc/self/fd/${fd}`));
    } catch {
      // The descriptor that the list itself was read through.
      return false;
    }
  };
  return process.platform === "linux" ? namesIn("/proc/self/fd").map(Number).filter(isInherited) : [];
}

/**
 * Replaces this process with another program, which inherits it as it was given, but with `env`. Throws an ExecError if
 * it cannot. It returns only on Windows, where the program is a child: with its exit code.
 */
export async function becomeProgram(
  argv: readonly string[],
  env: Env,
  descriptors: readonly number[],
): Promise<number> {
  const [program = ""] = argv;
  if (process.platform === "linux") await execThroughLibc(argv, env, descriptors);
  const path = /[\\/]/.test(program) ? program : Bun.which(program, { PATH: env.PATH ?? "/usr/bin:/bin" });
  if (path === null) throw new ExecError(program, "ENOENT");
  try {
    if (!process.execve || process.platform === "win32") {
      return await Bun.spawn([path, ...argv.slice(1)], { env, stdio: ["inherit", "inherit", "inherit"] }).exited;
    }
    resetIgnoredSignals();
    return process.execve(path, argv, env);
  } catch (error) {
    throw new ExecError(program, errorCode(error));
  }
}

/** Bun ignores two signals, which a program would inherit. One that is handled is reset to its default instead. */
export function resetIgnoredSignals(): void {
  for (const signal of ["SIGPIPE", "SIGXFSZ"]) process.on(signal, () => {});
}

// Linux's numbers. node:os has some, but is slow to load.
const [F_SETFD, SIG_DFL, RLIMIT_NOFILE, SIGPIPE, SIGXFSZ] = [2, null, 7, 13, 25];

/**
 * Calls the C library's `execvp`, since Bun's `execve` closes descriptors and mends bytes that are not UTF-8. Returns
 * only if the library cannot be loaded.
 */
async function execThroughLibc(argv: readonly string[], env: Env, descriptors: readonly number[]): Promise<void> {
  const { ptr, read } = await import("bun:ffi");
  const libc = await openLibc();
  if (!libc) return;
  for (const fd of descriptors) libc.fcntl(fd, F_SETFD, 0);
  for (const signal of [SIGPIPE, SIGXFSZ]) libc.signal(signal, SIG_DFL);
  // Bun raises the limit on open files and keeps no record. The parent's is the best witness to what it was.
  const [, soft] = /^Max open files +(\d+)/m.exec(readProc(`${process.ppid}/limits`) ?? "") ?? [];
  const limits = new BigUint64Array(2);
  if (soft && libc.getrlimit(RLIMIT_NOFILE, limits) === 0) libc.setrlimit(RLIMIT_NOFILE, limits.with(0, BigInt(soft)));

  if (!Bun.deepEquals(env, { ...process.env })) {
    libc.clearenv();
    for (const [name, value] of Object.entries(env))
      if (value !== undefined) libc.setenv(terminated(Buffer.from(name)), terminated(Buffer.from(value)), 1);
  }
  const strings = originalBytes(argv).map(terminated);
  const pointers = BigUint64Array.from([...strings.map((string) => BigInt(ptr(string))), 0n]);
  libc.execvp(strings[0] ?? null, pointers);
  const place = libc.__errno_location();
  const errno = place === null ? 0 : read.i32(place);
  const { constants } = await import("node:os");
  const [code] = Object.entries(constants.errno).find(([, number]) => number === errno) ?? [];
  const program = strings[0]?.toString().slice(0, -1) ?? "";
  // execvp also says EACCES if it found nothing and one folder of PATH is closed, as after su.
  throw new ExecError(program, code === "EACCES" && isAbsentFromPath(program, env) ? "ENOENT" : code);
}

function isAbsentFromPath(program: string, { PATH }: Env): boolean {
  return !program.includes("/") && PATH?.split(":").some((folder) => existsSync(join(folder, program))) === false;
}

function terminated(bytes: Buffer): Buffer {
  return Buffer.concat([bytes, Buffer.alloc(1)]);
}

const LIBC = {
  clearenv: { args: [], returns: "i32" },
  setenv: { args: ["ptr", "ptr", "i32"], returns: "i32" },
  execvp: { args: ["ptr", "ptr"], returns: "i32" },
  fcntl: { args: ["i32", "i32", "i32"], returns: "i32" },
  signal: { args: ["i32", "ptr"], returns: "ptr" },
  getrlimit: { args: ["i32", "ptr"], returns: "i32" },
  setrlimit: { args: ["i32", "ptr"], returns: "i32" },
  __errno_location: { args: [], returns: "ptr" },
} as const;

async function openLibc(): Promise<import("bun:ffi").Library<typeof LIBC>["symbols"] | undefined> {
  const { dlopen } = await import("bun:ffi");
  return quietly(() => dlopen(C_LIBRARY, LIBC).symbols);
}

/** Arguments as they were given. Bun has replaced the bytes that are not UTF-8, but the kernel still has them. */
function originalBytes(argv: readonly string[]): Buffer[] {
  const isMended = argv.some((arg) => arg.includes("\uFFFD"));
  const given = isMended ? (readProc("self/cmdline") ?? "").split("\0").map((arg) => Buffer.from(arg, "latin1")) : [];
  const outline = (text: string): string => text.replace(/\uFFFD+/g, "\uFFFD");
  const matchedBackwards = argv.toReversed().map((arg) => {
    const at = arg.includes("\uFFFD") ? given.findLastIndex((bytes) => outline(bytes.toString()) === outline(arg)) : -1;
    return (at < 0 ? undefined : given.splice(at)[0]) ?? Buffer.from(arg);
  });
  return matchedBackwards.toReversed();
}

/** How a program ended. */
export interface ExitStatus {
  readonly code: number;
  /** The signal that it died of. A shell leaves a loop only if this process dies of it too. */
  readonly signal: NodeJS.Signals | undefined;
}

const DIED_OF_TOO: readonly string[] = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGUSR2", "SIGKILL"];

/** Dies of the signal that a child died of, or returns its exit code. A crash is not repeated: Bun would report it as its own. */
export function endAs({ code, signal }: ExitStatus): number {
  if (signal && DIED_OF_TOO.includes(signal)) process.kill(process.pid, signal);
  return code;
}
