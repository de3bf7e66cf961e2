import type { UserContext } from "../../config/home.ts";
import type { Config } from "../../config/load.ts";
import type { Env } from "../../platform/env.ts";
import { causeOf } from "../../platform/errors.ts";
import type { Finding } from "../verdict.ts";
import {
  classify,
  type IpRange,
  isAddress,
  isInRanges,
  isMetadataHost,
  overlapsProtected,
  parseRange,
} from "./address.ts";
import { type Blocklist, loadBlocklist } from "./blocklist.ts";
import { hostOf, isLocalName, LOOPBACK_ADDRESSES } from "./host.ts";
import { lookalikeReason } from "./lookalike.ts";
import { proxyFor } from "./proxy.ts";
import type { Resolver } from "./resolve.ts";

/** How to reach a URL that passed. */
export interface Route {
  readonly url: URL;
  /** The addresses that were checked, and the only ones to dial. None if the name is left to the proxy. */
  readonly addresses: readonly string[];
  readonly proxy: string | undefined;
}

type UrlJudgement =
  { readonly route: Route; readonly refusal?: undefined } | { readonly route?: undefined; readonly refusal: Finding };

const MAX_LENGTH = 65_536;
/** Names that only an internal resolver can answer. */
const INTERNAL_NAME = /^[^.]+$|\.(?:internal|local|localdomain|lan|corp|intranet|home\.arpa|svc)$/;

/** Judges URLs by every address that they lead to. */
export class UrlGuard {
  /** What is wrong with the settings. The caller prints these. */
  readonly warnings: string[] = [];
  readonly #env: Env;
  readonly #resolver: Resolver;
  readonly #allowsPrivate: boolean;
  readonly #proxyResolves: boolean;
  readonly #fakeRanges: IpRange[] = [];
  readonly #blocklist: Blocklist;

  constructor({ settings, origins }: Config, { home, env, resolver }: UserContext & { resolver: Resolver }) {
    this.#env = env;
    this.#resolver = resolver;
    const isOverridden = (origins["security.allow_private_urls"] ?? "user") !== "user";
    this.#allowsPrivate =
      settings["security.allow_private_urls"] || (!isOverridden && settings["browser.allow_private_urls"]);
    this.#proxyResolves = settings["security.proxy_resolves_names"];
    this.#blocklist = loadBlocklist(settings, home);
    this.warnings.push(...this.#blocklist.warnings);
    for (const written of settings["security.fake_ip_ranges"]) {
      const range = parseRange(written);
      if (range && !overlapsProtected(range)) this.#fakeRanges.push(range);
      else
        this.warnings.push(
          `security.fake_ip_ranges: ignoring ${written}, which ${range ? "overlaps a protected range" : "is not an address range"}`,
        );
    }
  }

  /** Judges a URL. `mayBePrivate` is for an endpoint that the operator configured; metadata is refused even then. */
  async judge(text: string, mayBePrivate = false): Promise<UrlJudgement> {
    const url = parsedStrictly(text);
    if (!url) return refuse("url.invalid", "invalid URL", whyInvalid(text));
    if (!/^https?:$/.test(url.protocol))
      return refuse("url.scheme", "URL scheme", `Only http and https are allowed, not ${url.protocol.slice(0, 40)}`);
    const host = hostOf(url);
    return this.#judgeName(host) ?? this.#judgeAddresses(url, host, mayBePrivate || this.#allowsPrivate);
  }

  #judgeName(host: string): UrlJudgement | undefined {
    if (isMetadataHost(host)) return refuseMetadata(host);
    const disguise = lookalikeReason(host);
    if (disguise) return refuse("url.lookalike", "look-alike host", `The host ${disguise} (it is really ${host}).`);
    const rule = this.#blocklist.ruleFor(host);
    if (rule) return refuse("url.blocklist", "website blocklist", `${host} is blocked by website policy: ${rule}.`);
    const [unreadable] = this.#blocklist.unreadable;
    return unreadable
      ? refuse("url.blocklist-unreadable", "website blocklist", `${host} cannot be cleared, because ${unreadable}.`)
      : undefined;
  }

  async #judgeAddresses(url: URL, host: string, allowsPrivate: boolean): Promise<UrlJudgement> {
    const proxy = proxyFor(url, this.#env);
    let addresses: readonly string[];
    try {
      addresses = await this.#addressesOf(host);
    } catch (error) {
      // Behind a proxy, a machine often has no DNS of its own.
      if (proxy && (allowsPrivate || !INTERNAL_NAME.test(host))) return { route: { url, addresses: [], proxy } };
      return refuse(
        "url.dns",
        "DNS failure",
        `The DNS look-up of ${host} failed (${causeOf(error)}), so where it leads is unknown.`,
      );
    }
    const isSentinel = (address: string): boolean => isInRanges(address, this.#fakeRanges);
    const subject = (address: string): string => (address === host ? host : `${host} resolves to ${address}, which`);
    const metadata = addresses.find((address) => classify(address) === "metadata");
    if (metadata) return refuseMetadata(subject(metadata));
    const closed = allowsPrivate
      ? undefined
      : addresses.find((address) => classify(address) !== "public" && !isSentinel(address));
    if (closed) {
      const hint = /^198\.1[89]\./.test(closed)
        ? " Proxies in fake-ip mode answer from this range; the operator can declare it in security.fake_ip_ranges."
        : "";
      return refuse(
        "url.private",
        "private or internal address",
        `${subject(closed)} is not a public address (${classify(closed)}).${hint}`,
      );
    }
    const byName = proxy !== undefined && !isAddress(host) && (this.#proxyResolves || addresses.some(isSentinel));
    return { route: { url, addresses: byName ? [] : addresses, proxy } };
  }

  async #addressesOf(host: string): Promise<readonly string[]> {
    if (isAddress(host)) return [host];
    if (isLocalName(host)) return LOOPBACK_ADDRESSES;
    const addresses = await this.#resolver(host);
    if (addresses.length === 0) throw new Error("no addresses");
    return [...new Set(addresses)];
  }
}

/** Parses a URL, unless clients would disagree on its host, as with `http://a\@b/` or white space in it. */
function parsedStrictly(text: string): URL | undefined {
  if (text.length > MAX_LENGTH) return undefined;
  const authority = /^[^:]*:\/*[^/?#]*/.exec(text.trim())?.[0] ?? "";
  const url = /[\\\s\p{Cc}]/u.test(authority) ? null : URL.parse(text);
  // `127.0.0.1..` is a name to the parser, and an address once its dots are gone.
  return url && !url.hostname.includes("..") ? url : undefined;
}

function whyInvalid(text: string): string {
  // Redaction cannot tell where a password ends in a URL that does not parse, or is cut short.
  const shown = text.replace(/^([^:@]*:\/\/)?.*@/s, "$1***@").slice(0, 200);
  return /^\s*[a-z][\w+.-]*:/i.test(text)
    ? `'${shown}' is not a URL that every client would read alike.`
    : `'${shown}' is not a URL: it does not start with https:// or http://.`;
}

function refuse(rule: string, key: string, message: string): UrlJudgement {
  return { refusal: { verdict: "block", rule, key, message } };
}

function refuseMetadata(subject: string): UrlJudgement {
  return refuse(
    "url.metadata",
    "cloud metadata endpoint",
    `${subject} is a cloud metadata or link-local endpoint, where instance credentials are served.`,
  );
}
