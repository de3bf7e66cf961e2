// The answers that the firewall makes itself, or makes over.

import { printable } from "../platform/terminal.ts";
import { redact } from "../redact/redact.ts";
import { spelled } from "../supplychain/package.ts";
import type { Offer } from "./protocols/protocol.ts";
import type { Objection } from "./screen.ts";

/** What a manager is answered: a registry's response as it streams in, or a body that is already whole. */
export interface Answer extends Pick<Response, "status" | "headers"> {
  readonly body: AsyncIterable<Uint8Array> | Uint8Array | null;
}

/** A response whose body has been read and decompressed. */
export function withBody(response: Pick<Response, "headers">, body: Uint8Array): Answer {
  const headers = new Headers(response.headers);
  headers.delete("content-encoding");
  headers.set("content-length", String(body.length));
  return { status: 200, headers, body };
}

/** An index with nothing hidden. The manager must ask again next time, when something may be. */
export function unchangedIndex(response: Response, body: Uint8Array): Answer {
  const answer = withBody(response, body);
  const isStrict = answer.headers.get("cache-control")?.includes("must-revalidate");
  answer.headers.set("cache-control", `no-cache, max-age=0${isStrict ? ", must-revalidate" : ""}`);
  answer.headers.delete("expires");
  return answer;
}

/** A filtered index. With the registry's tag or date, a later run without the firewall would be told that it is current. */
export function changedIndex(response: Response, body: Uint8Array): Answer {
  const answer = unchangedIndex(response, body);
  answer.headers.set("etag", `"hermes-${Bun.hash(body).toString(16)}"`);
  answer.headers.delete("last-modified");
  return answer;
}

export function refusalOf(offer: Offer, objection: Objection): Response {
  return refusal(403, `${spelled(offer)} ${describeObjection(objection)}`);
}

/** Completes a sentence that begins with a package's name. */
function describeObjection(objection: Objection): string {
  if (objection.reason === "malware") return `is known to be malicious [${objection.ids.join(", ")}]`;
  return objection.reason === "age"
    ? `is too new: it was published at ${objection.published}`
    : "could not be checked, since OSV did not answer";
}

/** An answer of our own. npm shows its `error`, and Cargo all of it. */
export function refusal(status: number, reason: string): Response {
  return Response.json(
    { error: `hermes firewall: ${printable(redact(reason))}` },
    { status, headers: { "cache-control": "no-store" } },
  );
}
