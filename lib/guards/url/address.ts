import ipaddr from "ipaddr.js";
import { lazy } from "../../platform/lazy.ts";

type Address = ipaddr.IPv4 | ipaddr.IPv6;
export type IpRange = [Address, number];

/** What an address leads to. No setting opens `metadata`; all the others but `public` open together. */
type AddressClass =
  | "public"
  | "metadata"
  | "loopback"
  | "private"
  | "link-local"
  | "shared (CGNAT)"
  | "multicast"
  | "unspecified"
  | "reserved";

const METADATA_HOSTS =
  /^(?:(?:.*\.)?metadata\.(?:google\.internal|goog|tencentyun\.com)|metadata|instance-data(?:\.[\w.-]+\.internal)?)$/;

const metadataRanges: () => IpRange[] = lazy(() =>
  [
    "169.254.0.0/16",
    "100.100.100.200/32", // Alibaba
    "168.63.129.16/32", // Azure's WireServer, in otherwise public space
    "192.0.0.192/32", // Oracle
    "fd00:c1::a9fe:a9fe/128", // Oracle
    "fd00:a9fe:a9fe::1/128", // Akamai
    "fd00:42::42/128", // Scaleway
    "fd00:ec2::/32", // AWS
    "fd20:ce::254/128", // Google
    "fe80::a9fe:a9fe/128", // OpenStack
  ].map((cidr) => ipaddr.parseCIDR(cidr)),
);

const CLASSES: Readonly<Record<string, AddressClass>> = {
  unicast: "public",
  loopback: "loopback",
  private: "private",
  uniqueLocal: "private",
  linkLocal: "link-local",
  carrierGradeNat: "shared (CGNAT)",
  multicast: "multicast",
  unspecified: "unspecified",
};

/** Whether a host, as `URL` normalises it and without brackets, is an address rather than a name. */
export function isAddress(host: string): boolean {
  return host.includes(":") || /^\d+\.\d+\.\d+\.\d+$/.test(host);
}

/** Whether a host names a cloud's metadata service, judged without DNS. */
export function isMetadataHost(host: string): boolean {
  return isAddress(host) ? classify(host) === "metadata" : METADATA_HOSTS.test(host);
}

/** What kind of place an address leads to. An IPv4 address inside an IPv6 one is judged as itself. */
export function classify(text: string): AddressClass {
  const address = parsed(text);
  if (!address) return "reserved";
  const inner = address instanceof ipaddr.IPv6 ? embeddedIn(address) : undefined;
  const readings = [address, inner?.address, ...(address instanceof ipaddr.IPv6 ? localNat64(address) : [])];
  if (readings.some((each) => each && isIn(each, metadataRanges()))) return "metadata";
  if (inner) {
    const innerClass = ownClass(inner.address);
    if (inner.isRouted || innerClass !== "public") return innerClass;
  }
  return ownClass(address);
}

function parsed(text: string): Address | undefined {
  const bare = text.replace(/%.*/, "");
  return ipaddr.isValid(bare) ? ipaddr.parse(bare) : undefined;
}

function ownClass(address: Address): AddressClass {
  const named = CLASSES[address.range()] ?? "reserved";
  // The library calls unassigned IPv6 space unicast too; only 2000::/3 is in use.
  return named === "public" && address instanceof ipaddr.IPv6 && (address.parts[0] ?? 0) >> 13 !== 1
    ? "reserved"
    : named;
}

/** The IPv4 address inside an IPv6 one. `isRouted` marks the forms that really reach the public internet. */
function embeddedIn({ parts }: ipaddr.IPv6): { address: ipaddr.IPv4; isRouted: boolean } | undefined {
  const [a = 0, b = 0, c = 0, , e = 0, f = 0, g = 0, h = 0] = parts;
  const found = (high: number, low: number, isRouted: boolean): { address: ipaddr.IPv4; isRouted: boolean } => ({
    address: new ipaddr.IPv4([high >> 8, high & 0xff, low >> 8, low & 0xff]),
    isRouted,
  });
  const prefix = parts
    .slice(0, 6)
    .map((part) => part.toString(16))
    .join(":");
  if (prefix === "0:0:0:0:0:ffff" || prefix === "64:ff9b:0:0:0:0") return found(g, h, true); // mapped, NAT64
  if (a === 0x2002) return found(b, c, true); // 6to4
  if (a === 0x2001 && b === 0) return found(g ^ 0xffff, h ^ 0xffff, false); // Teredo
  const isCompatible = (prefix === "0:0:0:0:0:0" && g !== 0) || prefix === "0:0:0:0:ffff:0";
  const isIsatap = (e & 0xfdff) === 0 && f === 0x5efe;
  return isCompatible || isIsatap || prefix.startsWith("64:ff9b:1:") ? found(g, h, false) : undefined;
}

/** The IPv4 addresses that one in 64:ff9b:1::/48 may hold: a site picks its own prefix length (RFC 6052). */
function localNat64(address: ipaddr.IPv6): ipaddr.IPv4[] {
  if (!address.toNormalizedString().startsWith("64:ff9b:1:")) return [];
  const bytes = address.toByteArray().toSpliced(8, 1);
  return [6, 7, 8].map((at) => new ipaddr.IPv4(bytes.slice(at, at + 4)));
}

function isIn(address: Address, ranges: readonly IpRange[]): boolean {
  return ranges.some(([base, bits]) => base.kind() === address.kind() && address.match(base, bits));
}

/** Whether an address, or the IPv4 address that it maps, lies in one of the ranges. */
export function isInRanges(text: string, ranges: readonly IpRange[]): boolean {
  const address = parsed(text);
  return (
    address !== undefined &&
    isIn(address instanceof ipaddr.IPv6 && address.isIPv4MappedAddress() ? address.toIPv4Address() : address, ranges)
  );
}

/** A CIDR block or a single address. */
export function parseRange(text: string): IpRange | undefined {
  const [host = "", bits] = text.trim().split("/");
  const cidr = `${host}/${bits ?? (host.includes(":") ? 128 : 32)}`;
  return isAddress(host) && ipaddr.isValidCIDR(cidr) ? ipaddr.parseCIDR(cidr) : undefined;
}

/** Where real internal hosts live, and the IPv6 blocks that can stand for them. */
const PROTECTED_RANGES =
  "0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 172.16.0.0/12 192.168.0.0/16 ::/64 64:ff9b::/32 2001::/32 2002::/16 fc00::/7 fe80::/9";

/** Whether declaring a range would open more than a proxy's own block. */
export function overlapsProtected(range: IpRange): boolean {
  const others = [...PROTECTED_RANGES.split(" ").map((cidr) => ipaddr.parseCIDR(cidr)), ...metadataRanges()];
  return others.some((other) => isIn(range[0], [other]) || isIn(other[0], [range]));
}
