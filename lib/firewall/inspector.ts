import type { Exchange } from "../net/http/dial.ts";
import { HttpError } from "../net/http/errors.ts";
import { causeOf, FormatError } from "../platform/errors.ts";
import { textFrom } from "../platform/read.ts";
import { canonicalVersion, nameKey } from "../supplychain/ecosystems/table.ts";
import { type Answer, changedIndex, refusal, refusalOf, unchangedIndex, withBody } from "./answers.ts";
import type { Ledger } from "./ledger.ts";
import { rangeOf } from "./outcome.ts";
import type { FilterContext, IndexRequest, Offer, RegistryProtocol } from "./protocols/protocol.ts";
import { pathParts } from "./protocols/protocol.ts";
import type { ReleaseFile } from "./protocols/table.ts";
import { PROTOCOLS, releaseFileAt } from "./protocols/table.ts";
import type { Registries } from "./registries.ts";
import type { Objection, Screen } from "./screen.ts";
import { type Upstream, wholeBody } from "./upstream.ts";

/** A manager's request to a registry. */
export interface ManagerRequest extends Omit<Exchange, "tls"> {
  readonly url: URL;
  /** It came to the proxy in plain HTTP, though its URL is an https:// one. */
  readonly isForwarded?: boolean;
}

/** Managers try a 5xx again, npm for over a minute. This they take as final, and npm shows its reason. */
const CANNOT_BE_CHECKED = 424;

/** Answers requests to registries: it refuses files, hides versions in indexes, and passes the rest on untouched. */
export class Inspector {
  readonly #registries: Registries;
  readonly #upstream: Upstream;
  readonly #screen: Screen;
  readonly #ledger: Ledger;
  /** For each package whose index was seen, when its young files were published. By {@link nameKey} and {@link fileKey}. */
  readonly #youngFiles = new Map<string, Map<string, number>>();
  /** The hidden files by their URLs, which need not show what they are. */
  readonly #hiddenFiles = new Map<string, ReleaseFile>();

  constructor(registries: Registries, upstream: Upstream, screen: Screen, ledger: Ledger) {
    this.#registries = registries;
    this.#upstream = upstream;
    this.#screen = screen;
    this.#ledger = ledger;
  }

  /** Rejects only if the registry cannot be reached, which the manager should meet as the broken connection that it is. */
  async answer(request: ManagerRequest): Promise<Answer> {
    const { url, method, headers, signal } = request;
    try {
      const file = (method === "GET" || method === "HEAD") && this.#fileAt(url);
      if (file) return await this.#answerFile(request, file);
      const index = method === "GET" && this.#indexAt(url, headers);
      return await (index ? this.#answerIndex(request, index) : this.#upstream.send(url, request));
    } catch (error) {
      if (signal.aborted) throw error;
      const isOfConnection = error instanceof HttpError && error.fault === "network";
      // A URL's query may hold a token, and so may its path.
      const message = isOfConnection
        ? causeOf(error)
        : `an answer of ${url.host} could not be checked: ${causeOf(error)}`;
      this.#ledger.warn(message);
      if (isOfConnection && !message.includes("certificate")) throw error;
      return refusal(CANNOT_BE_CHECKED, message);
    }
  }

  #fileAt(url: URL): ReleaseFile | undefined {
    return this.#hiddenFiles.get(url.origin + url.pathname) ?? releaseFileAt(url);
  }

  #indexAt(url: URL, headers: Headers): IndexOf | undefined {
    const request = {
      path: pathParts(url),
      accept: headers.get("accept") ?? "",
      agent: headers.get("user-agent") ?? "",
    };
    for (const protocol of PROTOCOLS) {
      const found = protocol.indexAt({ ...request, below: this.#registries.pathBelow(url, protocol) });
      if (found) return { ...found, protocol };
    }
    return undefined;
  }

  async #answerFile(request: ManagerRequest, { protocol, offer }: ReleaseFile): Promise<Answer> {
    const objection = (await this.#screen.objectionToFile(offer)) ?? (await this.#asTooYoung(request, protocol, offer));
    if (objection) {
      this.#ledger.noteRefusal(protocol, offer, objection);
      return refusalOf(offer, objection);
    }
    const dependenciesIn = protocol.dependenciesAt?.(request.url);
    this.#ledger.noteFile(protocol, offer, dependenciesIn ? "description" : "archive");
    const response = await this.#upstream.send(request.url, request);
    if (!dependenciesIn || response.status !== 200 || request.method !== "GET") return response;
    const body = await wholeBody(response);
    for (const each of dependenciesIn(textFrom(body))) this.#noteDependency(protocol, each.name, rangeOf(each));
    return withBody(response, body);
  }

  /** A file that is asked for without its index, as from another folder's lockfile, costs a request of our own. */
  async #asTooYoung(request: ManagerRequest, protocol: RegistryProtocol, offer: Offer): Promise<Objection | undefined> {
    if (!this.#screen.mustBeOld(offer)) return undefined;
    const { url } = request;
    const { urls, accept } = protocol.indexFor(offer, url, this.#registries.around(url, protocol));
    for (const index of urls) {
      if (this.#youngFiles.has(nameKey(offer))) break;
      const response = await this.#ask(request, index, accept);
      if (response.status !== 200) continue;
      await protocol.filter(textFrom(await wholeBody(response)), {
        ...this.#contextFor({ ...request, url: index }, { protocol, name: offer.name, isCertain: true }, response),
        hiddenAmong: async (offers) => {
          this.#noteDates(index, offers);
          return new Set();
        },
        noteDependency: () => {},
      });
    }
    const young = this.#youngFiles.get(nameKey(offer));
    if (!young) this.#ledger.noteUndated(url);
    return this.#screen.asTooYoung({ ...offer, published: young?.get(fileKey(offer)) });
  }

  async #answerIndex(request: ManagerRequest, index: IndexOf): Promise<Answer> {
    const { url, headers, signal } = request;
    const { protocol, name, isCertain } = index;
    if (isCertain) this.#screen.expect(protocol.ecosystem, name);
    // What only may be an index is asked for as the client did, until the answer shows that it is one.
    let response = await (isCertain ? this.#upstream.get(url, headers, signal) : this.#upstream.send(url, request));
    if (!isCertain && response.status === 304) response = await this.#upstream.get(url, headers, signal);
    const isIndex =
      response.status === 200 && (isCertain || /[/+]json\b/.test(response.headers.get("content-type") ?? ""));
    if (!isIndex) {
      if (isCertain) this.#noteNoIndex(url, index, response);
      return response;
    }
    try {
      const original = await wholeBody(response);
      const text = textFrom(original);
      const filtered = await protocol.filter(text, this.#contextFor(request, index, response));
      if (filtered === undefined) return refusal(404, `this version of ${name} is hidden`);
      return filtered === text ? unchangedIndex(response, original) : changedIndex(response, Buffer.from(filtered));
    } catch (error) {
      this.#ledger.noteMissing({ ecosystem: protocol.ecosystem, name });
      throw error instanceof HttpError && error.fault === "network"
        ? new HttpError("network", `${url.host} did not send the whole index of ${name}: ${causeOf(error)}`)
        : new FormatError(`the index of ${name}: ${causeOf(error)}`);
    }
  }

  #noteNoIndex(url: URL, { protocol, name }: IndexOf, { status, headers }: Response): void {
    const moved = URL.parse(headers.get("location") ?? "", url.href);
    if (status >= 400) this.#ledger.noteMissing({ ecosystem: protocol.ecosystem, name });
    else if (moved && !this.#registries.open(moved))
      this.#ledger.warn(
        `${url.host} redirects to ${moved.origin}, where nothing is vetted. Add that to security.firewall.registries`,
      );
  }

  #contextFor(request: ManagerRequest, { protocol, name, isCertain }: IndexOf, { headers }: Response): FilterContext {
    const { url } = request;
    return {
      name,
      isCertain,
      url,
      contentType: headers.get("content-type") ?? "",
      cutoff: this.#screen.cutoff,
      fetchText: async (other, accept) => {
        const response = await this.#ask(request, other, accept);
        if (response.status !== 200) throw new FormatError(`its full form could not be had (HTTP ${response.status})`);
        return textFrom(await wholeBody(response));
      },
      hiddenAmong: (offers) => this.#hiddenAmong(url, protocol, offers),
      noteDependency: (dependency, range, by) => this.#noteDependency(protocol, dependency, range, by),
    };
  }

  async #hiddenAmong(url: URL, protocol: RegistryProtocol, offers: readonly Offer[]): Promise<Set<Offer>> {
    const objections = await this.#screen.objectionsTo(offers);
    this.#ledger.noteIndex(protocol, offers, objections);
    this.#noteDates(url, offers);
    // The files may lie on another port or host, which any one of them shows.
    for (const offer of [...offers.slice(-1), ...objections.keys()]) {
      const file = offer.url ? URL.parse(offer.url, url.href) : null;
      const isOpened = file !== null && this.#registries.open(file);
      if (isOpened && objections.has(offer)) this.#hiddenFiles.set(file.origin + file.pathname, { protocol, offer });
    }
    return new Set(objections.keys());
  }

  #noteDates(index: URL, offers: readonly Offer[]): void {
    const { cutoff } = this.#screen;
    if (cutoff === undefined) return;
    for (const [key, same] of Map.groupBy(offers, nameKey)) {
      const young = this.#youngFiles.get(key) ?? new Map<string, number>();
      for (const offer of same)
        if (offer.published && offer.published > cutoff) young.set(fileKey(offer), offer.published);
      this.#youngFiles.set(key, young);
    }
    if (offers.some((offer) => offer.published === undefined && this.#screen.mustBeOld(offer)))
      this.#ledger.noteUndated(index);
  }

  #noteDependency({ ecosystem }: RegistryProtocol, name: string, range: string, by?: Offer): void {
    this.#ledger.ranges.note({ ecosystem, name }, range, by);
    if (!by) this.#screen.expect(ecosystem, name);
  }

  /** A request of our own, in the manager's name. Its credentials go only to the origin that it sent them to. */
  #ask({ url, headers, signal }: ManagerRequest, other: URL, accept: string): Promise<Response> {
    const own = new Headers(
      other.origin === url.origin ? headers : { "user-agent": headers.get("user-agent") ?? "hermes-guard" },
    );
    own.set("accept", accept);
    return this.#upstream.get(other, own, signal);
  }
}

interface IndexOf extends IndexRequest {
  readonly protocol: RegistryProtocol;
}

/** Tells one package's files apart. A wheel can be added to an old release, so each has its own age. */
function fileKey({ ecosystem, version, file }: Offer): string {
  return file ?? canonicalVersion(ecosystem, version);
}
