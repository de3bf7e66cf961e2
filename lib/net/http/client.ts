import type { UrlGuard } from "../../guards/url/guard.ts";
import { MIB, textFrom } from "../../platform/read.ts";
import { bodyOf } from "./body.ts";
import { Deadlines } from "./deadlines.ts";
import { dial, type Exchange } from "./dial.ts";
import { HttpError } from "./errors.ts";

export interface HttpRequest {
  readonly url: string;
  /** Sent only to the URL's own origin. */
  readonly headers?: Readonly<Record<string, string>>;
  /** Makes it a POST. */
  readonly body?: string;
  /** The operator configured this URL, so its first hop may be private. */
  readonly isConfigured?: boolean;
  /** After decompression. */
  readonly maxBytes?: number;
  /** For everything, the body included. */
  readonly timeoutMs?: number;
  readonly silenceMs?: number;
}

export interface HttpResponse {
  readonly status: number;
  readonly headers: Headers;
  /** Read it to its end, leave the loop, or call `discard`. */
  readonly body: AsyncIterable<Uint8Array>;
  readonly discard: () => void;
}

const MAX_REDIRECTS = 10;
const REDIRECTS: ReadonlySet<number> = new Set([301, 302, 303, 307, 308]);

/** The only way that hermes reaches the network. Every hop is judged, and then dialled at the address that was judged. */
export class HttpClient {
  readonly #guard: UrlGuard;
  readonly #offline: boolean;
  readonly #dial: typeof dial;

  constructor(guard: UrlGuard, offline: boolean, dialer: typeof dial = dial) {
    this.#guard = guard;
    this.#offline = offline;
    this.#dial = dialer;
  }

  /** Resolves once the final response's headers are in, whatever its status. Failures are HttpErrors. */
  async send(request: HttpRequest): Promise<HttpResponse> {
    if (this.#offline) throw new HttpError("offline", "hermes is offline, so it opens no connection");
    const { maxBytes = 64 * MIB, timeoutMs = 60_000, silenceMs = 30_000 } = request;
    const deadlines = new Deadlines(timeoutMs, silenceMs);
    try {
      const response = await this.#follow(request, deadlines);
      const { status, headers } = response;
      return { status, headers, body: bodyOf(response, deadlines, maxBytes), discard: () => deadlines.close() };
    } catch (error) {
      deadlines.close();
      throw error;
    }
  }

  async #follow(request: HttpRequest, deadlines: Deadlines): Promise<Response> {
    let { url: target, body } = request;
    let first: URL | undefined;
    for (let hop = 0; hop <= MAX_REDIRECTS; hop++) {
      const { route, refusal } = await deadlines.waitFor(this.#guard.judge(target, hop === 0 && request.isConfigured));
      if (refusal) throw new HttpError("refused", `${hop > 0 ? "refused a redirect" : "refused"}: ${refusal.message}`);
      const { url } = route;
      first ??= url;
      const isHome = url.origin === first.origin;
      if (body !== undefined && !isHome)
        throw new HttpError("refused", `refused a redirect that would send the request's body to ${url.host}`);
      const headers = headersFor(isHome && !url.username ? first : url, isHome ? request.headers : undefined);
      const exchange: Exchange = {
        method: body === undefined ? "GET" : "POST",
        headers,
        body,
        signal: deadlines.signal,
      };
      const response = await deadlines.waitFor(this.#dial(route, exchange));

      const location = response.headers.get("location");
      if (!REDIRECTS.has(response.status) || location === null) return response;
      await response.body?.cancel();
      const next = URL.parse(percentEncoded(location), url.href);
      if (url.protocol === "https:" && next?.protocol === "http:")
        throw new HttpError("refused", "refused a redirect from https to http");
      target = next?.href ?? location;
      if (response.status < 307) body = undefined;
    }
    throw new HttpError("refused", `more than ${MAX_REDIRECTS} redirects`);
  }
}

/** A header arrives as one character for each byte, which the URL parser would encode as UTF-8 a second time. */
function percentEncoded(header: string): string {
  return header.replace(/[\x80-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase()}`);
}

function headersFor({ username, password }: URL, own: HttpRequest["headers"]): Headers {
  const headers = new Headers({ "user-agent": "hermes-guard", accept: "*/*", "accept-encoding": "identity" });
  if (username || password) {
    const bytes = `${username}:${password}`.replace(/%([\da-f]{2})/gi, (_, hex: string) =>
      String.fromCharCode(Number.parseInt(hex, 16)),
    );
    headers.set("authorization", `Basic ${btoa(bytes)}`);
  }
  for (const [name, value] of Object.entries(own ?? {})) headers.set(name, value);
  return headers;
}

/** A whole response as text. */
export async function textOf({ body }: HttpResponse): Promise<string> {
  return textFrom(Buffer.concat(await Array.fromAsync(body)));
}
