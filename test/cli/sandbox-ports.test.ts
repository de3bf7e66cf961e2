import { expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { HERMES, Machine } from "../support/machine.ts";
import { serve } from "../support/network.ts";
import { freePort, inSandbox, succeeding, untilPrinted } from "../support/sandbox.ts";
import { testWith, tool } from "../support/tools.ts";

const SERVERS = `
for (const [at, hostname] of ["127.0.0.1", "::1", "0.0.0.0"].entries())
  Bun.serve({
    hostname,
    port: 3000 + at,
    fetch: (request, server) => (server.upgrade(request) ? undefined : new Response(hostname)),
    websocket: { message: (socket, text) => socket.send("echo " + text) },
  });
console.log("ready");
`;
const serving = (...flags: string[]) => {
  const [bun] = tool("bun");
  return [HERMES, "guard", "--sandbox", "--allow-read", bun, ...flags, "--", bun, "servers.js"];
};

testWith(["bwrap"], "a published server is reached on loopback alone, wherever it listens", async () => {
  const ports = [freePort(), freePort(), freePort(), freePort()];
  const flags = ports.flatMap((port, at) => ["--publish", `${port}:${3000 + at}`]);
  const child = new Machine({ "servers.js": SERVERS }).spawn(serving(...flags));
  try {
    await untilPrinted(child, "ready");
    const get = async (host: string, port: number) => (await fetch(`http://${host}:${port}/`)).text();
    const many = Array.from({ length: 60 }, (_, at) => get(at % 2 ? "127.0.0.1" : "[::1]", ports[at % 3]));
    expect(await Promise.all(many)).toEqual(many.map((_, at) => ["127.0.0.1", "::1", "0.0.0.0"][at % 3]));
    await expect(get("127.0.0.2", ports[0])).rejects.toThrow();
    await expect(get("127.0.0.1", ports[3])).rejects.toThrow();

    const socket = new WebSocket(`ws://127.0.0.1:${ports[1]}/`);
    socket.onopen = () => socket.send("hello");
    const { data } = await new Promise((resolve) => socket.addEventListener("message", resolve));
    expect(data).toBe("echo hello");
  } finally {
    child.kill();
    await child.exited;
  }
});

testWith(["bwrap", "curl"], "publishing opens no way out, and its socket cannot be replaced", async () => {
  using server = serve(() => new Response("reached"));
  const tries = [
    `curl ${server.url()}`,
    `curl -x 127.0.0.1:61080 ${server.url()}`,
    `curl -m 1 --unix-socket /run/hermes/ports ${server.url()}`,
    "ln -sf /tmp/other /run/hermes/ports",
  ];
  expect(await succeeding(new Machine(), tries, ["--publish", `${freePort()}`])).toEqual([]);
  expect(server.requests).toEqual([]);
});

testWith(["bwrap"], "a busy port stops the command", async () => {
  using server = serve(() => new Response("taken"));
  const machine = new Machine();
  const ran = await inSandbox(machine, "touch ran", ["--publish", `${server.port}`]);
  expect(ran).toMatchObject({ code: 125, stderr: expect.stringContaining(`port ${server.port} is in use`) });
  expect(existsSync(machine.path("ran"))).toBe(false);
});

test.each(["0", "70000", "web", "0.0.0.0:80:80", "80:", "80:61080"])("--publish %s is a mistake", async (value) => {
  const ran = await inSandbox(new Machine(), "true", ["--publish", value]);
  expect(ran).toMatchObject({ code: 125, stderr: expect.stringContaining(`--publish ${value}: `) });
});

testWith(["bwrap"], "a person is told of a server that is not published", async () => {
  const terminal = new Machine({ "servers.js": SERVERS }).terminal(serving());
  await terminal.waitFor("To reach it, add --publish 300").finally(() => terminal.type("\x03"));
  expect((await terminal.end()).screen.match(/--publish/g)).toHaveLength(1);
});
