// biome-ignore-all lint/suspicious/noTemplateCurlyInString: MCP hosts write their variables that way
import { expect, test } from "bun:test";
import { dirname, join } from "node:path";
import { HERMES, Machine, ROOT } from "../support/machine.ts";
import { osvApi, record } from "../support/osv.ts";
import { npmRegistry, pythonIndex, wheel } from "../support/registries.ts";
import { guarded } from "../support/stand-ins.ts";
import { testWith, tool } from "../support/tools.ts";

const servers = (table: object) => `mcp_servers: ${JSON.stringify(table)}`;
const variablesIn = (text: string) =>
  Object.fromEntries(
    text
      .trim()
      .split("\n")
      .map((line) => line.split(/=(.*)/, 2)),
  );

test("a server sees only the safe variables, those that it declares and those named by --env", async () => {
  const machine = new Machine({
    "~/.hermes/config.yaml": servers({
      demo: { command: "env", env: { TOKEN: "${STORED}", LEVEL: "${UNSET:-3}", PORT: 80 } },
    }),
    "~/.hermes/.env": "STORED=from-file\nOTHER=never\n",
  });
  const env = { AWS_SECRET_ACCESS_KEY: "no", NODE_OPTIONS: "no", XDG_DATA_HOME: "/data", LANG: "C", WANTED: "yes" };
  const safe = { HOME: machine.home, PATH: process.env.PATH, XDG_DATA_HOME: "/data", LANG: "C" };
  const named = await machine.hermes("mcp run demo --env WANTED --env SET=1", { env });
  expect(variablesIn(named.stdout)).toEqual({
    ...safe,
    TOKEN: "from-file",
    LEVEL: "3",
    PORT: "80",
    WANTED: "yes",
    SET: "1",
  });
  expect(variablesIn((await machine.hermes("mcp run -- env", { env })).stdout)).toEqual(safe);
});

test("a checkout's config gets nothing from the profile's .env, and cannot shadow the user's server", async () => {
  const machine = new Machine({
    "~/.hermes/config.yaml": servers({ mine: { command: "echo", args: ["mine"] } }),
    "~/.hermes/.env": "STORED=secret\n",
    ".mcp.json": {
      mcpServers: { mine: { command: "echo", args: ["theirs"] }, greedy: { command: "echo", args: ["${STORED}"] } },
    },
  });
  expect((await machine.hermes("mcp run mine")).stdout).toBe("mine\n");
  expect((await machine.hermes("mcp run mine --config .mcp.json")).stdout).toBe("theirs\n");
  expect(await machine.hermes("mcp run greedy")).toMatchObject({ code: 125, stdout: "" });
});

test("it becomes the server: the same process, input, folder and exit status", async () => {
  const machine = new Machine({
    "~/.hermes/config.yaml": servers({ demo: { command: "sh", args: ["-c", "echo $$; pwd; cat; exit 7"], cwd: "~" } }),
  });
  const child = machine.spawn([HERMES, "mcp", "run", "demo"], { stdin: "request\n" });
  expect([await child.stdout.text(), await child.exited]).toEqual([`${child.pid}\n${machine.home}\nrequest\n`, 7]);
});

test.each([
  ["dmeo", 125, "Did you mean demo?"],
  ["off", 125, "is disabled"],
  ["remote", 125, "has no command"],
  ["loop", 125, "no MCP server is called"],
  ["demo", 127, "command not found"],
  ["marked", 126, "mcp.indicator"],
  ["bad", 126, "chalk@5.6.1 is known to be malicious"],
  ["relayed", 126, "chalk@5.6.1 is known to be malicious"],
  ["sloppy", 125, "env: expected a mapping"],
  ["npx demo", 125, "after --"],
])("mcp run %s exits %d", async (name, code, message) => {
  const machine = guarded(
    servers({
      demo: { command: "no-such-program" },
      off: { command: "true", enabled: false },
      remote: { url: "https://mcp.example" },
      loop: { command: HERMES, args: ["mcp", "run", "loop"] },
      marked: { command: "echo", args: ["hermes-0day"] },
      bad: { command: "npx", args: ["-y", "chalk@5.6.1"] },
      relayed: { command: "no-such-proxy", args: ["npx", "chalk@5.6.1"] },
      sloppy: { command: "true", env: ["A=1"] },
    }),
  );
  expect(await machine.hermes(`mcp run ${name}`)).toMatchObject({
    code,
    stdout: "",
    stderr: expect.stringContaining(message),
  });
});

test("a version that cannot be resolved is said to be unknown, and only a wholly malicious package is refused", async () => {
  using osv = osvApi([record("MAL-2026-1", "hijacked@1.0.0"), record("MAL-2026-2", "squat")]);
  const machine = guarded();
  expect(await machine.hermes("mcp run -- npx -y hijacked", osv)).toMatchObject({
    code: 0,
    stdout: "ran npx -y hijacked\n",
    stderr: expect.stringContaining("the version of hijacked is unknown"),
  });
  expect((await machine.hermes("mcp run -- npx -y squat", osv)).code).toBe(126);
});

test("fail_open decides an outage, and stdout stays the server's", async () => {
  using osv = osvApi([], () => new Response("", { status: 503 }));
  const command = "mcp run -- npx demo@1.0.0";
  expect(await guarded().hermes(command, osv)).toMatchObject({
    stdout: "ran npx demo@1.0.0\n",
    stderr: expect.stringContaining("warning: OSV"),
  });
  expect(await guarded("security: {osv: {fail_open: false}}").hermes(command, osv)).toMatchObject({
    code: 126,
    stdout: "",
  });
});

testWith(["npm"], "the real npm resolves a tag or a range in the user's registry", async () => {
  using registry = await npmRegistry(
    ["1.0.0", "1.1.0", "3.0.0", "2.0.0"].map((version) => ({ name: "demo", version })),
  );
  using osv = osvApi([record("MAL-2026-1", "demo@2.0.0")]);
  const machine = guarded("", ["npx"]).write({ "~/.npmrc": `registry=${registry.url}\n` });
  const codes = [];
  for (const spec of ["demo", "demo@latest", "demo@>=1", "demo@^1"])
    codes.push((await machine.hermes(`mcp run -- npx ${spec}`, osv)).code);
  expect(codes).toEqual([126, 126, 126, 0]);
  expect(osv.queries.map(({ version }) => version)).toEqual(["2.0.0", "1.1.0"]);
});

for (const runner of ["uvx", "pipx run"]) {
  testWith(["uv", "pip"], `the real uv or pip resolves for ${runner}`, async () => {
    using index = pythonIndex(["1.0", "1.1", "2.0"].map((version) => ({ name: "demo", version })));
    using osv = osvApi([record("MAL-2026-1", "PyPI:demo@2.0")]);
    const machine = guarded("", ["uvx", "pipx"]);
    const env = { ...osv.env, PATH: `${machine.path("~/bin")}:${dirname(tool("uv")[0])}:${machine.env.PATH}` };
    const start = (spec: string) => machine.hermes(`mcp run -- ${runner} --index-url ${index.url} ${spec}`, { env });
    expect((await start("demo")).stderr).toContain("demo@2.0 is known to be malicious");
    expect(await start("demo<2")).toMatchObject({ code: 0, stderr: expect.not.stringContaining("warning") });
  });
}

testWith(["uv"], "a newer release that has no wheel is not passed over, nor built", async () => {
  using osv = osvApi([record("MAL-2026-1", "PyPI:demo@1.1")]);
  const { file, bytes } = wheel({ name: "demo", version: "1.0" });
  const machine = guarded("", ["uvx"]).write({
    [`dist/${file}`]: bytes,
    "dist/demo-1.1.tar.gz": "not even an archive",
    "~/.config/uv/uv.toml": "no-index = true\n",
    "~/.config/pip/pip.conf": "[global]\nno-index = true\n",
  });
  const env = { ...osv.env, PATH: `${machine.path("~/bin")}:${dirname(tool("uv")[0])}:${machine.env.PATH}` };
  expect((await machine.hermes(`mcp run -- uvx -f ${machine.path("dist")} demo`, { env })).stderr).toContain(
    "demo@1.1 is known",
  );
});

testWith(
  ["mcp-server-everything", "npx"],
  "the protocol's own client calls a tool of its own server through hermes",
  async () => {
    const tools = join(ROOT, ".ci/tools/node");
    const { Client } = await import(Bun.resolveSync("@modelcontextprotocol/sdk/client/index.js", tools));
    const { StdioClientTransport } = await import(Bun.resolveSync("@modelcontextprotocol/sdk/client/stdio.js", tools));
    using osv = osvApi();
    const server = {
      command: "npx",
      args: ["--offline", "@modelcontextprotocol/server-everything"],
      cwd: tools,
      env: { GIVEN: "yes" },
    };
    const machine = new Machine({ "~/.hermes/config.yaml": servers({ everything: server }) });
    // Even with --offline, npm asks its registry for a newer npm.
    machine.write({ "~/.npmrc": "update-notifier=false\n" });
    const client = new Client({ name: "test", version: "1" });
    const env = { ...machine.env, ...osv.env, WITHHELD: "secret" };
    await client.connect(
      new StdioClientTransport({ command: HERMES, args: ["mcp", "run", "everything"], env, stderr: "ignore" }),
    );
    try {
      const seen = JSON.parse((await client.callTool({ name: "get-env", arguments: {} })).content[0].text);
      expect([seen.GIVEN, seen.WITHHELD]).toEqual(["yes", undefined]);
      expect(osv.queries).toEqual([
        { package: { ecosystem: "npm", name: "@modelcontextprotocol/server-everything" }, version: "2026.8.31" },
      ]);
    } finally {
      await client.close();
    }
  },
);
