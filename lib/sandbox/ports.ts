// Publishes a sandbox's ports on this machine's loopback. hermes only ever listens here: if it dialled a socket that
// the sandbox had made, that could be swapped for a link to any of the host's.

import { Wire } from "../net/proxy/wire.ts";
import { causeOf, errorCode, Failure, UsageError } from "../platform/errors.ts";
import { PROXY_PORT } from "./relay.ts";
import type { Publication } from "./types.ts";

/** The most connections that wait for a partner, on either side. */
const MAX_WAITING = 256;
const WITHOUT_IPV6: readonly unknown[] = ["EADDRNOTAVAIL", "EAFNOSUPPORT"];

/** Reads each `PORT` or `HOST_PORT:PORT`. Throws a UsageError for anything else. */
export function publicationsIn(written: readonly string[]): Publication[] {
  return [...new Set(written)].map((text) => {
    const [, first, second = first] = /^(\d{1,5})(?::(\d{1,5}))?$/.exec(text) ?? [];
    const [outside, inside] = [Number(first), Number(second)];
    if (![outside, inside].every((port) => port >= 1 && port <= 65_535))
      throw new UsageError(
        `--publish ${text}: write PORT, or HOST_PORT:PORT such as 8080:3000. It is always on this machine's loopback`,
      );
    if (inside === PROXY_PORT) throw new UsageError(`--publish ${text}: that is the port of the sandbox's own proxy`);
    return { outside, inside };
  });
}

/** Listens on each port, and hands each visitor to a connection that the relay has made to `socket`. */
export function publish(publications: readonly Publication[], socket: string): Disposable {
  using listeners = new DisposableStack();
  const idle: Relayed[] = [];
  const waiting: ((relayed: Relayed) => void)[] = [];
  const offer = (wire: Wire): Promise<void> =>
    new Promise((release) => {
      const take = waiting.shift();
      if (take) take({ wire, release });
      else if (idle.length < MAX_WAITING) idle.push({ wire, release });
      else release();
    });
  const admit = async (visitor: Wire, port: number): Promise<void> => {
    if (waiting.length >= MAX_WAITING) return;
    const { wire, release } = idle.shift() ?? (await new Promise<Relayed>((take) => waiting.push(take)));
    try {
      await wire.write(`${port}\r\n\r\n`);
      await visitor.splice(wire);
    } finally {
      release();
    }
  };
  listeners.use(Wire.listen({ unix: socket }, offer));
  for (const { outside, inside } of publications) {
    // `localhost` may mean either.
    for (const hostname of ["127.0.0.1", "::1"]) {
      try {
        listeners.use(Wire.listen({ hostname, port: outside }, (visitor) => admit(visitor, inside)));
      } catch (error) {
        if (hostname === "::1" && WITHOUT_IPV6.includes(errorCode(error))) continue;
        const why = errorCode(error) === "EADDRINUSE" ? "is in use" : `cannot be opened (${causeOf(error)})`;
        throw new Failure(`port ${outside} ${why}. To take another, write --publish OTHER_PORT:${inside}`);
      }
    }
  }
  return listeners.move();
}

/** A connection from the relay, and how to let go of it. */
interface Relayed {
  readonly wire: Wire;
  readonly release: () => void;
}
