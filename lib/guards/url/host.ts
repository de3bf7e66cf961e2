/** A URL's host as the rules compare it: lower-case ASCII, with no brackets and no final dot. */
export function hostOf(url: URL): string {
  return url.hostname.replace(/^\[|\]$/g, "").replace(/(?<!\.)\.+$/, "");
}

/** What to dial, in order: IPv4 first, since broken IPv6 often hangs instead of failing. With no address, the name. */
export function dialOrder(addresses: readonly string[], host: string): string[] {
  if (addresses.length === 0) return [host];
  return addresses.toSorted((a, b) => Number(a.includes(":")) - Number(b.includes(":")));
}

export const LOOPBACK_ADDRESSES: readonly string[] = ["127.0.0.1", "::1"];

/** Whether a name means this machine, whatever a resolver says. */
export function isLocalName(host: string): boolean {
  return `.${host}`.endsWith(".localhost");
}
