import { statSync } from "node:fs";
import { join, win32 } from "node:path";
import { causeOf, isMissing } from "../../platform/errors.ts";
import { isWithin, landingPath } from "../../platform/paths.ts";
import type { PathGuard } from "../path/guard.ts";

/** An entry of `terminal.credential_files`. A refusal's reason completes "<entry> …". */
export type CredentialFile =
  | { readonly state: "mountable"; readonly path: string }
  | { readonly state: "missing" }
  | { readonly state: "refused"; readonly reason: string };

/** Decides whether a file may enter a sandbox: a regular one, really in the profile's home, that agents may read. */
export function vetCredentialFile(entry: string, profileHome: string, paths: PathGuard): CredentialFile {
  // Windows' idea of an absolute path includes the POSIX one.
  if (win32.isAbsolute(entry) || entry.startsWith("~")) return refused("is not relative to the Hermes home");
  if (entry.split(/[\\/]/).includes("..")) return refused("climbs out of its folder with ..");
  try {
    const path = landingPath(join(profileHome, entry));
    if (!isWithin(path, landingPath(profileHome))) return refused("is a link out of the Hermes home");
    // A tool's own `NAME.env` is what this setting is for, though an agent may not open one unasked.
    const isToolsOwn = /\/[^/.][^/]*\.env$/.test(path);
    const protections = paths.protections("read", join(profileHome, entry), profileHome);
    if (protections.some(({ rule }) => !(isToolsOwn && rule === "path.env-file")))
      return refused("is a file that agents may not read");
    return statSync(path).isFile() ? { state: "mountable", path } : refused("is not a regular file");
  } catch (error) {
    return isMissing(error) ? { state: "missing" } : refused(`cannot be inspected (${causeOf(error)})`);
  }
}

function refused(reason: string): CredentialFile {
  return { state: "refused", reason };
}
