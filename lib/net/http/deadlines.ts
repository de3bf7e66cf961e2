import { HttpError } from "./errors.ts";

/** Aborts a request that takes too long as a whole, or whose server falls silent. */
export class Deadlines {
  readonly #controller = new AbortController();
  readonly #whole: Timer;
  readonly #silenceMs: number;

  constructor(wholeMs: number, silenceMs: number) {
    this.#silenceMs = silenceMs;
    this.#whole = setTimeout(() => this.#expire(`timed out after ${wholeMs / 1000} s`), Math.min(wholeMs, 2 ** 31 - 1));
  }

  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  /** Waits for the other side. Time that the caller spends between waits does not count as silence. */
  async waitFor<T>(work: Promise<T>): Promise<T> {
    const { promise: aborted, reject } = Promise.withResolvers<never>();
    const onAbort = (): void => reject(this.signal.reason);
    const silence = setTimeout(
      () => this.#expire(`timed out: nothing arrived for ${this.#silenceMs / 1000} s`),
      this.#silenceMs,
    );
    this.signal.addEventListener("abort", onAbort);
    if (this.signal.aborted) onAbort();
    try {
      return await Promise.race([aborted, work]);
    } finally {
      clearTimeout(silence);
      this.signal.removeEventListener("abort", onAbort);
    }
  }

  /** Stops the clock and drops the connection, if it is still open. */
  close(): void {
    clearTimeout(this.#whole);
    this.#controller.abort();
  }

  #expire(message: string): void {
    this.#controller.abort(new HttpError("timeout", message));
  }
}
