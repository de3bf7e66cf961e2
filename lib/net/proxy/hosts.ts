import { hostOf } from "../../guards/url/host.ts";
import { UsageError } from "../../platform/errors.ts";
import { fnmatch } from "../../platform/fnmatch.ts";

export interface Destination {
  /** As {@link hostOf} spells it. */
  readonly host: string;
  readonly port: number;
}

interface Entry {
  readonly matches: (host: string) => boolean;
  readonly isExact: boolean;
  readonly port: number | undefined;
  readonly host: string;
}

/** For an address in its usual spelling. */
export const LOOPBACK: RegExp = /^(?:127(?:\.\d+){3}|::1)$/;

export function destinationOf(url: URL): Destination {
  return { host: hostOf(url), port: Number(url.port || (url.protocol === "https:" ? 443 : 80)) };
}

export function authorityOf({ host, port }: Destination): string {
  return `${host.includes(":") ? `[${host}]` : host}:${port}`;
}

/** The hosts that a sandbox may reach: `HOST` or `HOST:PORT`, where HOST may hold `*`. */
export class HostList {
  readonly #entries: readonly Entry[];

  /** Throws a UsageError for an entry that is neither. */
  constructor(written: readonly string[]) {
    this.#entries = written.map(parseEntry);
  }

  /** How a destination is listed, if it is. Only a host that is named exactly may be private. */
  find({ host, port }: Destination): "exactly" | "by a glob" | undefined {
    const found = this.#entries.filter((entry) => (entry.port ?? port) === port && entry.matches(host));
    if (found.length === 0) return undefined;
    return found.some(({ isExact }) => isExact) ? "exactly" : "by a glob";
  }

  /** Whether `localhost` may mean the host's, and not the sandbox's own. */
  get reachesLoopback(): boolean {
    return this.#entries.some(
      ({ host, matches }) =>
        ["localhost", "127.0.0.1"].some(matches) || host.endsWith(".localhost") || LOOPBACK.test(host),
    );
  }
}

function parseEntry(written: string): Entry {
  const text = written.trim();
  const bracketed = /^[\da-f]*:[\da-f]*:[\da-f:.]*$/i.test(text) ? `[${text}]` : text;
  const [, name, digits] = /^(\[[\da-f:.]+\]|[^\s,:/\\@?#[\]]+)(?::(\d{1,5}))?$/i.exec(bracketed) ?? [];
  const isExact = !name?.includes("*");
  // A URL's parser would read the last number of 10.0.*.1 as a whole address.
  const url = name === undefined ? null : URL.parse(`http://${name}${isExact ? "" : ".x"}`);
  const port = digits === undefined ? undefined : Number(digits);
  if (!url || port === 0 || (port ?? 1) > 65_535)
    throw new UsageError(
      `"${written}" is not a host to allow. In each --allow-host and each entry of security.sandbox.allow_hosts, ` +
        "write HOST or HOST:PORT, such as *.example.com:443",
    );
  const host = isExact ? hostOf(url) : hostOf(url).replaceAll("%2A", "*").replace(/\.+x$/, "");
  return { host, port, isExact, matches: isExact ? (other) => other === host : fnmatch(host) };
}
