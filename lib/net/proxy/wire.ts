import type { Socket, SocketHandler } from "bun";

const MAX_HEAD_BYTES = 65_536;
const HIGH_WATER_BYTES = 1 << 20;

export interface Listener extends Disposable {
  readonly port: number | undefined;
}

/** A socket that is read by `await`, so that a slow receiver holds back the sender. node:net takes too long to load. */
export class Wire {
  readonly #socket: Socket<Wire>;
  readonly #received: Buffer[] = [];
  #receivedBytes = 0;
  #hasEnded = false;
  #isClosed = false;
  #wakeReader: () => void = () => {};
  #wakeWriter: () => void = () => {};

  private constructor(socket: Socket<Wire>) {
    this.#socket = socket;
    socket.data = this;
  }

  static #handlers(onOpen: (wire: Wire) => void): SocketHandler<Wire> {
    return {
      open: (socket) => onOpen(new Wire(socket)),
      data: ({ data: wire }, bytes) => wire.#receive(bytes),
      drain: ({ data: wire }) => wire.#wakeWriter(),
      end: ({ data: wire }) => wire.#end(false),
      close: ({ data: wire }) => {
        // A connection that never opened has none.
        if (wire) wire.#end(true);
      },
      error: (socket) => socket.terminate(),
    };
  }

  /** A connection that fails takes only itself down. */
  static listen(
    at: { unix: string } | { hostname: string; port: number },
    serve: (wire: Wire) => Promise<void>,
  ): Listener {
    const socket = Wire.#handlers(
      (wire) =>
        void serve(wire).then(
          () => wire.close(),
          () => wire.abort(),
        ),
    );
    const options = { socket, allowHalfOpen: true };
    const listener = "unix" in at ? Bun.listen({ ...at, ...options }) : Bun.listen({ ...at, ...options });
    return { port: "port" in listener ? listener.port : undefined, [Symbol.dispose]: () => listener.stop(true) };
  }

  static async connect(to: { unix: string } | { hostname: string; port: number; tls?: Bun.TLSOptions }): Promise<Wire> {
    const { promise, resolve, reject } = Promise.withResolvers<Wire>();
    const isTls = "tls" in to && to.tls !== undefined;
    const socket: SocketHandler<Wire> = {
      ...Wire.#handlers(isTls ? () => {} : resolve),
      handshake: (opened, isDone, error) =>
        isDone && !error ? resolve(opened.data) : reject(error ?? new Error("TLS failed")),
    };
    const options = { socket, allowHalfOpen: true };
    const opening = "unix" in to ? Bun.connect({ ...to, ...options }) : Bun.connect({ ...to, ...options });
    return (await Promise.all([promise, opening]))[0];
  }

  /** The next bytes, or undefined once the other side has sent all. */
  async read(): Promise<Buffer | undefined> {
    while (this.#received.length === 0 && !this.#hasEnded) {
      this.#socket.resume();
      await new Promise<void>((wake) => {
        this.#wakeReader = wake;
      });
    }
    const bytes = this.#received.shift();
    this.#receivedBytes -= bytes?.length ?? 0;
    return bytes;
  }

  /** An HTTP message up to its empty line. Throws if it is cut short or too long. */
  async readHead(): Promise<string> {
    let text = "";
    for (;;) {
      const bytes = await this.read();
      if (!bytes) throw new Error("the connection was closed");
      const start = text.length;
      text += bytes.toString("latin1", 0, MAX_HEAD_BYTES - start);
      const end = text.indexOf("\r\n\r\n", Math.max(0, start - 3));
      if (end >= 0) {
        const rest = bytes.subarray(end + 4 - start);
        if (rest.length > 0) this.#received.unshift(rest);
        this.#receivedBytes += rest.length;
        return text.slice(0, end);
      }
      if (text.length >= MAX_HEAD_BYTES) throw new Error("the headers are too long");
    }
  }

  async write(data: Buffer | string): Promise<void> {
    let bytes = typeof data === "string" ? Buffer.from(data, "latin1") : data;
    for (;;) {
      const written = this.#isClosed ? -1 : this.#socket.write(bytes);
      if (written < 0) throw new Error("the connection was closed");
      if (written === bytes.length) return;
      bytes = bytes.subarray(written);
      await new Promise<void>((wake) => {
        this.#wakeWriter = wake;
      });
    }
  }

  /** Passes on what arrives, until it ends or `limit` bytes have gone. */
  async pour(sink: Wire, limit: number = Number.POSITIVE_INFINITY): Promise<void> {
    for (let left = limit; left > 0; ) {
      const bytes = await this.read();
      if (!bytes) return;
      await sink.write(bytes.length > left ? bytes.subarray(0, left) : bytes);
      left -= bytes.length;
    }
  }

  /** Joins two wires until both have ended. One side may finish sending and still wait for the answer. */
  async splice(other: Wire): Promise<void> {
    const oneWay = async (source: Wire, sink: Wire): Promise<void> => {
      await source.pour(sink).catch(() => source.close());
      if (!sink.#isClosed) sink.#socket.shutdown();
    };
    await Promise.all([oneWay(this, other), oneWay(other, this)]);
    other.close();
  }

  close(): void {
    this.#socket.end();
  }

  abort(): void {
    this.#socket.terminate();
  }

  #receive(bytes: Buffer): void {
    this.#received.push(bytes);
    this.#receivedBytes += bytes.length;
    if (this.#receivedBytes > HIGH_WATER_BYTES) this.#socket.pause();
    this.#wakeReader();
  }

  #end(isClosed: boolean): void {
    this.#hasEnded = true;
    this.#isClosed ||= isClosed;
    this.#wakeReader();
    this.#wakeWriter();
  }
}
