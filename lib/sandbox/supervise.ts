import { constants } from "node:os";
import type { Env } from "../platform/mod.ts";

const FORWARDED: readonly NodeJS.Signals[] = [
  "SIGINT",
  "SIGTERM",
  "SIGHUP",
  "SIGQUIT",
  "SIGUSR2",
  "SIGWINCH",
  "SIGCONT",
];

export interface Ending {
  readonly code: number;
  /** A signal that was passed on, and that ended the command. A shell leaves a loop only if hermes dies of it too. */
  readonly signal: NodeJS.Signals | undefined;
}

export interface Supervised {
  readonly argv: readonly string[];
  readonly env: Env;
  /** Becomes its descriptor 3. */
  readonly report?: number;
  /** Whom a signal goes to, as `kill` takes it, if not to the program itself. */
  readonly recipient?: () => number | undefined;
}

/** Runs a program in a session of its own, where the terminal's signals reach it only through this process. */
export async function supervise({ argv, env, report, recipient }: Supervised): Promise<Ending> {
  const received = new Set<NodeJS.Signals>();
  const forward = (signal: NodeJS.Signals): void => {
    received.add(signal);
    try {
      process.kill(recipient?.() ?? child.pid, signal);
    } catch {
      // The sandbox is not yet set up, or has just ended.
      child.kill(signal);
    }
  };
  const suspend = (): void => {
    forward("SIGSTOP");
    process.kill(process.pid, "SIGSTOP");
  };
  for (const signal of FORWARDED) process.on(signal, forward);
  process.on("SIGTSTP", suspend);
  // Bun ignores these two, which the program would inherit. A handled signal is reset to its default instead.
  for (const signal of ["SIGPIPE", "SIGXFSZ"]) process.on(signal, () => {});
  const extra = report === undefined ? [] : [report];
  const child = Bun.spawn([...argv], { env, stdio: ["inherit", "inherit", "inherit", ...extra], detached: true });
  const code = await child.exited;
  for (const signal of FORWARDED) process.off(signal, forward);
  return { code, signal: received.values().find((signal) => code === 128 + constants.signals[signal]) };
}
