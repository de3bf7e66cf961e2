/** A URL's host as the rules compare it: lower-case ASCII, with no brackets and no final dot. */
export function hostOf(url: URL): string {
  return url.hostname.replace(/^\[|\]$/g, "").replace(/(?<!\.)\.+$/, "");
}
