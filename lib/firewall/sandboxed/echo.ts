// Keeps a registry's reply from handing back the login that hermes added to the request.

import { HttpError } from "../../net/http/errors.ts";
import type { Login } from "../../supplychain/ecosystems/logins.ts";
import { refusal, withBody } from "../answers.ts";
import { wholeBody } from "../upstream.ts";
import type { PackageRead } from "./reads.ts";

/** A shorter password may be a word that any index has. It is then looked for only as the header spells it. */
const MIN_TELLING_LENGTH = 12;

/** The headers that a manager has a use for. A cookie, for one, would be as good as the token. */
const PASSED =
  /^(?:content-(?:type|length|encoding|range)|accept-ranges|cache-control|etag|last-modified|date|vary|location|retry-after)$/;

/** The reply for the sandbox. Throws, or breaks off a file, if the login is in it. */
export async function withoutEcho(
  reply: Response,
  method: string,
  login: Login,
  { kind, marks }: PackageRead,
): Promise<Response> {
  const { status, body } = reply;
  const spellings = spellingsOf(login);
  const vet = (bytes: Buffer): void => {
    if (spellings.some((spelling) => bytes.includes(spelling)))
      throw new HttpError("refused", "it holds the registry's token, which must not enter the sandbox");
  };
  const headers = new Headers([...reply.headers].filter(([name]) => PASSED.test(name)));
  vet(Buffer.from([...headers.values()].join("\n")));
  // An error page is the likeliest to quote the request.
  if (status >= 300) {
    await body?.cancel();
    headers.delete("content-length");
    return status >= 400 ? refusal(status, `the registry answered ${status}`) : new Response(null, { status, headers });
  }
  if (!body || method === "HEAD") return new Response(null, { status, headers });
  if (kind === "file" && !headers.has("content-encoding"))
    return new Response(body.pipeThrough(vetting(vet, spellings)), { status, headers });
  const whole = await wholeBody(reply);
  const bytes = Buffer.from(whole.buffer, whole.byteOffset, whole.length);
  vet(bytes);
  if (marks && !marks.some((mark) => bytes.includes(mark)))
    return refusal(404, "the registry's answer describes no package");
  return new Response(whole, { status, headers: withBody({ headers }, whole).headers });
}

function spellingsOf({ authorization, secret }: Login): string[] {
  const bare = [secret, authorization.replace(/^\w+ /, "")].filter(({ length }) => length >= MIN_TELLING_LENGTH);
  const all = [...(authorization === secret ? [] : [authorization]), ...bare];
  return [...new Set(all.flatMap((text) => [text, encodeURIComponent(text), text.replaceAll("/", "\\/")]))];
}

/** Holds back the end of each chunk until the next shows that no spelling starts there. */
function vetting(vet: (bytes: Buffer) => void, spellings: readonly string[]): TransformStream<Uint8Array, Uint8Array> {
  const longest = Math.max(0, ...spellings.map((spelling) => Buffer.byteLength(spelling)));
  let held = Buffer.alloc(0);
  return new TransformStream({
    transform(chunk, sink) {
      const bytes = Buffer.concat([held, chunk]);
      vet(bytes);
      const end = Math.max(0, bytes.length - longest);
      held = bytes.subarray(end);
      if (end > 0) sink.enqueue(bytes.subarray(0, end));
    },
    flush: (sink) => sink.enqueue(held),
  });
}
