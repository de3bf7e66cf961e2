import { createHash, createPublicKey, type KeyObject, verify as verifyRaw } from "node:crypto";
import { type Bundle, bundleFromJSON } from "@sigstore/bundle";
import { HashAlgorithm, TrustedRoot } from "@sigstore/protobuf-specs";
import seeds from "@sigstore/tuf/seeds.json";
import { type Signer, type TrustMaterial, toSignedEntity, toTrustMaterial, Verifier } from "@sigstore/verify";
import * as v from "valibot";
import { check, isTable, parseJson } from "../../platform/data.ts";
import { causeOf, errorCode, Failure, FormatError, failingAs, UsageError } from "../../platform/errors.ts";
import { remembered } from "../../platform/lazy.ts";
import { decodeText, MIB, readText } from "../../platform/read.ts";

/** A signature that is wrong, or not the expected signer's. It never means that checking was impossible. */
export class Rejection extends Failure {}

/** Who must have signed: the holder of a key, or an identity that an OIDC issuer vouched for. A string matches exactly. */
export type ExpectedSigner =
  { readonly key: KeyObject } | { readonly identity: string | RegExp; readonly issuer: string | RegExp };

interface Claim {
  readonly artifact: Buffer;
  /** The bundle's JSON. */
  readonly bundle: Buffer;
  readonly expected: ExpectedSigner;
  readonly trust: TrustMaterial;
  /** Whether the signature has to be in a transparency log. With `if-present`, an entry that is there must still hold. */
  readonly log: "required" | "if-present" | "ignored";
}

export interface Verified {
  /** An identity, or a key's fingerprint. */
  readonly signer: string;
  readonly issuer?: string | undefined;
}

/** Checks a Sigstore bundle without any network. Throws a Rejection unless every step passes. */
export function verifyBundle(claim: Claim): Verified {
  try {
    const bundle = parsed(claim.bundle);
    requireSameArtifact(bundle, claim.artifact);
    return requireExpected(signerOf(bundle, claim), claim.expected);
  } catch (error) {
    if ("key" in claim.expected && errorCode(error) === "SIGNATURE_ERROR")
      throw new Rejection("it was not made with this key");
    throw error instanceof Rejection ? error : new Rejection(causeOf(error));
  }
}

/** The hash that newer signers use with each curve. Older ones use SHA-256 for all. */
const HASH_BY_CURVE: Readonly<Record<string, string>> = { secp384r1: "sha384", secp521r1: "sha512" };

/** Checks a bare signature: base64 as cosign writes it, or OpenSSL's bytes. Throws a Rejection if it is not this key's. */
export function verifySignature(artifact: Buffer, signature: Buffer, key: KeyObject): Verified {
  const byCurve = HASH_BY_CURVE[key.asymmetricKeyDetails?.namedCurve ?? ""] ?? [];
  const hashes = key.asymmetricKeyType === "ed25519" ? [null] : ["sha256", byCurve].flat();
  const readings = [Buffer.from(signature.toString(), "base64"), signature];
  if (!hashes.some((hash) => readings.some((bytes) => verifyRaw(hash, artifact, key, bytes))))
    throw new Rejection("it was not made with this key, or not for this file");
  return { signer: fingerprintOf(key) };
}

function parsed(json: Buffer): Bundle {
  try {
    const data = parseJson(decodeText(json));
    if (isTable(data) && "base64Signature" in data) throw new Rejection("it is in cosign's old format, not Sigstore's");
    return bundleFromJSON(data);
  } catch (error) {
    throw new Rejection(`not a Sigstore bundle: ${causeOf(error)}`);
  }
}

const Statement = v.object({
  subject: v.array(v.object({ digest: v.object({ sha256: v.optional(v.string()), sha512: v.optional(v.string()) }) })),
});

const HASH_NAMES: Readonly<Partial<Record<HashAlgorithm, string>>> = {
  [HashAlgorithm.SHA2_384]: "sha384",
  [HashAlgorithm.SHA2_512]: "sha512",
  [HashAlgorithm.SHA3_256]: "sha3-256",
  [HashAlgorithm.SHA3_384]: "sha3-384",
};

/** Throws unless the bundle's digest or envelope is about this file. The library checks only the signature. */
function requireSameArtifact({ content }: Bundle, artifact: Buffer): void {
  const digestBy = remembered((hash: string) => createHash(hash).update(artifact).digest("hex"));
  if (content.$case === "messageSignature") {
    const { algorithm, digest } = content.messageSignature.messageDigest;
    if (digest.toString("hex") !== digestBy(HASH_NAMES[algorithm] ?? "sha256"))
      throw new Rejection("it was made for another file, or this one is changed or cut short");
    return;
  }
  const { payload, payloadType } = content.dsseEnvelope;
  if (payloadType !== "application/vnd.in-toto+json") throw new Rejection("its envelope holds no in-toto statement");
  const isThisFile = ({ digest }: v.InferOutput<typeof Statement>["subject"][number]): boolean =>
    digest.sha256 === undefined
      ? digest.sha512?.toLowerCase() === digestBy("sha512")
      : digest.sha256.toLowerCase() === digestBy("sha256");
  if (!check(Statement, parseJson(payload.toString())).subject.some(isThisFile))
    throw new Rejection("this file is not among its subjects");
}

function signerOf(bundle: Bundle, { artifact, expected, trust, log }: Claim): Signer {
  const entity = toSignedEntity(bundle, artifact);
  const threshold = log === "required" ? 1 : 0;
  if (entity.tlogEntries.length < threshold) throw new Rejection("it is in no transparency log");
  if (!("key" in expected)) {
    if (entity.key.$case !== "certificate")
      throw new Rejection("it was made with a key, not with an identity's certificate");
    // A certificate lives for minutes, so something must attest the time of signing even without a log.
    return new Verifier(trust, { tlogThreshold: threshold }).verify(entity);
  }
  // Left to itself, the library would trust a certificate in the bundle and never look at our key.
  const keyed = {
    ...entity,
    key: { $case: "public-key", hint: "" } as const,
    ...(log === "ignored" && { tlogEntries: [], timestamps: [] }),
  };
  const material = { ...trust, publicKey: () => ({ publicKey: expected.key, validFor: () => true }) };
  return new Verifier(material, { tlogThreshold: threshold, timestampThreshold: threshold }).verify(keyed);
}

/** Throws unless the signer is the expected one. The library would read a plain identity as an unanchored pattern. */
function requireExpected({ key, identity: actual }: Signer, expected: ExpectedSigner): Verified {
  if ("key" in expected) return { signer: fingerprintOf(key) };
  const matched = (what: string, wanted: string | RegExp, found: string | undefined): string => {
    if (found !== undefined && (typeof wanted === "string" ? found === wanted : wanted.test(found))) return found;
    throw new Rejection(`its ${what} is ${found ?? "missing"}, not ${wanted}`);
  };
  return {
    signer: matched("signer", expected.identity, actual?.subjectAlternativeName),
    issuer: matched("issuer", expected.issuer, actual?.extensions?.issuer),
  };
}

/** The authorities and logs in a trusted_root.json. Without a path, Sigstore's public ones, as of this release. */
export function loadTrust(path: string | undefined): TrustMaterial {
  const embedded = seeds["https://tuf-repo-cdn.sigstore.dev"].targets["trusted_root.json"];
  try {
    const root = TrustedRoot.fromJSON(
      parseJson(path === undefined ? Buffer.from(embedded, "base64").toString() : readText(path, 4 * MIB)),
    );
    const periods = [
      ...[...root.tlogs, ...root.ctlogs].map(({ publicKey }) => publicKey?.validFor),
      ...[...root.certificateAuthorities, ...root.timestampAuthorities].map(({ validFor }) => validFor),
    ];
    // The library would read a missing start as "since always".
    if (periods.some((period) => !period?.start)) throw new FormatError("an authority or a log has no validFor.start");
    return toTrustMaterial(root);
  } catch (error) {
    throw new UsageError(`${path}: not a usable trusted root: ${causeOf(error)}`);
  }
}

export function loadPublicKey(path: string): KeyObject {
  const text = failingAs(UsageError, path, () => readText(path, MIB));
  try {
    if (text.includes("PRIVATE KEY")) throw new FormatError("private");
    return createPublicKey(text);
  } catch {
    throw new UsageError(`${path}: not a public key in PEM form`);
  }
}

function fingerprintOf(key: KeyObject): string {
  return `SHA256:${Bun.SHA256.hash(key.export({ type: "spki", format: "der" }), "hex")}`;
}
