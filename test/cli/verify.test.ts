import { expect, test } from "bun:test";
import { generateKeyPairSync, sign } from "node:crypto";
import { Machine } from "../support/machine.ts";
import { cosignKey, ISSUER, mockSigstore } from "../support/signing.ts";
import { testWith } from "../support/tools.ts";

const IDENTITY = "https://ci.example/release.yml";

async function codesOf(machine: Machine, base: string, cases: Record<string, number>) {
  const codes = await Promise.all(
    Object.keys(cases).map(async (args) => [args, (await machine.hermes(`${base} ${args}`)).code]),
  );
  expect(Object.fromEntries(codes)).toEqual(cases);
}

testWith(["cosign"], "a bundle from real cosign verifies with its key, and only with the log waived", async () => {
  const [key, other] = await Promise.all([cosignKey(), cosignKey()]);
  const machine = new Machine({
    file: "release",
    changed: "release!",
    "b.json": await key.bundleFor("release"),
    "cut.json": "{",
  });
  await codesOf(machine, "verify", {
    [`file --bundle b.json --key ${key.publicKey} --insecure-ignore-tlog`]: 0,
    [`file --bundle b.json --key ${key.publicKey}`]: 1,
    [`changed --bundle b.json --key ${key.publicKey} --insecure-ignore-tlog`]: 1,
    [`file --bundle b.json --key ${other.publicKey} --insecure-ignore-tlog`]: 1,
    [`file --bundle cut.json --key ${key.publicKey} --insecure-ignore-tlog`]: 1,
    "file --bundle b.json --certificate-identity-regexp . --certificate-oidc-issuer-regexp . --insecure-ignore-tlog": 1,
    [`file --bundle b.json --key ${key.publicKey.replace(".pub", ".key")}`]: 2,
    [`absent --bundle b.json --key ${key.publicKey}`]: 2,
    "file --bundle b.json": 2,
  });
});

testWith(
  ["sigstore-mock"],
  "a keyless bundle needs the exact identity or an explicit pattern, its issuer and its root",
  async () => {
    const sigstore = await mockSigstore();
    const bundle = await sigstore.bundleFor("release", IDENTITY);
    const unlogged = JSON.parse(bundle);
    unlogged.verificationMaterial.tlogEntries = [];
    const machine = new Machine({
      file: "release",
      "file.sigstore.json": bundle,
      "unlogged.json": unlogged,
      "root.json": sigstore.trustedRoot,
      "other.json": (await mockSigstore()).trustedRoot,
      "key.pub": generateKeyPairSync("ec", { namedCurve: "P-256" }).publicKey.export({ type: "spki", format: "pem" }),
    });
    const signer = `--certificate-identity ${IDENTITY} --certificate-oidc-issuer ${ISSUER}`;
    expect((await machine.hermes(`verify file --trusted-root root.json ${signer} --json`)).json()).toMatchObject({
      verified: true,
      signer: IDENTITY,
      issuer: ISSUER,
    });
    await codesOf(machine, "verify file", {
      [signer]: 1,
      [`--trusted-root other.json ${signer}`]: 1,
      [`--trusted-root file ${signer}`]: 2,
    });
    await codesOf(machine, "verify file --trusted-root root.json", {
      [`--certificate-identity https://ci.example/release --certificate-oidc-issuer ${ISSUER}`]: 1,
      [`--certificate-identity .* --certificate-oidc-issuer ${ISSUER}`]: 1,
      [`--certificate-identity-regexp ^https://ci\\.example/ --certificate-oidc-issuer ${ISSUER}`]: 0,
      [`--certificate-identity-regexp= --certificate-oidc-issuer ${ISSUER}`]: 2,
      [`--certificate-identity ${IDENTITY} --certificate-oidc-issuer https://id.exam`]: 1,
      [`--certificate-identity ${IDENTITY}`]: 2,
      [`${signer} --bundle unlogged.json --insecure-ignore-tlog`]: 1,
      // The bundle's own certificate must not stand in for the key that was asked for.
      "--key key.pub": 1,
      "--key key.pub --insecure-ignore-tlog": 1,
    });
  },
);

test("an attestation verifies only for a file among its subjects", async () => {
  const { publicKey, privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  const payloadType = "application/vnd.in-toto+json";
  const payload = JSON.stringify({
    subject: ["first", "second"].map((text) => ({ digest: { sha256: Bun.SHA256.hash(text, "hex") } })),
  });
  const signature = sign(
    "sha256",
    Buffer.from(`DSSEv1 ${payloadType.length} ${payloadType} ${payload.length} ${payload}`),
    privateKey,
  );
  const machine = new Machine({
    second: "second",
    third: "third",
    "key.pub": publicKey.export({ type: "spki", format: "pem" }),
    "b.json": {
      mediaType: "application/vnd.dev.sigstore.bundle.v0.3+json",
      verificationMaterial: { publicKey: { hint: "" } },
      dsseEnvelope: { payload: btoa(payload), payloadType, signatures: [{ sig: signature.toString("base64") }] },
    },
  });
  await codesOf(machine, "verify --bundle b.json --key key.pub --insecure-ignore-tlog", { second: 0, third: 1 });
});

test("a bundle's digest must be the file's under any hash, and the bundle may be UTF-16", async () => {
  const { publicKey, privateKey } = generateKeyPairSync("ec", { namedCurve: "P-384" });
  const bundleNaming = (content: string) =>
    JSON.stringify({
      mediaType: "application/vnd.dev.sigstore.bundle.v0.3+json",
      verificationMaterial: { publicKey: { hint: "" } },
      messageSignature: {
        messageDigest: { algorithm: "SHA2_384", digest: Bun.SHA384.hash(content, "base64") },
        signature: sign("sha384", Buffer.from("release"), privateKey).toString("base64"),
      },
    });
  const machine = new Machine({
    file: "release",
    "key.pub": publicKey.export({ type: "spki", format: "pem" }),
    "wide.json": Buffer.from(`\uFEFF${bundleNaming("release")}`, "utf16le"),
    "other.json": bundleNaming("other"),
  });
  await codesOf(machine, "verify file --key key.pub --insecure-ignore-tlog --bundle", {
    "wide.json": 0,
    "other.json": 1,
  });
});
