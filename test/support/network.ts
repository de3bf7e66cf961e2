import { Machine } from "./machine.ts";
import { tool } from "./tools.ts";

/** A private certificate authority, made with the real openssl. */
export async function privateAuthority() {
  const machine = new Machine();
  const newKey = "req -x509 -days 2 -nodes -newkey ec -pkeyopt ec_paramgen_curve:prime256v1".split(" ");
  // Since 3.13, Python refuses a CA that does not state its key's usage.
  const identity = ["-subj", "/CN=Test CA", "-addext", "keyUsage=critical,keyCertSign"];
  await machine.must([...tool("openssl"), ...newKey, ...identity, "-keyout", "ca.key", "-out", "ca.pem"]);
  return {
    file: machine.path("ca.pem"),
    /** `names` are subject alternative names, such as DNS:a.localhost. */
    async issue(names: string) {
      const extensions = ["-addext", `subjectAltName=${names}`, "-addext", "basicConstraints=CA:FALSE"];
      await machine.must([
        ...tool("openssl"),
        ...newKey,
        "-subj",
        "/CN=leaf",
        ...extensions,
        "-CA",
        "ca.pem",
        "-CAkey",
        "ca.key",
        "-keyout",
        "key",
        "-out",
        "cert",
      ]);
      return { key: machine.read("key"), cert: machine.read("cert") };
    },
  };
}

/** A loopback server that remembers its requests. */
export function serve(respond: (request: Request) => Response | Promise<Response>, tls?: object) {
  const requests: { path: string; headers: Record<string, string> }[] = [];
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    tls,
    fetch(request) {
      requests.push({ path: new URL(request.url).pathname, headers: request.headers.toJSON() });
      return respond(request);
    },
  });
  return {
    port: server.port,
    requests,
    url: (host = "localhost", path = "/") => `${tls ? "https" : "http"}://${host}:${server.port}${path}`,
    [Symbol.dispose]: () => void server.stop(true),
  };
}

/** A body that sends a little and then nothing, without ever ending. */
export function stalled() {
  return new Response(new ReadableStream({ start: (controller) => controller.enqueue(new Uint8Array(1000)) }));
}

/** Debian's tinyproxy on a loopback port, demanding the user `me` with the password `sesame`. */
export async function realProxy() {
  const probe = Bun.listen({ hostname: "127.0.0.1", port: 0, socket: { data() {} } });
  const { port } = probe;
  probe.stop(true);
  const machine = new Machine({ log: "" });
  machine.write({
    conf: `Listen 127.0.0.1\nPort ${port}\nBasicAuth me sesame\nLogLevel Connect\nLogFile "${machine.path("log")}"\n`,
  });
  const child = machine.spawn([...tool("tinyproxy"), "-d", "-c", "conf"]);
  for (let tries = 0; tries < 500; tries++) {
    const socket = await Bun.connect({ hostname: "127.0.0.1", port, socket: { data() {} } }).catch(() => undefined);
    if (socket) {
      socket.end();
      break;
    }
    await Bun.sleep(10);
  }
  return {
    url: `http://me:sesame@127.0.0.1:${port}`,
    log: () => machine.read("log"),
    [Symbol.dispose]: () => child.kill("SIGKILL"),
  };
}
