import { holdsPrivateKey } from "../guards/path/private-key.ts";
import { Failure } from "../platform/errors.ts";
import { statOf } from "../platform/paths.ts";
import { listing } from "./_files.ts";
import type { LayoutBuilder } from "./layout-builder.ts";

const MAX_ENTRIES = 1_000_000;

/** Folders that are not searched, since their content was downloaded or generated. */
const NOT_ENTERED: ReadonlySet<string> = new Set([".git", "node_modules", "site-packages", "__pycache__"]);
/** Files that are opened to see whether they are a private key. */
const MAY_BE_KEY = /^\.?[^.]*$|\.(?:pem|key|p8|ppk|json|txt|bak|old)$|key|secret/i;
/** Credential names that the path guard knows only in a home, or not at all. An agent may need them; installs don't. */
const CREDENTIALS =
  /^(?:[._]netrc|\.(?:pypirc|git-credentials|pgpass|dev\.vars|aws|ssh|gnupg)|(?!(?:example|sample|template|defaults?|go)\.)[^.]+\.env)$/;

/** Walks the trees, following no link, and hides sockets and what the path guard keeps from readers. */
export function hideSecrets(
  builder: LayoutBuilder,
  roots: readonly string[],
  visit: (path: string, name: string) => void,
): void {
  const pending = new Set(roots);
  let seen = 0;
  for (const folder of pending) {
    if (!builder.layout.shows(folder)) continue;
    const entries = listing(folder);
    if (!entries) {
      // Its owner could open it from inside.
      if (statOf(folder)?.isDirectory()) builder.layout.hide(folder, true);
      continue;
    }
    seen += entries.length;
    if (seen > MAX_ENTRIES)
      throw new Failure(
        `more than ${MAX_ENTRIES} files would have to be searched for secrets; start in a smaller folder`,
      );
    for (const entry of entries) {
      const { name } = entry;
      const path = `${folder === "/" ? "" : folder}/${name}`;
      // No mount can be asked for by a name that is not UTF-8.
      if (name.includes("\uFFFD") && entry.isFile() && builder.paths.hasUnreadableName(path))
        throw new Failure(`${path} cannot be hidden, since its name is not UTF-8; rename it`);
      if (builder.granted.has(path)) continue;
      const isSuspect =
        builder.paths.hasUnreadableName(path) || (entry.isFile() && MAY_BE_KEY.test(name) && holdsPrivateKey(path));
      if (entry.isSocket() || entry.isFIFO()) builder.layout.hide(path, false);
      else if ((CREDENTIALS.test(name) || (isSuspect && builder.isSecret(path))) && builder.hide(path)) continue;
      visit(path, name);
      if (entry.isDirectory() && !NOT_ENTERED.has(name)) pending.add(path);
    }
  }
}
