import { hostOf } from "../guards/url/host.ts";
import type { Destination } from "../net/proxy/hosts.ts";
import { authorityOf, destinationOf } from "../net/proxy/hosts.ts";
import type { RegistryAccess } from "../supplychain/ecosystems/access.ts";
import type { Ecosystem } from "../supplychain/package.ts";
import type { RegistryProtocol } from "./protocols/protocol.ts";
import { pathParts } from "./protocols/protocol.ts";
import { PROTOCOLS } from "./protocols/table.ts";

/** One place that packages come from. Without an ecosystem, it may serve any. */
interface Registry {
  /** Ends in a slash. */
  readonly url: URL;
  readonly ecosystem?: Ecosystem | undefined;
  /** The manager whose settings name it. */
  readonly access?: RegistryAccess | undefined;
}

/** The registry at an address, if that is an http or https one. Credentials in it are dropped. */
export function registryAt(address: string, more: Omit<Registry, "url"> = {}): Registry[] {
  const url = URL.parse(address.trim());
  if (!url || !/^https?:$/.test(url.protocol) || !/^[\w.:-]+$/.test(hostOf(url))) return [];
  return [{ ...more, url: new URL(url.origin + url.pathname.replace(/\/*$/, "/")) }];
}

/** The hosts whose traffic the firewall looks into, and which manager speaks to each. */
export class Registries {
  readonly #registries: readonly Registry[];
  readonly #accesses: readonly RegistryAccess[];
  /** The scheme of each `HOST:PORT` that is opened. */
  readonly #opened = new Map<string, string>();
  /** The names in the run's certificate. */
  readonly hosts: readonly string[];

  /** `accesses` are in the order of how likely each manager is to be the one that runs. */
  constructor(accesses: readonly RegistryAccess[], others: readonly Registry[], fileOrigins: readonly string[]) {
    this.#accesses = accesses;
    this.#registries = [
      ...accesses.flatMap((access) =>
        access.registries.flatMap((url) => registryAt(url, { ecosystem: access.ecosystem, access })),
      ),
      ...others,
    ];
    const fileHosts = [...fileOrigins, ...PROTOCOLS.flatMap(({ fileHosts }) => Object.keys(fileHosts))];
    const urls = [...this.#registries, ...fileHosts.flatMap((origin) => registryAt(origin))].map(({ url }) => url);
    this.hosts = [...new Set(urls.map(hostOf))];
    for (const url of urls) this.open(url);
  }

  /** Opens one more origin, and says whether that can be: the certificate's names are fixed. */
  open(url: URL): boolean {
    const authority = authorityOf(destinationOf(url));
    const canOpen = url.protocol === "http:" || (url.protocol === "https:" && this.hosts.includes(hostOf(url)));
    if (canOpen && !this.#opened.has(authority)) this.#opened.set(authority, url.protocol);
    return canOpen;
  }

  /** `http:` or `https:` if a destination is opened. */
  schemeOf(destination: Destination): string | undefined {
    return this.#opened.get(authorityOf(destination));
  }

  /** The registries of an ecosystem that a URL may belong to: those on its host, or the public one whose files lie there. */
  around(url: URL, { ecosystem, fileHosts }: RegistryProtocol): URL[] {
    const own = this.#registries.filter(
      (each) => (each.ecosystem ?? ecosystem) === ecosystem && each.url.origin === url.origin,
    );
    const urls = [...own.map((each) => each.url.href), ...(fileHosts[url.origin] ? [fileHosts[url.origin] ?? ""] : [])];
    return [...new Set(urls)].map((href) => new URL(href));
  }

  /** A URL's path below the longest of an ecosystem's registries that it lies under. */
  pathBelow(url: URL, protocol: RegistryProtocol): string[] | undefined {
    const depths = this.around(url, protocol).flatMap((base) =>
      url.href.startsWith(base.href) ? [pathParts(base).length - 1] : [],
    );
    return depths.length > 0 ? pathParts(url).slice(Math.max(...depths)) : undefined;
  }

  /** The manager that a request is from: by its User-Agent, by whose registry the host is, or else the likeliest. */
  accessFor(url: URL, agent = ""): RegistryAccess | undefined {
    return (
      this.#accesses.find((access) => access.agent.test(agent)) ??
      this.#registries.find((each) => each.url.origin === url.origin)?.access ??
      this.#accesses[0]
    );
  }
}
