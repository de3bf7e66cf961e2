import { expect, test } from "bun:test";
import { HttpClient, textOf } from "../../lib/net/http/client.ts";
import { urlGuard } from "../support/guards.ts";
import { Machine } from "../support/machine.ts";
import { serve, stalled } from "../support/network.ts";

const PUBLIC = "93.184.215.14";

/** A client whose dialer only pretends: it answers from `responses` and notes where it was sent. */
async function pretendClient(dns, responses: Response[]) {
  const dialled = [];
  const client = new HttpClient(await urlGuard(new Machine(), dns), false, async (route, { method, headers }) => {
    dialled.push({
      to: `${method} ${route.url.host} ${route.addresses}`,
      authorization: headers.get("authorization"),
      key: headers.get("x-key"),
    });
    return responses.shift() ?? Response.redirect("/again");
  });
  return { client, dialled };
}

test("a name that is rebound between hops is judged afresh", async () => {
  const answers = [[PUBLIC], ["10.0.0.5"]];
  const { client, dialled } = await pretendClient(() => answers.shift(), []);
  await expect(client.send({ url: "https://a.example" })).rejects.toThrow(
    "refused a redirect: a.example resolves to 10.0.0.5",
  );
  expect(dialled.map(({ to }) => to)).toEqual([`GET a.example ${PUBLIC}`]);
});

test.each([
  ["https://169.254.169.254/", "metadata"],
  ["https://[::1]/", "loopback"],
  ["http://a.example/", "from https to http"],
  ["file:///etc/passwd", "Only http and https"],
])("a redirect to %s is refused", async (location, reason) => {
  const { client, dialled } = await pretendClient(() => [PUBLIC], [Response.redirect(location)]);
  await expect(client.send({ url: "https://a.example" })).rejects.toThrow(reason);
  expect(dialled).toHaveLength(1);
});

test("a configured endpoint may be private on its first hop only, and never metadata", async () => {
  const { client, dialled } = await pretendClient({}, []);
  await expect(client.send({ url: "http://10.0.0.5/", isConfigured: true })).rejects.toThrow("refused a redirect");
  await expect(client.send({ url: "http://169.254.169.254/", isConfigured: true })).rejects.toThrow("metadata");
  expect(dialled.map(({ to }) => to)).toEqual(["GET 10.0.0.5 10.0.0.5"]);
});

test("credentials and bodies stay with their origin", async () => {
  const hops = ["/same", "https://a.example:8443/", "https://b.example/"].map((location) =>
    Response.redirect(location),
  );
  const { client, dialled } = await pretendClient(
    () => [PUBLIC],
    [...hops, new Response("done"), Response.redirect("https://b.example/", 307)],
  );
  expect(await textOf(await client.send({ url: "https://me:p%40ss@a.example", headers: { "x-key": "k" } }))).toBe(
    "done",
  );
  const own = [`Basic ${btoa("me:p@ss")}`, "k"];
  expect(dialled.map(({ authorization, key }) => [authorization, key])).toEqual([own, own, [null, null], [null, null]]);
  await expect(client.send({ url: "https://a.example", body: "private" })).rejects.toThrow("send the request's body");
});

test("redirects are counted", async () => {
  const { client, dialled } = await pretendClient(() => [PUBLIC], []);
  await expect(client.send({ url: "https://a.example" })).rejects.toThrow("more than 10 redirects");
  expect(dialled).toHaveLength(11);
});

test("a server that falls silent is given up on, before or after its headers", async () => {
  using server = serve((request) => (request.url.endsWith("/body") ? stalled() : new Promise(() => {})));
  const client = new HttpClient(await urlGuard(new Machine()), false);
  for (const path of ["/body", "/headers"]) {
    const attempt = client
      .send({ url: server.url("127.0.0.1", path), isConfigured: true, silenceMs: 200 })
      .then(textOf);
    await expect(attempt).rejects.toMatchObject({ fault: "timeout" });
  }
});

test("a redirect in raw UTF-8 is followed as it was written", async () => {
  const location = Buffer.from("https://müller.example/café").toString("latin1");
  const seen = [];
  const client = new HttpClient(await urlGuard(new Machine(), () => [PUBLIC]), false, async ({ url }) =>
    seen.push(url.href) > 1 ? new Response("") : new Response("", { status: 302, headers: { location } }),
  );
  await textOf(await client.send({ url: "https://a.example" }));
  expect(seen[1]).toBe("https://xn--mller-kva.example/caf%C3%A9");
});

test("only real transfer compression is undone", async () => {
  const archive = Buffer.from(Bun.gzipSync("payload"));
  const plain = Buffer.from("payload");
  const cases = {
    "/a.tar.gz?b": ["gzip", archive, archive],
    "/a?name=b.gz": ["aws-chunked, GZIP", archive, plain],
    "/none": ["none", plain, plain],
    "/empty": ["gzip", Buffer.alloc(0), Buffer.alloc(0)],
  };
  using server = serve((request) => {
    const [encoding, body] = cases[request.url.replace(/^.*:\d+/, "")];
    return new Response(body, { headers: { "content-encoding": encoding } });
  });
  const client = new HttpClient(await urlGuard(new Machine()), false);
  for (const [path, [, , expected]] of Object.entries(cases)) {
    const { body } = await client.send({ url: server.url("127.0.0.1", path), isConfigured: true });
    expect([path, Buffer.concat(await Array.fromAsync(body))]).toEqual([path, expected]);
  }
});
