import { constants } from "node:os";
import type { Env } from "../platform/env.ts";
import type { ExitStatus } from "../platform/exec.ts";
import { resetIgnoredSignals } from "../platform/exec.ts";

const FATAL: readonly NodeJS.Signals[] = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGUSR2"];
const FORWARDED: readonly NodeJS.Signals[] = [...FATAL, "SIGWINCH", "SIGCONT"];
const RETRY_MS = 2;

interface Supervised {
  readonly argv: readonly string[];
  readonly env: Env;
  /** What the program gets as its descriptors 3 and up. */
  readonly descriptors?: readonly number[];
  /** The process or group to signal in place of the program, as `kill` takes it. Undefined until it has started. */
  readonly recipient?: () => number | undefined;
}

/** Runs a program in a session of its own, where the terminal's signals reach it only through this process. */
export async function supervise({ argv, env, descriptors = [], recipient }: Supervised): Promise<ExitStatus> {
  const received = new Set<NodeJS.Signals>();
  let early: NodeJS.Signals | undefined;
  let retries: ReturnType<typeof setInterval> | undefined;
  const send = (signal: NodeJS.Signals): boolean => {
    const pid = recipient ? recipient() : child.pid;
    try {
      return pid !== undefined && process.kill(pid, signal);
    } catch {
      // The sandbox is not yet set up, or has just ended.
      return false;
    }
  };
  const forward = (signal: NodeJS.Signals): void => {
    received.add(signal);
    if (send(signal) || !FATAL.includes(signal)) return;
    // If bubblewrap itself were killed during its set-up, the command would start all the same, and outlive its locks.
    early ??= signal;
    retries ??= setInterval(() => send("SIGKILL"), RETRY_MS);
  };
  const suspend = (): void => {
    forward("SIGSTOP");
    process.kill(process.pid, "SIGSTOP");
  };
  for (const signal of FORWARDED) process.on(signal, forward);
  process.on("SIGTSTP", suspend);
  resetIgnoredSignals();
  const child = Bun.spawn([...argv], { env, stdio: ["inherit", "inherit", "inherit", ...descriptors], detached: true });
  const code = await child.exited;
  for (const signal of FORWARDED) process.off(signal, forward);
  clearInterval(retries);
  if (early) return { code: 128 + constants.signals[early], signal: early };
  return { code, signal: received.values().find((signal) => code === 128 + constants.signals[signal]) };
}
