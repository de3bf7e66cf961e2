// Makes a download's URL safe to show. A mirror's token can have any form, so every part that may hold one is dropped.
import { quietly } from "../../platform/errors.ts";
import { redact } from "../../redact/redact.ts";

/** A URL without its user, password, query and fragment: the only form that is shown or recorded. */
export function publicForm(url: string): string {
  const parsed = URL.parse(url);
  return parsed ? redact(`${parsed.origin}${parsed.pathname}`) : "a URL that is not valid";
}

/** The names in a URL's path, as a checksums file would write them. */
export function pathOf(url: string): string[] {
  return (URL.parse(url)?.pathname ?? "").split("/").map((part) => quietly(() => decodeURIComponent(part)) ?? part);
}

export function fileNameOf(url: string): string {
  return pathOf(url).at(-1) || publicForm(url);
}
