// Signatures from real cosign, and from a whole Sigstore made of its own mock package.
import { generateKeyPairSync, sign } from "node:crypto";
import { Machine } from "./machine.ts";
import { nodeTool, tool } from "./tools.ts";

/** cosign with a new key. It is told to use no log, so it opens no connection. */
export async function cosignKey() {
  const machine = new Machine();
  const cosign = (args: string) =>
    machine.must([...tool("cosign"), ...args.split(" ")], { env: { COSIGN_PASSWORD: "" } });
  await cosign("generate-key-pair");
  return {
    publicKey: machine.path("cosign.pub"),
    async bundleFor(content: string | Uint8Array) {
      machine.write({ blob: content });
      await cosign(
        "sign-blob --yes --key cosign.key --use-signing-config=false --tlog-upload=false --bundle b.json blob",
      );
      return machine.read("b.json");
    },
  };
}

export const ISSUER = "https://id.example";
const base64 = (bytes) =>
  Buffer.from(bytes.buffer ? new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength) : bytes).toString(
    "base64",
  );
const newKeys = () => generateKeyPairSync("ec", { namedCurve: "P-256" });

export async function mockSigstore() {
  const { initializeCA, initializeCTLog, initializeTLog } = require(nodeTool("@sigstore/mock"));
  const ctLog = await initializeCTLog(newKeys());
  const authority = await initializeCA(newKeys(), ctLog);
  const log = await initializeTLog("https://log.example", newKeys());
  const validFor = { start: "2020-01-01T00:00:00Z" };
  const logOf = (baseUrl: string, key: Buffer) => ({
    baseUrl,
    hashAlgorithm: "SHA2_256",
    publicKey: { rawBytes: base64(key), keyDetails: "PKIX_ECDSA_P256_SHA_256", validFor },
    logId: { keyId: Bun.SHA256.hash(key, "base64") },
  });

  async function signed(content, identity: string) {
    const { publicKey, privateKey } = newKeys();
    const certificate = await authority.issueCertificate({
      publicKey: publicKey.export({ type: "spki", format: "der" }),
      subjectAltName: identity,
      extensions: [{ oid: "1.3.6.1.4.1.57264.1.1", value: ISSUER, legacy: true }],
    });
    const pem = `-----BEGIN CERTIFICATE-----\n${base64(certificate).replace(/.{1,64}/g, "$&\n")}-----END CERTIFICATE-----\n`;
    return { certificate, pem, signature: base64(sign("sha256", Buffer.from(content), privateKey)) };
  }

  return {
    signed,
    trustedRoot: {
      mediaType: "application/vnd.dev.sigstore.trustedroot+json;version=0.1",
      tlogs: [logOf("https://log.example", log.publicKey)],
      ctlogs: [logOf("https://ct.example", ctLog.publicKey)],
      certificateAuthorities: [
        {
          uri: "https://ca.example",
          certChain: { certificates: [{ rawBytes: base64(authority.rootCertificate) }] },
          validFor,
        },
      ],
    },
    async bundleFor(content, identity: string) {
      const { certificate, pem, signature } = await signed(content, identity);
      const spec = {
        data: { hash: { algorithm: "sha256", value: Bun.SHA256.hash(content, "hex") } },
        signature: { content: signature, publicKey: { content: btoa(pem) } },
      };
      const [entry] = Object.values(await log.log({ apiVersion: "0.0.1", kind: "hashedrekord", spec }));
      const { inclusionProof: proof, signedEntryTimestamp } = entry.verification;
      const logged = {
        logIndex: String(entry.logIndex),
        logId: { keyId: base64(Buffer.from(entry.logID, "hex")) },
        kindVersion: { kind: "hashedrekord", version: "0.0.1" },
        integratedTime: String(entry.integratedTime),
        inclusionPromise: { signedEntryTimestamp },
        inclusionProof: {
          logIndex: "0",
          treeSize: "1",
          rootHash: base64(Buffer.from(proof.rootHash, "hex")),
          checkpoint: { envelope: proof.checkpoint },
        },
        canonicalizedBody: entry.body,
      };
      return JSON.stringify({
        mediaType: "application/vnd.dev.sigstore.bundle.v0.3+json",
        verificationMaterial: { certificate: { rawBytes: base64(certificate) }, tlogEntries: [logged] },
        messageSignature: {
          messageDigest: { algorithm: "SHA2_256", digest: Bun.SHA256.hash(content, "base64") },
          signature,
        },
      });
    },
  };
}
