import { closeSync, constants, openSync, readFileSync, readSync, writeSync } from "node:fs";
import { errorCode, quietly } from "./errors.ts";

type Reply = { readonly ending: "line"; readonly text: string } | { readonly ending: "timeout" | "interrupted" };

const POLL_MS = 15;
const CTRL_C = 3;

/** The controlling terminal. Talking to it leaves standard input and output to the program that is being guarded. */
export class Terminal {
  readonly #fd: number;

  private constructor(fd: number) {
    this.#fd = fd;
  }

  /** Opens it. Undefined if there is none, or in a background job, which the kernel would stop at its first read. */
  static open(): Terminal | undefined {
    const own = processStatus("self");
    if (own && own.group !== own.foregroundGroup) return undefined;
    return quietly(() => new Terminal(openSync("/dev/tty", constants.O_RDWR | constants.O_NONBLOCK)));
  }

  write(text: string): void {
    // The terminal may be in raw mode, where a line feed does not return the cursor.
    const bytes = Buffer.from(text.replaceAll("\n", "\r\n"));
    for (let done = 0; done < bytes.length; ) {
      try {
        done += writeSync(this.#fd, bytes, done);
      } catch (error) {
        if (errorCode(error) !== "EAGAIN") return;
        Bun.sleepSync(1);
      }
    }
  }

  /** Reads one line, a byte at a time so that nothing after it is taken from the next reader. */
  async ask(prompt: string, timeoutMs: number): Promise<Reply> {
    const deadline = performance.now() + timeoutMs;
    let isInterrupted = false;
    const interrupt = (): void => {
      isInterrupted = true;
    };
    process.on("SIGINT", interrupt);
    try {
      this.write(prompt);
      let text = "";
      while (!isInterrupted && performance.now() < deadline) {
        const byte = this.#readByte();
        if (byte === 10 || byte === 13) return { ending: "line", text };
        if (byte === undefined) await Bun.sleep(POLL_MS);
        else if (byte === CTRL_C) interrupt();
        else text += String.fromCharCode(byte);
      }
      this.write("\n");
      return { ending: isInterrupted ? "interrupted" : "timeout" };
    } finally {
      process.off("SIGINT", interrupt);
    }
  }

  /** The next byte, if one is waiting. The end of input and a hang-up read as Ctrl-C. */
  #readByte(): number | undefined {
    const byte = Buffer.alloc(1);
    try {
      return readSync(this.#fd, byte) === 1 ? byte[0] : CTRL_C;
    } catch (error) {
      return errorCode(error) === "EAGAIN" ? undefined : CTRL_C;
    }
  }

  [Symbol.dispose](): void {
    closeSync(this.#fd);
  }
}

/** Names the terminal's session in a way that no later one repeats. Undefined without a terminal. */
export function terminalSessionId(): string | undefined {
  if (process.platform !== "linux") return process.env.TERM_SESSION_ID;
  const own = processStatus("self");
  const leader = own && own.terminal !== "0" ? processStatus(own.session) : undefined;
  return leader && `${readProc("sys/kernel/random/boot_id")} ${leader.session} ${leader.started}`;
}

type ProcessStatus = Readonly<Record<"group" | "session" | "terminal" | "foregroundGroup" | "started", string>>;

function processStatus(pid: string): ProcessStatus | undefined {
  const stat = readProc(`${pid}/stat`);
  const fields = stat?.slice(stat.lastIndexOf(")") + 2).split(" ");
  const [, , group = "", session = "", terminal = "", foregroundGroup = ""] = fields ?? [];
  return fields && { group, session, terminal, foregroundGroup, started: fields[19] ?? "" };
}

/** A file of Linux's /proc, with a character for each byte. */
export function readProc(name: string): string | undefined {
  return quietly(() => readFileSync(`/proc/${name}`, "latin1"));
}
