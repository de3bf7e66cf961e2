const INTERRUPTS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Runs `work`, and then `cleanUp` however it ends. After an interrupt, the process then dies of that signal. */
export async function withCleanUp<T>(cleanUp: () => void, work: () => Promise<T>): Promise<T> {
  const finish = (): void => {
    cleanUp();
    for (const signal of INTERRUPTS) process.off(signal, die);
  };
  const die = (signal: NodeJS.Signals): void => {
    finish();
    process.kill(process.pid, signal);
  };
  for (const signal of INTERRUPTS) process.on(signal, die);
  try {
    return await work();
  } finally {
    finish();
  }
}
