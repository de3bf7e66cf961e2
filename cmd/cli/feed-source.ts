import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { expandTilde } from "../../lib/config/home.ts";
import { Failure, quietly, UsageError } from "../../lib/platform/errors.ts";
import type { Context } from "./context.ts";
/** Where `security.osv.export_url` says that the feed comes from. */
export async function configuredSource(context: Context): Promise<string> {
  return feedSourceAt((await context.config()).settings["security.osv.export_url"], context.home.profile, context);
}

/** A URL as it is, or else an absolute path. */
export function feedSourceAt(source: string, base: string, { home, offline }: Context): string {
  if (/^https?:\/\//i.test(source)) {
    if (offline)
      throw new Failure("hermes is offline, so it cannot download the feed; --from reads a file or a folder");
    return source;
  }
  const path = source.startsWith("file:///") ? pathInUrl(source) : resolve(base, expandTilde(source, home.user));
  if (source === "" || !existsSync(path)) throw new UsageError(`${source}: no such file or folder`);
  return path;
}

function pathInUrl(url: string): string {
  const path = quietly(() => fileURLToPath(url));
  if (path === undefined) throw new UsageError(`${url}: not the URL of a file`);
  return path;
}
