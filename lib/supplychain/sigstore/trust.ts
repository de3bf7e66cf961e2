import { createPublicKey, type KeyObject } from "node:crypto";
import { TrustedRoot } from "@sigstore/protobuf-specs";
import seeds from "@sigstore/tuf/seeds.json";
import { type TrustMaterial, toTrustMaterial } from "@sigstore/verify";
import { parseJson } from "../../platform/data.ts";
import { causeOf, FormatError, failingAs, UsageError } from "../../platform/errors.ts";
import { MIB, readText } from "../../platform/read.ts";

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

export function fingerprintOf(key: KeyObject): string {
  return `SHA256:${Bun.SHA256.hash(key.export({ type: "spki", format: "der" }), "hex")}`;
}
