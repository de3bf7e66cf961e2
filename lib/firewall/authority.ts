// The certificate authority of one run. An X.509 library takes thirty times as long to load as this takes to run.

import { createHash, generateKeyPairSync, type KeyObject, randomBytes, sign } from "node:crypto";
import ipaddr from "ipaddr.js";
import { isAddress } from "../guards/url/address.ts";

/** An authority and the one certificate that it ever signs, as PEM. The authority's key is not kept. */
interface RunCertificates {
  readonly authority: string;
  readonly cert: string;
  readonly key: string;
}

const HOUR_MS = 3_600_000;
/** A server that npx starts may run for weeks, and only then ask its registry for something. */
const LIFETIME_MS = 90 * 24 * HOUR_MS;

/** Makes an authority that can vouch for these hosts alone, and a certificate for all of them. */
export function certificatesFor(hosts: readonly string[], now: Date): RunCertificates {
  const [authority, leaf] = [newKeys(), newKeys()];
  const issuer = nameOf(`hermes install firewall ${randomBytes(4).toString("hex")}`);
  const addresses = hosts.filter(isAddress).map((host) => Buffer.from(ipaddr.parse(host).toByteArray()));
  const names = hosts.filter((host) => !isAddress(host)).map((host) => der(TAG.dnsName, Buffer.from(host)));
  const onlyAddress = (bytes: Buffer): Buffer => der(TAG.ipAddress, bytes, Buffer.alloc(bytes.length, 0xff));
  const everyAddress = [8, 32].map((length) => der(TAG.ipAddress, Buffer.alloc(length)));
  const subtrees = (tag: number, bases: readonly Buffer[]): Buffer => der(tag, ...bases.map((base) => sequence(base)));
  // A kind of name that is not mentioned is not limited, so with no address to permit, all are excluded.
  const constraints = sequence(
    subtrees(TAG.permitted, [...names, ...addresses.map(onlyAddress)]),
    ...(addresses.length === 0 ? [subtrees(TAG.excluded, everyAddress)] : []),
  );

  const signed = (subject: Buffer, publicKey: KeyObject, extensions: readonly Buffer[]): string => {
    const body = sequence(
      der(TAG.version, der(TAG.integer, Buffer.of(2))),
      der(TAG.integer, Buffer.of(1), randomBytes(15)),
      ECDSA_WITH_SHA256,
      issuer,
      sequence(timeOf(now.getTime() - HOUR_MS), timeOf(now.getTime() + LIFETIME_MS)),
      subject,
      spkiOf(publicKey),
      der(
        TAG.extensions,
        sequence(
          extension(OID.subjectKeyId, false, der(TAG.octets, keyIdOf(publicKey))),
          extension(OID.authorityKeyId, false, sequence(der(TAG.keyId, keyIdOf(authority.publicKey)))),
          ...extensions,
        ),
      ),
    );
    const signature = der(TAG.bits, Buffer.of(0), sign("sha256", body, authority.privateKey));
    const base64 = sequence(body, ECDSA_WITH_SHA256, signature).toString("base64");
    return `-----BEGIN CERTIFICATE-----\n${base64.match(/.{1,64}/g)?.join("\n")}\n-----END CERTIFICATE-----\n`;
  };
  return {
    authority: signed(issuer, authority.publicKey, [
      extension(OID.basicConstraints, true, sequence(TRUE, der(TAG.integer, Buffer.of(0)))),
      extension(OID.keyUsage, true, SIGNS_CERTIFICATES),
      extension(OID.nameConstraints, true, constraints),
    ]),
    cert: signed(nameOf("hermes install firewall"), leaf.publicKey, [
      extension(OID.basicConstraints, true, sequence()),
      extension(OID.keyUsage, true, SIGNS_DATA),
      extension(OID.extendedKeyUsage, false, sequence(oid(OID.serverAuth))),
      extension(
        OID.alternativeNames,
        false,
        sequence(...names, ...addresses.map((bytes) => der(TAG.ipAddress, bytes))),
      ),
    ]),
    key: leaf.privateKey.export({ type: "pkcs8", format: "pem" }).toString(),
  };
}

/** The DER tags and object identifiers of RFC 5280 that are used here. */
const TAG = {
  boolean: 0x01,
  integer: 0x02,
  bits: 0x03,
  octets: 0x04,
  oid: 0x06,
  utf8: 0x0c,
  utcTime: 0x17,
  sequence: 0x30,
  set: 0x31,
  keyId: 0x80,
  dnsName: 0x82,
  ipAddress: 0x87,
  version: 0xa0,
  permitted: 0xa0,
  excluded: 0xa1,
  extensions: 0xa3,
} as const;
const OID = {
  commonName: "550403",
  subjectKeyId: "551d0e",
  keyUsage: "551d0f",
  alternativeNames: "551d11",
  basicConstraints: "551d13",
  nameConstraints: "551d1e",
  authorityKeyId: "551d23",
  extendedKeyUsage: "551d25",
  serverAuth: "2b06010505070301",
  ecdsaWithSha256: "2a8648ce3d040302",
} as const;

const TRUE = der(TAG.boolean, Buffer.of(0xff));
const ECDSA_WITH_SHA256 = sequence(oid(OID.ecdsaWithSha256));
const SIGNS_CERTIFICATES = der(TAG.bits, Buffer.of(2, 0b0000_0100));
const SIGNS_DATA = der(TAG.bits, Buffer.of(7, 0b1000_0000));

/** One DER value: its tag, its length and its content. */
function der(tag: number, ...parts: readonly Buffer[]): Buffer {
  const content = Buffer.concat(parts);
  const digits = content.length.toString(16);
  const long = Buffer.from(digits.padStart(digits.length + (digits.length % 2), "0"), "hex");
  return Buffer.concat([
    Buffer.of(tag, ...(content.length < 0x80 ? [content.length] : [0x80 + long.length, ...long])),
    content,
  ]);
}

function sequence(...parts: readonly Buffer[]): Buffer {
  return der(TAG.sequence, ...parts);
}

function oid(hex: string): Buffer {
  return der(TAG.oid, Buffer.from(hex, "hex"));
}

function extension(id: string, isCritical: boolean, value: Buffer): Buffer {
  return sequence(oid(id), ...(isCritical ? [TRUE] : []), der(TAG.octets, value));
}

function nameOf(commonName: string): Buffer {
  return sequence(der(TAG.set, sequence(oid(OID.commonName), der(TAG.utf8, Buffer.from(commonName)))));
}

function timeOf(time: number): Buffer {
  return der(TAG.utcTime, Buffer.from(new Date(time).toISOString().replace(/^\d\d|[-:T]|\.\d+/g, "")));
}

function newKeys(): { publicKey: KeyObject; privateKey: KeyObject } {
  return generateKeyPairSync("ec", { namedCurve: "P-256" });
}

function spkiOf(key: KeyObject): Buffer {
  return key.export({ type: "spki", format: "der" });
}

function keyIdOf(key: KeyObject): Buffer {
  return createHash("sha256").update(spkiOf(key)).digest().subarray(0, 20);
}
