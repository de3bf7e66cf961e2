import { join } from "node:path";
import * as v from "valibot";
import type { UnreadableList } from "../config/written.ts";
import { jsonAs } from "../platform/data.ts";
import { FormatError, UsageError } from "../platform/errors.ts";
import { MIB, readTextIfPresent } from "../platform/read.ts";

/** Someone who writes to the gateway. */
export interface Sender {
  readonly platform: string;
  readonly id: string;
}

/** A platform's name as it was typed, in lower case. It becomes part of a file's name, so it can hold no path. */
export function platformNamed(typed: string): string {
  const name = typed.trim().toLowerCase();
  if (/^[a-z\d][\w-]{0,63}$/.test(name)) return name;
  throw new UsageError(`"${typed}" is not a platform's name, such as telegram`);
}

/** Reads `PLATFORM:ID`. The id may hold colons of its own, as Matrix's do. */
export function parseSender(text: string): Sender {
  const [, platform, id] = /^([^:]+):(.+)$/s.exec(text.trim()) ?? [];
  if (!platform || !id) throw new UsageError(`"${text}" is not PLATFORM:ID, such as telegram:123456789`);
  return { platform: platformNamed(platform), id: id.trim() };
}

function isWhatsApp(platform: string): boolean {
  return platform === "whatsapp" || platform === "whatsapp_cloud";
}

/** An id as the store keeps it. One of WhatsApp's loses its plus sign, its device and its server. */
export function storedId({ platform, id }: Sender): string {
  return isWhatsApp(platform)
    ? id
        .trim()
        .replace("+", "")
        .replace(/[:@].*/s, "")
    : id.trim();
}

/** Returns a test of whether an id is the sender's. On WhatsApp, a phone number and its LID are one person. */
export function sameUserAs(sender: Sender, profileFolder: string, problems: UnreadableList): (id: string) => boolean {
  const { platform } = sender;
  const own = new Set([storedId(sender)].filter(Boolean));
  // A set's loop also visits what is added during it, so this follows the mappings to their end.
  for (const id of isWhatsApp(platform) ? own : []) {
    for (const path of mappingPaths(id, profileFolder)) {
      const alias = storedId({ platform, id: problems.attempt(path, () => readMapping(path)) ?? "" });
      if (alias) own.add(alias);
    }
  }
  return (id) => own.has(storedId({ platform, id }));
}

function mappingPaths(id: string, profileFolder: string): string[] {
  if (!/^[a-z\d.+-]{1,100}$/i.test(id)) return [];
  return ["whatsapp/session", "platforms/whatsapp/session"].flatMap((folder) =>
    ["", "_reverse"].map((suffix) => join(profileFolder, folder, `lid-mapping-${id}${suffix}.json`)),
  );
}

function readMapping(path: string): string {
  const alias = jsonAs(v.union([v.string(), v.number()]), readTextIfPresent(path, MIB) ?? '""');
  if (alias === undefined) throw new FormatError("not a JSON string");
  return String(alias);
}
