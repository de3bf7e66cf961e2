// A hook's deadline. A timer cannot interrupt a parser or a system call, so a thread of its own keeps it.
// That thread adds a quarter to a plain call, and so starts only before work that could take long.

import { DEADLINE_SECONDS, type Protocol } from "../../../lib/hooks/agents/agent.ts";
import { answerForLimit } from "../../../lib/hooks/agents/answer.ts";
import { beforeLongWork, noteEffort } from "../../../lib/platform/effort.ts";
import { printableJson } from "../../../lib/platform/terminal.ts";
import { readProc } from "../../../lib/platform/tty.ts";
import type { Orders } from "./_watchdog-thread.ts";

const LONG_WAIT_MS = 100;
/** File systems that a server or another program answers for. On these, the smallest read may never end. */
const MAY_STALL = /^\S+ \S+ (?:nfs4?|cifs|smb3|9p|virtiofs|ceph|afs|lustre|fuse(?:blk|\.\S+)?) /m;

/** Refuses the call and ends the process, if the main thread runs out of time or is about to run out of memory. */
export class Watchdog {
  #sender: Protocol;
  #payload: unknown;
  #running: { readonly thread: Worker; readonly turn: Int32Array } | undefined;

  constructor(agent: Protocol) {
    this.#sender = agent;
    beforeLongWork(() => this.#start());
    setTimeout(() => noteEffort(), LONG_WAIT_MS);
    const mounts = readProc("self/mounts");
    if (mounts === undefined || MAY_STALL.test(mounts)) noteEffort();
  }

  /** Says whom to answer, once the payload has told. */
  answerTo(sender: Protocol, payload: unknown): void {
    [this.#sender, this.#payload] = [sender, payload];
    this.#instruct();
  }

  /** Takes the turn to answer. It never returns if the thread has taken it, since that is then ending the process. */
  dismiss(): void {
    const turn = this.#running?.turn;
    if (turn && Atomics.compareExchange(turn, 0, 0, 1) === 2) Atomics.wait(turn, 0, 2);
  }

  #start(): void {
    const thread = new Worker(new URL("./_watchdog-thread.ts", import.meta.url), { smol: true, env: {} });
    this.#running = { thread, turn: new Int32Array(new SharedArrayBuffer(4)) };
    this.#instruct();
  }

  #instruct(): void {
    const refusal = (cause: string): string =>
      `${printableJson(this.#sender.reply(answerForLimit(cause), this.#payload))}\n`;
    this.#running?.thread.postMessage({
      turn: this.#running.turn,
      msLeft: DEADLINE_SECONDS * 1000 - performance.now(),
      ifLate: refusal(`it took more than ${DEADLINE_SECONDS} seconds`),
      ifOutOfMemory: refusal("it needs more memory than there is"),
    } satisfies Orders);
  }
}
