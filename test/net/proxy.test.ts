import { describe, expect, test } from "bun:test";
import fc from "fast-check";
import { findHome } from "../../lib/config/home.ts";
import { loadConfig } from "../../lib/config/load.ts";
import { UrlGuard } from "../../lib/guards/url/guard.ts";
import { HostList } from "../../lib/net/proxy/hosts.ts";
import { HttpProxy } from "../../lib/net/proxy/proxy.ts";
import { parseRequest } from "../../lib/net/proxy/request.ts";
import { Wire } from "../../lib/net/proxy/wire.ts";
import { withoutCredentials } from "../../lib/sandbox/credentials.ts";
import { sandboxRoutes } from "../../lib/sandbox/routes.ts";
import { Machine } from "../support/machine.ts";
import { serve } from "../support/network.ts";

describe("the list of hosts", () => {
  test.each([
    ["Registry.Example.", "registry.example", 443, "exactly"],
    ["registry.example", "a.registry.example", 443, undefined],
    ["registry.example:443", "registry.example", 80, undefined],
    ["*.example.com", "a.b.example.com", 443, "by a glob"],
    ["*.example.com", "example.com", 443, undefined],
    ["*.example.com", "a.example.com.evil.example", 443, undefined],
    ["*:443", "a.example", 443, "by a glob"],
    ["10.0.*.1", "10.0.3.1", 80, "by a glob"],
    ["bücher.example", "xn--bcher-kva.example", 443, "exactly"],
    ["[::1]:8080", "::1", 8080, "exactly"],
    ["::1", "::1", 1, "exactly"],
  ])("%s and %s:%d", (entry, host, port, found) => expect(new HostList([entry]).find({ host, port })).toBe(found));

  test.each(["", "a.example/path", "me@a.example", "a.example:0", "a.example:99999", "a b"])("refuses %j", (entry) =>
    expect(() => new HostList([entry])).toThrow("is not a host to allow"),
  );
});

describe("a request", () => {
  test.each([
    "GET / HTTP/1.1\r\nHost: a.example",
    "GET ftp://a.example/ HTTP/1.1",
    "CONNECT a.example HTTP/1.1",
    "CONNECT a.example:443@b.example:443 HTTP/1.1",
    "GET http://a.example\\@b.example/ HTTP/1.1",
    "GET http://a.example/ HTTP/1.1\r\nA: b\nGET http://b.example/ HTTP/1.1",
    "POST http://a.example/ HTTP/1.1\r\nContent-Length: 1\r\nContent-Length: 2",
    "POST http://a.example/ HTTP/1.1\r\nContent-Length: 1\r\nTransfer-Encoding: chunked",
    "POST http://a.example/ HTTP/1.1\r\nContent-Length : 1",
  ])("%j has no one meaning", (head) => expect(parseRequest(head)).toBeUndefined());

  test("whatever is accepted names one host, and is passed on line by line", () => {
    const piece = fc.constantFrom(
      "a.example",
      ":",
      "80",
      "/",
      "@",
      "\\",
      "?",
      "#",
      " ",
      "\r",
      "\n",
      "%0a",
      "[::1]",
      "\r\nHost: b",
    );
    fc.assert(
      fc.property(fc.array(piece, { maxLength: 6 }), fc.array(piece, { maxLength: 3 }), (target, header) => {
        const request = parseRequest(`GET http://${target.join("")} HTTP/1.1\r\nA:${header.join("")}`);
        if (!request) return;
        const { headers, path } = request.exchange;
        expect(headers.filter((line) => /^host:/i.test(line))).toHaveLength(1);
        expect([path, request.host, ...headers].join("")).not.toMatch(/[\r\n]/);
      }),
    );
  });
});

async function proxyFor(hosts: string[], answers: Record<string, string[]>, { env = {}, ...terms } = {}) {
  const machine = new Machine();
  const home = findHome(machine.env, machine.project);
  const asked: string[] = [];
  const resolver = async (host: string) => (asked.push(host) && answers[host]) || [];
  const guard = new UrlGuard(await loadConfig(home, {}), { home, env, resolver });
  const unix = machine.path("proxy");
  const { isOffline = true, ...options } = terms ?? {};
  const routes = sandboxRoutes({ hosts: new HostList(hosts), guard: async () => guard }, isOffline);
  const routeOf = (origin: URL) => routes(origin);
  const proxy = new HttpProxy({ unix }, { name: "hermes sandbox", routeOf, ...options });
  const send = async (text: string) => {
    const wire = await Wire.connect({ unix });
    await wire.write(text).catch(() => {});
    let reply = "";
    for (let bytes = await wire.read(); bytes; bytes = await wire.read()) reply += bytes;
    wire.close();
    return reply;
  };
  return { send, asked, refusals: () => proxy.refusals(), [Symbol.dispose]: () => proxy[Symbol.dispose]() };
}

describe("the proxy", () => {
  const dial = async (route) => Promise.reject(new Error(`would dial ${route.addresses}`));

  test("opens a private address only to a host that is named exactly, and nothing but loopback offline", async () => {
    const answers = { "mirror.example": ["10.0.0.5"], "a.cdn.example": ["10.0.0.6"] };
    using proxy = await proxyFor(["mirror.example", "*.cdn.example"], answers, { isOffline: false, dial });
    expect(await proxy.send("CONNECT mirror.example:443 HTTP/1.1\r\n\r\n")).toContain("would dial 10.0.0.5");
    expect(await proxy.send("CONNECT a.cdn.example:443 HTTP/1.1\r\n\r\n")).toContain("not a public address");
    using offline = await proxyFor(["mirror.example"], answers, { dial });
    expect(await offline.send("CONNECT mirror.example:443 HTTP/1.1\r\n\r\n")).toContain("hermes is offline");
  });

  test("does not pass on a request for an https:// URL without TLS", async () => {
    using proxy = await proxyFor(["mirror.example"], { "mirror.example": ["10.0.0.5"] }, { isOffline: false, dial });
    expect(await proxy.send("GET https://mirror.example/ HTTP/1.1\r\n\r\n")).toContain("needs CONNECT");
  });

  test("holds the metadata floor even for a host that is named exactly", async () => {
    const names = ["169.254.169.254", "metadata.google.internal", "mirror.example", "[::ffff:a9fe:a9fe]"];
    using proxy = await proxyFor(
      names,
      { "mirror.example": ["127.0.0.1", "169.254.169.254"] },
      { isOffline: false, dial },
    );
    for (const name of [...names, "2852039166"])
      expect(await proxy.send(`CONNECT ${name}:80 HTTP/1.1\r\n\r\n`)).toMatch(/^HTTP\/1.1 403.*cloud metadata/s);
  });

  test("looks up only listed names, once, and dials that answer", async () => {
    using server = serve(() => new Response("reached"));
    using proxy = await proxyFor(["mirror.example"], { "mirror.example": ["127.0.0.1"] });
    const get = (host: string) =>
      proxy.send(`GET http://${host}:${server.port}/a HTTP/1.1\r\nHost: other.example\r\n\r\n`);
    expect(await get("stolen.evil.example")).toContain("403");
    expect(await get("mirror.example")).toEndWith("reached");
    expect(proxy.asked).toEqual(["mirror.example"]);
    expect(server.requests.map(({ headers }) => headers.host)).toEqual([`mirror.example:${server.port}`]);
  });

  test("lets no second request through to an upstream proxy", async () => {
    let received = "";
    const upstream = Bun.listen({
      hostname: "127.0.0.1",
      port: 0,
      socket: {
        data(socket, bytes) {
          received += bytes;
          if (received.includes("body")) setTimeout(() => socket.end("HTTP/1.1 200 OK\r\n\r\n"), 50);
        },
      },
    });
    const env = { HTTP_PROXY: `http://127.0.0.1:${upstream.port}` };
    using proxy = await proxyFor(["a.localhost"], {}, { isOffline: false, env });
    const post = "POST http://a.localhost/ HTTP/1.1\r\n";
    await proxy.send(`${post}Content-Length: 4\r\n\r\nbodyGET http://b.localhost/ HTTP/1.1\r\n\r\n`);
    expect(await proxy.send(`${post}Transfer-Encoding: chunked\r\n\r\n0\r\n\r\n`)).toContain("411");
    expect(received).toEndWith("\r\n\r\nbody");
    upstream.stop(true);
  });

  test("outlives endless headers and any number of refusals", async () => {
    using proxy = await proxyFor(["a.example"], {});
    expect(await proxy.send(`GET http://a.example/ HTTP/1.1\r\n${"A: b\r\n".repeat(20_000)}`)).toBe("");
    for (let count = 0; count < 60; count++) await proxy.send(`CONNECT h${count}.example:1 HTTP/1.1\r\n\r\n`);
    expect(proxy.refusals()).toHaveLength(51);
    expect(proxy.refusals().at(-1)).toMatchObject({ destination: "others", count: 10 });
  });
});

test.each([
  ["registry=https://me:p%40ss@registry.example/npm/", "registry=https://registry.example/npm/"],
  ["index-url = https://registry.example/simple?token=abc", "index-url = https://registry.example/simple"],
  ["//registry.example/:_password=YQ==\nfund=false", "fund=false"],
  ["_auth = YQ==", ""],
  ['  npmAuthToken: "abc"', ""],
  ["//registry.example/:_authToken=$" + "{NPM_TOKEN}", "//registry.example/:_authToken=$" + "{NPM_TOKEN}"],
  [
    'always-auth=true\n[remote "token"]\nurl = git@git.example:a/auth.git',
    'always-auth=true\n[remote "token"]\nurl = git@git.example:a/auth.git',
  ],
])("credentials leave %j", (text, kept) => expect(withoutCredentials(text)).toBe(kept));

test("a registry is private only if the user named it, and never a metadata address", async () => {
  const machine = new Machine();
  const home = findHome(machine.env, machine.project);
  const guard = new UrlGuard(await loadConfig(home, {}), { home, env: {}, resolver: async () => ["10.0.0.7"] });
  const routeOf = sandboxRoutes({ hosts: new HostList([]), guard: async () => guard }, false);
  const mirror = new URL("https://mirror.example");
  expect(await routeOf(mirror, "private")).toMatchObject({ addresses: ["10.0.0.7"] });
  expect(await routeOf(mirror, "public")).toContain("not a public address");
  expect(await routeOf(mirror)).toBe("not an allowed host");
  expect(await routeOf(new URL("http://169.254.169.254"), "private")).toContain("cloud metadata");
});
