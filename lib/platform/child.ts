// Running a program as a child that behaves as if this process had become it.

import { existsSync } from "node:fs";
import { constants } from "node:os";
import type { Env } from "./env.ts";
import { ExecError, errorCode, quietly } from "./errors.ts";
import type { ExitStatus } from "./exec.ts";
import { textFrom } from "./read.ts";
import { readProc } from "./tty.ts";

const PASSED_ON = ["SIGINT", "SIGQUIT", "SIGTERM", "SIGHUP", "SIGUSR1", "SIGUSR2"] as const;

/**
 * A shell in the same process group, which knows two things that this process cannot. Asked `?`, it names the signals
 * that were sent to the whole group, as Ctrl-C is, and so have reached the child already. And if its input ends without
 * `done`, this process was killed: then it kills the child, whose id it was told, and removes the folder `$1`.
 */
const WITNESS = `
for name in ${PASSED_ON.map((signal) => signal.slice(3)).join(" ")}; do trap "seen=\\"\\$seen SIG$name\\" woken=1" $name; done
echo ready
while woken=; read -r line || [ "$woken" ]; do
  case $line in done) exit ;; "?") echo "$seen"; seen= ;; ?*) child=$line ;; esac
done
[ "$child" ] && kill -KILL "$child"
rm -rf -- "$1"`;

/** Runs a program on this process's terminal and descriptors, to its end. Throws an ExecError if it cannot be started. */
export async function runAsChild(
  argv: readonly string[],
  env: Env,
  descriptors: readonly number[],
  scratch: string,
): Promise<ExitStatus> {
  const witness = await Witness.start(scratch);
  const known = PASSED_ON.filter((signal) => signal in constants.signals);
  const { ignored = [], signals = [] } = Object.groupBy(known, (signal) => (isIgnored(signal) ? "ignored" : "signals"));
  // Bun gives a child the default for every signal, so a shell has to ignore these again.
  const ignoring = [
    "/bin/sh",
    "-c",
    `trap "" ${ignored.map((signal) => signal.slice(3)).join(" ")}; exec "$@"`,
    "hermes",
  ];
  let child: Bun.Subprocess | undefined;
  const passOn = async (signal: NodeJS.Signals): Promise<void> => {
    if (!(await witness.wasSentToGroup(signal))) child?.kill(signal);
  };
  for (const signal of signals) process.on(signal, passOn);
  try {
    child = spawn(ignored.length > 0 ? [...ignoring, ...argv] : argv, env, descriptors);
    witness.tell(String(child.pid));
    const code = await child.exited;
    return { code, signal: typeof child.signalCode === "string" ? child.signalCode : undefined };
  } finally {
    await witness.dismiss();
    for (const signal of signals) process.off(signal, passOn);
  }
}

function spawn(argv: readonly string[], env: Env, descriptors: readonly number[]): Bun.Subprocess {
  const [program = "", ...args] = argv;
  const extra = Array.from({ length: Math.max(2, ...descriptors) - 2 }, (_, index) =>
    descriptors.includes(index + 3) ? index + 3 : "ignore",
  );
  const start = (words: readonly string[]): Bun.Subprocess =>
    Bun.spawn([...words], { env, stdio: ["inherit", "inherit", "inherit", ...extra] });
  try {
    return start(argv);
  } catch (error) {
    // As execvp does, a script without a `#!` line is given to the shell.
    if (errorCode(error) === "ENOEXEC")
      return start(["/bin/sh", Bun.which(program, { PATH: env.PATH }) ?? program, ...args]);
    throw new ExecError(program, errorCode(error));
  }
}

/** Whether this process was started with a signal ignored, as by nohup. */
function isIgnored(signal: NodeJS.Signals): boolean {
  const [, mask = "0"] = /^SigIgn:\s*(\w+)/m.exec(readProc("self/status") ?? "") ?? [];
  return ((BigInt(`0x${mask}`) >> BigInt(constants.signals[signal] - 1)) & 1n) === 1n;
}

/** The shell of {@link WITNESS}. Where there is no shell, signals are taken for a terminal's. */
class Witness {
  readonly #shell: Bun.Subprocess<"pipe", "pipe", "ignore"> | undefined;
  readonly #answers: AsyncIterator<Uint8Array, undefined> | undefined;
  readonly #seen: string[] = [];
  #asked: Promise<unknown> = Promise.resolve();

  private constructor(scratch: string) {
    if (!existsSync("/bin/sh")) return;
    const env = { PATH: "/usr/bin:/bin" };
    this.#shell = Bun.spawn(["/bin/sh", "-c", WITNESS, "hermes", scratch], {
      env,
      cwd: "/",
      stdio: ["pipe", "pipe", "ignore"],
    });
    this.#answers = this.#shell.stdout[Symbol.asyncIterator]();
  }

  static async start(scratch: string): Promise<Witness> {
    const witness = new Witness(scratch);
    await witness.#answers?.next();
    return witness;
  }

  wasSentToGroup(signal: NodeJS.Signals): Promise<boolean> {
    const answer = this.#asked.then(async () => {
      if (!this.#answers) return signal === "SIGINT";
      this.tell("?");
      const { value = new Uint8Array() } = await this.#answers.next();
      this.#seen.push(...(textFrom(value).match(/\w+/g) ?? []));
      return this.#seen.includes(signal) && this.#seen.splice(this.#seen.indexOf(signal), 1).length > 0;
    });
    this.#asked = answer;
    return answer;
  }

  /** Sends a line, unless the shell has ended, as it may have when Ctrl-C ends the child before this process hears of it. */
  tell(line: string): void {
    if (this.#shell?.exitCode !== null || this.#shell.signalCode) return;
    const { stdin } = this.#shell;
    const sent = [quietly(() => stdin.write(`${line}\n`)), quietly(() => stdin.flush())];
    void Promise.allSettled(sent);
  }

  async dismiss(): Promise<void> {
    this.tell("done");
    await this.#shell?.exited;
  }
}
