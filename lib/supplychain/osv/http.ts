import { type HttpClient, type HttpRequest, type HttpResponse, textOf } from "../../net/http/client.ts";
import { HttpError } from "../../net/http/errors.ts";
import { Failure } from "../../platform/errors.ts";

/** A reply with a status other than 200. */
export class StatusError extends Failure {
  readonly status: number;
  readonly body: string;
  readonly retryAfterMs: number;

  constructor(status: number, body: string, headers: Headers) {
    super(`the server answered with HTTP status ${status}`);
    this.status = status;
    this.body = body;
    this.retryAfterMs = (Number(headers.get("retry-after")) || 0) * 1000;
  }
}

export function isAbsent(error: unknown): boolean {
  return error instanceof StatusError && (error.status === 404 || error.status === 410);
}

/** Sends a request, and throws unless it succeeds. OSV's addresses are the operator's choice, so they may be private. */
export async function responseTo(client: HttpClient, request: HttpRequest): Promise<HttpResponse> {
  const response = await client.send({ ...request, isConfigured: true });
  if (response.status === 200) return response;
  throw new StatusError(response.status, await textOf(response).catch(() => ""), response.headers);
}

const ATTEMPTS = 3;
const MAX_PAUSE_MS = 3000;

/** Tries again after a fault that may pass, unless that would go past `deadline`, a time of `performance.now()`. */
export async function withRetries<T>(work: () => Promise<T>, deadline = Number.POSITIVE_INFINITY): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await work();
    } catch (error) {
      const asked = error instanceof StatusError ? error.retryAfterMs : 0;
      const pause = Math.min(MAX_PAUSE_MS, Math.max(asked, 100 * 2 ** attempt * (0.5 + Math.random())));
      if (attempt === ATTEMPTS || !mayPass(error) || performance.now() + pause >= deadline) throw error;
      await Bun.sleep(pause);
    }
  }
}

function mayPass(error: unknown): boolean {
  if (error instanceof StatusError) return error.status >= 500 || error.status === 429 || error.status === 408;
  return error instanceof HttpError && (error.fault === "network" || error.fault === "timeout");
}
