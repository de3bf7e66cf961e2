import { expect, test } from "bun:test";
import { generateKeyPairSync, sign } from "node:crypto";
import { chmodSync, existsSync, readdirSync } from "node:fs";
import { dirname } from "node:path";
import { HERMES, Machine } from "../support/machine.ts";
import { stalled } from "../support/network.ts";
import { zip } from "../support/registries.ts";
import { checksumsOf, releaseServer, script, tarGz } from "../support/releases.ts";
import { cosignKey, ISSUER, mockSigstore } from "../support/signing.ts";
import { testWith, tool } from "../support/tools.ts";

const ARCHIVE = `demo-${process.platform}-${process.arch === "x64" ? "amd64" : "aarch64"}.tar.gz`;
const BIN = "~/.hermes/bin/demo";
const archiveOf = (version: string) =>
  tarGz(["demo-dist/README", "words"], ["demo-dist/demo", script(`echo demo ${version}`)]);

/** A machine that declares the tool `demo`, and the server that its files are on. No cosign is on its PATH. */
function site(declared: object = {}) {
  const files = {};
  const server = releaseServer(files);
  const at = (name: string) => `${server.url("127.0.0.1")}{version}/${name}`;
  const machine = new Machine();
  Object.assign(machine.env, { HERMES_OFFLINE: "0", PATH: "/usr/bin:/bin" });
  const declare = (fields: object) => {
    const urls = Object.entries(fields).map(([key, value]) => [
      key,
      /^(?:url|bundle|signature|certificate)$/.test(key) ? at(value) : value,
    ]);
    const demo = {
      version: "1.2.0",
      url: at("demo-{os}-{arch}.tar.gz"),
      checksums: at("checksums.txt"),
      ...Object.fromEntries(urls),
    };
    machine.write({ "~/.hermes/config.yaml": { security: { tools: { demo } } } });
  };
  declare(declared);
  const publish = (archive, name = ARCHIVE) =>
    Object.assign(files, { [name]: archive, "checksums.txt": checksumsOf({ other: "", [name]: archive }) });
  const left = () => (existsSync(machine.path("~/.hermes/bin")) ? readdirSync(machine.path("~/.hermes/bin")) : []);
  async function expectRefused(cause: string, args = "demo") {
    const before = [left(), (await machine.hermes("tools list --json")).stdout];
    expect(await machine.hermes(`tools install ${args}`)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(cause),
    });
    expect([left(), (await machine.hermes("tools list --json")).stdout]).toEqual(before);
  }
  const receipt = async () => (await machine.hermes("tools list --json")).json().tools[0];
  return {
    machine,
    files,
    server,
    declare,
    publish,
    left,
    expectRefused,
    receipt,
    [Symbol.dispose]: server[Symbol.dispose],
  };
}

testWith(["cosign"], "a release that real cosign signed installs, and no tampering with it does", async () => {
  const [key, other] = await Promise.all([cosignKey(), cosignKey()]);
  using demo = site({ bundle: "b.json", key: key.publicKey });
  const { machine, files, publish, expectRefused } = demo;
  const good = { ...publish(await archiveOf("1.2.0")), "b.json": await key.bundleFor(files["checksums.txt"]) };
  const evil = await archiveOf("evil");
  const cut = () =>
    new Response(
      new ReadableStream({
        async pull(stream) {
          stream.enqueue(good[ARCHIVE].slice(0, 50));
          await Bun.sleep(20);
          demo.server[Symbol.dispose]();
        },
      }),
    );
  for (const [change, cause] of [
    [{ [ARCHIVE]: evil }, "SHA-256 mismatch"],
    [{ [ARCHIVE]: evil, "checksums.txt": checksumsOf({ [ARCHIVE]: evil }) }, "signature was rejected"],
    [{ "b.json": await other.bundleFor(good["checksums.txt"]) }, "signature was rejected"],
    [{ "b.json": undefined }, "signature was rejected: it is missing"],
    [{ "b.json": "" }, "signature was rejected"],
  ]) {
    Object.assign(files, good, change);
    await expectRefused(cause);
  }
  expect(demo.left()).toEqual([]);

  Object.assign(files, good);
  expect(await machine.hermes("tools install demo --require-signature")).toMatchObject({ code: 0, stderr: "" });
  expect([await machine.must([machine.path(BIN)]), demo.left()]).toEqual(["demo 1.2.0\n", ["demo"]]);
  expect(await demo.receipt()).toMatchObject({
    version: "1.2.0",
    state: "intact",
    signature: "verified",
    signer: expect.stringMatching(/^SHA256:/),
  });

  demo.declare({});
  await expectRefused("the earlier install was signed");
  demo.declare({ bundle: "b.json", key: key.publicKey });
  files[ARCHIVE] = cut;
  await expectRefused(ARCHIVE, "demo --force");
});

testWith(["sigstore-mock"], "a keyless release must be signed by the declared identity, for that version", async () => {
  const sigstore = await mockSigstore();
  using demo = site({
    bundle: "b.json",
    identity: "https://ci.example/v{version}",
    issuer: ISSUER,
    trusted_root: "root.json",
  });
  demo.machine.write({ "~/.hermes/root.json": sigstore.trustedRoot });
  const { "checksums.txt": checksums } = demo.publish(await archiveOf("1.2.0"));
  demo.files["b.json"] = await sigstore.bundleFor(checksums, "https://ci.example/v1.1.0");
  await demo.expectRefused("its signer is https://ci.example/v1.1.0");
  demo.files["b.json"] = await sigstore.bundleFor(checksums, "https://ci.example/v1.2.0");
  expect((await demo.machine.hermes("tools install demo")).stdout).toContain(
    "signature verified (https://ci.example/v1.2.0)",
  );
});

const PAIR = { signature: "c.sig", certificate: "c.pem", identity: "https://ci.example/release", issuer: ISSUER };

test("a detached pair is verified, rejected, or has no verifier, and the three are never confused", async () => {
  using demo = site(PAIR);
  const { machine, files, expectRefused } = demo;
  const cosign = (body: string) => {
    chmodSync(machine.write({ "~/bin/cosign": script(body) }).path("~/bin/cosign"), 0o755);
    machine.env.PATH = `${machine.path("~/bin")}:/usr/bin:/bin`;
  };
  demo.publish(await archiveOf("1.2.0"));
  await expectRefused("it is missing");
  Object.assign(files, { "c.sig": "signature", "c.pem": "certificate" });
  await expectRefused("a verified signature is required", "demo --require-signature");
  expect(await machine.hermes("tools install demo")).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("NOT checked"),
  });
  expect((await demo.receipt()).signature).toBe("no-verifier");

  cosign("echo bad signature >&2; exit 1");
  await expectRefused("rejected: cosign exited with 1: bad signature");
  for (const mishap of ["kill -9 $$", "exec /no/such/cosign", "echo net/http: TLS handshake timeout >&2; exit 1"]) {
    cosign(mishap);
    await expectRefused("could not be checked");
  }
  cosign(`echo "$* $COSIGN_INSECURE_IGNORE_TLOG" > ${machine.path("args")}`);
  await machine.hermes("tools install demo", { env: { COSIGN_INSECURE_IGNORE_TLOG: "true" } });
  expect(machine.read("args")).toMatch(
    /^verify-blob .* --certificate-identity https:\/\/ci.example\/release --certificate-oidc-issuer https:\/\/id.example \S+ \n$/,
  );
  expect((await demo.receipt()).signature).toBe("verified");

  machine.env.PATH = "/usr/bin:/bin";
  await expectRefused("the earlier install was signed", "demo@1.3.0");
});

testWith(
  ["cosign", "sigstore-mock", "bwrap"],
  "real cosign takes the flags for a pair, and an unreachable log installs nothing",
  async () => {
    const sigstore = await mockSigstore();
    using demo = site(PAIR);
    const { machine } = demo;
    const { signature, pem } = await sigstore.signed(
      demo.publish(await archiveOf("1.2.0"))["checksums.txt"],
      PAIR.identity,
    );
    Object.assign(demo.files, { "c.sig": signature, "c.pem": btoa(pem) });
    // cosign would ask the public log, so it runs where there is no network.
    const walled = script(`exec ${tool("bwrap")[0]} --unshare-net --dev-bind / / ${tool("cosign")[0]} "$@"`);
    machine.write({ "~/bin/cosign": walled });
    chmodSync(machine.path("~/bin/cosign"), 0o755);
    machine.env.PATH = `${dirname(machine.path("~/bin/cosign"))}:/usr/bin:/bin`;
    const { code, stderr } = await machine.hermes("tools install demo");
    expect([code, stderr, demo.left()]).toEqual([
      1,
      expect.stringMatching(/could not be checked: cosign exited .*rekor/),
      [],
    ]);
  },
);

const PROGRAM = script("echo demo 1.2.0");

function zipWithLink() {
  const archive = zip({ demo: "/bin/sh" });
  archive.writeUInt32LE(0o120777 * 0x10000, archive.indexOf("PK\x01\x02") + 38);
  return archive;
}

/** The first entry under another type letter, with the header's checksum put right. */
async function tarGzOfType(letter: string) {
  const tar = Buffer.from(Bun.gunzipSync(await tarGz(["demo", PROGRAM])));
  tar.fill(" ", 148, 156).write(letter, 156);
  const sum = tar.subarray(0, 512).reduce((total, byte) => total + byte, 0);
  tar.write(`${sum.toString(8).padStart(6, "0")}\0`, 148);
  return Bun.gzipSync(tar);
}

test.each([
  ["stored in pieces", () => tarGzOfType("S")],
  ["stored in pieces", () => tarGzOfType("M")],
  ["stored in pieces", () => tarGz(["demo", { pax: { "GNU.sparse.major": "1" } }])],
  ["choose bin/demo or completions/demo", () => tarGz(["bin/demo", PROGRAM], ["completions/demo", "words"])],
  ["unpacks to more than", async () => Buffer.concat([await archiveOf("1.2.0"), Bun.gzipSync(Buffer.alloc(40 << 20))])],
  ["damaged tar.gz", async () => Buffer.concat([(await archiveOf("1.2.0")).slice(0, -8), Buffer.alloc(8)])],
  ["leads outside it", () => tarGz(["demo", PROGRAM], ["../../escaped", "x"])],
  ["leads outside it", () => tarGz(["/usr/bin/demo", PROGRAM])],
  ["leads outside it", () => zip({ "..\\demo": PROGRAM })],
  ["is a link or a device", () => tarGz(["demo", { type: "symlink", linkname: "/bin/sh" }])],
  ["is a link or a device", () => tarGz(["real", PROGRAM], ["demo", { type: "link", linkname: "real" }])],
  ["is a link or a device", zipWithLink],
  ["more than one demo", () => tarGz(["demo", PROGRAM], ["demo", script("echo second")])],
  ["no file called demo", () => tarGz(["other", PROGRAM])],
  ["unpacks to more than", () => tarGz(["demo", PROGRAM], ["zeros", new Uint8Array(40 << 20)])],
  ["damaged tar.gz", async () => (await archiveOf("1.2.0")).slice(0, -20)],
  ["neither a tar.gz nor a zip", () => "<html>Sign in</html>"],
  ["does not start on this machine", () => tarGz(["demo", script("echo needs a newer glibc >&2; exit 1")])],
  ["rewrote itself", () => tarGz(["demo", script('echo "# more" >> "$0"')])],
  ["the interpreter or the C library", () => tarGz(["demo", "#!/no/such/shell\n"])],
  ["no program for this system", () => tarGz(["demo", "\x7fELF for another processor"])],
])("an archive with the right checksum is refused: %s", async (cause, make) => {
  using demo = site();
  demo.publish(await make());
  await demo.expectRefused(cause);
  expect(demo.left()).toEqual([]);
});

test.each([
  [undefined, () => tarGz(["demo.exe", "MZ"], ["demo", PROGRAM])],
  [undefined, () => zip({ "demo\\": "", "demo\\demo": PROGRAM })],
  ["./{os}/demo", () => tarGz(["plan9/demo", "other"], [`${process.platform}/demo`, PROGRAM])],
])("the program is found among its namesakes, with file: %p", async (file, make) => {
  using demo = site({ file });
  demo.publish(await make());
  await demo.machine.must([HERMES, "tools", "install", "demo"]);
  expect(demo.machine.read(BIN)).toBe(PROGRAM);
});

test("the rest of a large archive is passed over, not held in memory", async () => {
  using demo = site();
  const noise = crypto.getRandomValues(new Uint8Array(5 << 20));
  demo.publish(await tarGz(["noise", noise], ["zeros", new Uint8Array(400 << 20)], ["demo", PROGRAM]));
  // A child's peak counts what its parent held when it forked, so a small process does the measuring.
  const measure = `const { exitCode, resourceUsage } = Bun.spawnSync(${JSON.stringify([HERMES, "tools", "install", "demo"])});
    console.log(exitCode, resourceUsage.maxRSS < 300 << 20)`;
  expect(await demo.machine.must([process.execPath, "-e", measure])).toBe("0 true\n");
});

test("a zip and a bare program install by a pinned digest", async () => {
  for (const [name, content] of Object.entries({
    "demo.zip": zip({ "bin/": "", "bin/demo": PROGRAM }),
    demo: PROGRAM,
  })) {
    using demo = site({ url: name, checksums: undefined, sha256: Bun.SHA256.hash(content, "hex") });
    demo.files[name] = content;
    expect((await demo.machine.hermes("tools install demo")).stdout).toContain("no signer is declared");
    expect(demo.machine.read(BIN)).toBe(PROGRAM);
  }
});

test("parallel installs download once; a kill or a downgrade leaves the working version", async () => {
  using demo = site();
  const { machine, files, server } = demo;
  demo.publish(await archiveOf("1.2.0"));
  const results = await Promise.all([1, 2, 3, 4].map(() => machine.hermes("tools install demo")));
  expect([results.map(({ code }) => code), server.requests.length]).toEqual([[0, 0, 0, 0], 2]);

  const reached = Promise.withResolvers();
  files[ARCHIVE] = () => reached.resolve() ?? stalled();
  const child = machine.spawn([HERMES, "tools", "install", "demo@1.3.0"]);
  await reached.promise;
  child.kill("SIGKILL");
  expect([await machine.must([machine.path(BIN)]), (await machine.hermes("tools verify")).code]).toEqual([
    "demo 1.2.0\n",
    0,
  ]);

  demo.publish(await archiveOf("1.1.9"));
  await demo.expectRefused("would be a downgrade", "demo@1.1.9");
  await demo.expectRefused("it calls itself 1.1.9 and the installed one 1.2.0", "demo@1.3.0");
  expect((await machine.hermes("tools install demo@1.3.0 --allow-downgrade")).stderr).toContain(
    'calls itself "demo 1.1.9"',
  );
  expect((await machine.hermes("tools install demo@1.1.9 --allow-downgrade")).code).toBe(0);
});

test("a changed binary is noticed and repaired, and only hermes' own is removed or replaced", async () => {
  using demo = site();
  const { machine } = demo;
  demo.publish(await archiveOf("1.2.0"));
  await machine.hermes("tools install demo");
  expect((await machine.hermes("doctor")).code).toBe(0);
  machine.write({ [BIN]: script("echo swapped") });
  expect(await machine.hermes("tools verify")).toMatchObject({ code: 1, stdout: expect.stringContaining("CHANGED") });
  expect((await machine.hermes("doctor --json")).json()).toMatchObject({
    status: "findings",
    findings: [{ id: "tool.changed", kind: "host" }],
  });
  await machine.hermes("tools install demo");
  expect((await machine.hermes("tools verify demo")).code).toBe(0);

  expect([(await machine.hermes("tools remove demo")).code, demo.left()]).toEqual([0, []]);
  machine.write({ [BIN]: "someone else's" });
  await demo.expectRefused("hermes did not install it");
  expect([
    (await machine.hermes("tools remove demo")).code,
    (await machine.hermes("tools remove ../config")).code,
    demo.left(),
  ]).toEqual([1, 2, ["demo"]]);
});

test.each([
  [{ checksums: undefined }, "needs checksums or sha256"],
  [{ bundel: "b.json" }, "bundel: not a known key"],
  [{ identity: "me", issuer: ISSUER }, "a signer needs either bundle"],
  [{ bundle: "b.json", identity: "me" }, "identity and issuer"],
  [{ version: 1.1 }, "in quotes"],
  [{ sha256: { "plan9-mips": "0".repeat(64) } }, "has nothing for"],
])("an unsound declaration is misuse, and nothing is fetched: %j", async (fields, cause) => {
  using demo = site(fields);
  expect(await demo.machine.hermes("tools install demo")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(cause),
  });
  expect(demo.server.requests).toEqual([]);
});

const DIGEST = Bun.SHA256.hash(PROGRAM, "hex");
const OTHER_DIGEST = "0".repeat(64);

test.each([
  ["demo", `\uFEFF# made on Windows\r\n  ${DIGEST.toUpperCase()} *dist\\demo \r\n`],
  ["demo", `\\${DIGEST}  dist\\\\demo\n`],
  ["demo", `SHA2-256(demo)= ${DIGEST}\n`],
  ["demo", `SHA256 (demo.sbom) = ${OTHER_DIGEST}\nSHA256 (demo) = ${DIGEST}\n`],
  ["demo", `${DIGEST}  -\n`],
  ["{arch}/demo", DIGEST],
  ["here/demo", `${OTHER_DIGEST}  there/demo\n${DIGEST}  ./here/demo\n`],
  ["demo%2B1", `${DIGEST}  demo+1\n`],
])("the digest of %s is read from %j", async (url, checksums) => {
  using demo = site({ url });
  Object.assign(demo.files, { [url.split("/").at(-1)]: PROGRAM, "checksums.txt": checksums });
  expect(await demo.machine.hermes("tools install demo")).toMatchObject({ code: 0, stderr: "" });
});

test.each([
  ["more than one digest", `${DIGEST}  a/demo\n${OTHER_DIGEST}  b/demo\n`],
  ["has no SHA-256", `${DIGEST}  my-demo\n${DIGEST}${DIGEST}  demo\n# ${DIGEST}  demo\n`],
  ["has no SHA-256", `${DIGEST}${" ".repeat(1 << 20)}\nend`],
  ["checksums.txt is not UTF-8", "binary\0"],
])("checksums that do not settle it are refused: %s", async (cause, checksums) => {
  using demo = site({ url: "demo" });
  Object.assign(demo.files, { demo: PROGRAM, "checksums.txt": checksums });
  await demo.expectRefused(cause);
});

test("a token in a URL reaches the server, but no message and no receipt", async () => {
  using demo = site({ url: "demo?k=sesame#sesame" });
  const install = () => demo.machine.hermes(`tools install demo --mirror http://sesame@127.0.0.1:${demo.server.port}`);
  demo.files["checksums.txt"] = DIGEST;
  const failed = await install();
  demo.files.demo = PROGRAM;
  const done = await install();
  expect([failed.code, done.code]).toEqual([1, 0]);
  expect(demo.server.requests[0].headers.authorization).toBe(`Basic ${btoa("sesame:")}`);
  expect(failed.stderr + done.stdout + demo.machine.read("~/.hermes/tool-receipts/demo.json")).not.toContain("sesame");
});

test("an empty mirror or version, as an unset variable makes it, is misuse", async () => {
  using demo = site();
  for (const args of ["demo --mirror=", "demo@"])
    expect((await demo.machine.hermes(`tools install ${args}`)).code).toBe(2);
});

test("tirith's checksums and signature are sought beside its archive, in a map and before a query too", async () => {
  using server = releaseServer({ "checksums.txt": DIGEST, "checksums.txt.sig": "s" });
  const url = { [process.platform]: server.url("127.0.0.1", "/moved/tirith.tar.gz?key=a/b") };
  const machine = new Machine({ "~/.hermes/config.yaml": { security: { tools: { tirith: { url } } } } });
  // The mirror keeps even a wrongly derived URL on loopback.
  await machine.hermes(`tools install tirith --mirror ${server.url("127.0.0.1")}`, { env: { HERMES_OFFLINE: "0" } });
  expect(server.requests.map(({ path }) => path)).toEqual(
    ["", ".sig", ".pem"].map((end) => `/moved/checksums.txt${end}`),
  );
});

test.each([
  ["4.0.0.9", "4.0.0.10"],
  ["r9", "r10"],
  ["3.1rc1", "3.1rc2"],
  ["3.1rc2", "3.1"],
  ["demo-1.9", "demo-1.10"],
  ["v2.0.0-beta.1", "2.0.0"],
])("%s to %s is an upgrade, and the way back a downgrade", async (older, newer) => {
  using demo = site();
  demo.publish(await tarGz(["demo", script("true")]));
  for (const version of [older, newer]) await demo.machine.must([HERMES, "tools", "install", `demo@${version}`]);
  await demo.expectRefused("would be a downgrade", `demo@${older}`);
  expect((await demo.machine.hermes("tools install demo@nightly")).stderr).toContain("do not say which is newer");
});

test("a folder in the tool's place is left alone even by --force, and gets no receipt", async () => {
  using demo = site();
  demo.publish(await archiveOf("1.2.0"));
  demo.machine.write({ [`${BIN}/notes`]: "" });
  await demo.expectRefused("is a folder", "demo --force");
});

test("a damaged receipt fails the check, hides no other tool, and says how to go on", async () => {
  using demo = site();
  demo.publish(await archiveOf("1.2.0"));
  await demo.machine.hermes("tools install demo");
  const run = await demo.machine.write({ "~/.hermes/tool-receipts/bad.json": "{" }).hermes("tools verify --json");
  expect(run).toMatchObject({ code: 1, stderr: expect.stringContaining("tools remove bad") });
  expect(run.json().tools).toMatchObject([{ state: "unreadable" }, { state: "intact" }]);
});

test.each([
  ["ec", { namedCurve: "P-256" }, "sha256"],
  ["ec", { namedCurve: "P-384" }, "sha384"],
  ["rsa", { modulusLength: 2048 }, "sha256"],
  ["ed25519", {}, null],
])(
  "a bare signature by %s %j verifies in base64 or as bytes, for these checksums only",
  async (type, options, hash) => {
    const { publicKey, privateKey } = generateKeyPairSync(type, options);
    using demo = site({ signature: "c.sig", key: "key.pub" });
    demo.machine.write({ "~/.hermes/key.pub": publicKey.export({ type: "spki", format: "pem" }) });
    const signature = sign(hash, Buffer.from(demo.publish(await archiveOf("1.2.0"))["checksums.txt"]), privateKey);
    for (const wrong of [sign(hash, Buffer.from("other"), privateKey), "<html>", "="]) {
      demo.files["c.sig"] = wrong;
      await demo.expectRefused("signature was rejected");
    }
    for (const right of [signature, `${signature.toString("base64")}\n`]) {
      demo.files["c.sig"] = right;
      expect((await demo.machine.hermes("tools install demo --force")).stdout).toContain("signature verified");
    }
  },
);
