// The server that stands in for every registry. The proxy joins a manager's tunnel to its Unix socket.
// Bun.serve would drop a streamed file's length, and print each broken download with its URL.

import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { createServer as createTlsServer } from "node:https";
import type { Answer } from "./answers.ts";
import type { ManagerRequest } from "./inspector.ts";
import { OF_ONE_HOP } from "./upstream.ts";

interface ServerOptions {
  readonly answer: (request: ManagerRequest) => Promise<Answer>;
  /** With a certificate, it speaks TLS. */
  readonly tls: { readonly cert: string; readonly key: string } | undefined;
  /** Called if a client says that it does not trust that certificate. */
  readonly onDistrust: () => void;
}

/** Listens on a Unix socket. A request that `answer` rejects has its connection broken. */
export function serveRegistries(socket: string, { answer, tls, onDistrust }: ServerOptions): Disposable {
  const respond = (incoming: IncomingMessage, outgoing: ServerResponse): void =>
    void relay(tls ? "https" : "http", incoming, outgoing, answer).catch(() => outgoing.destroy());
  // The managers have their own patience.
  const options = { requestTimeout: 0, keepAliveTimeout: 0 };
  const server = tls ? createTlsServer({ ...options, ...tls }, respond) : createServer(options, respond);
  server.on("tlsClientError", (error: Error) => /unknown.ca|certificate/i.test(error.message) && onDistrust());
  server.listen(socket);
  return { [Symbol.dispose]: () => void server.close().closeAllConnections() };
}

async function relay(
  scheme: string,
  incoming: IncomingMessage,
  outgoing: ServerResponse,
  answer: ServerOptions["answer"],
): Promise<void> {
  const { method = "GET", url: target = "", headers: given } = incoming;
  const abort = new AbortController();
  outgoing.on("close", () => outgoing.writableFinished || abort.abort());
  const headers = new Headers(
    Object.entries(given).flatMap(([name, value = ""]) => (OF_ONE_HOP.test(name) ? [] : [[name, String(value)]])),
  );
  const hasBody = "transfer-encoding" in given || Number(given["content-length"]) > 0;
  const response = await answer({
    url: new URL(target.startsWith("/") ? `${scheme}://${given.host}${target}` : target),
    isForwarded: scheme === "http" && /^https:/i.test(target),
    method,
    headers,
    body: hasBody ? incoming : undefined,
    signal: abort.signal,
  });
  for (const [name, value] of response.headers) if (!OF_ONE_HOP.test(name)) outgoing.appendHeader(name, value);
  outgoing.writeHead(response.status);
  // Node's pipeline would cost more than all the rest of a small request.
  if (response.body instanceof Uint8Array) return void outgoing.end(response.body);
  for await (const chunk of response.body ?? []) if (!outgoing.write(chunk)) await once(outgoing, "drain", abort);
  outgoing.end();
}
