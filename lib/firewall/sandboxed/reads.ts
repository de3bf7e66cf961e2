// Which requests read a package. Only those are worth a login: any other may ask for the account, or for its tokens.

import type { Ecosystem } from "../../supplychain/package.ts";
import { pathParts } from "../protocols/protocol.ts";
import { releaseFileAt } from "../protocols/table.ts";

/** How one kind of registry is laid out. */
interface Layout {
  /** Its own path, on a server that offers other things too. */
  readonly path: RegExp;
  /** What it describes a package at, below that. */
  readonly index: RegExp;
  /** The last part of its path, if its files lie beside that and not below. */
  readonly indexFolder?: RegExp;
  /** Every description holds one of these, where a path alone does not tell one from an endpoint. */
  readonly marks?: readonly string[];
}

const LAYOUTS: Partial<Record<Ecosystem, Layout>> = {
  npm: {
    path: /npm/,
    index: /^(?:@[\w.~-]+\/[\w.~-]+|[a-z\d][\w.~-]*)(?:\/[a-z\d][\w.+-]*)?$/i,
    marks: ['"versions"', '"dist"', '"unpublished"'],
  },
  PyPI: { path: /\/\+?simple\/$/, index: /^[a-z\d][\w.-]*\/?$/i, indexFolder: /(?<=\/)\+?simple\/$/ },
  "crates.io": {
    path: /\/index\/$/i,
    index: /^(?:config\.json|(?:[12]|3\/\w|[\w-]{2}\/[\w-]{2})\/[\w-]+)$/,
    indexFolder: /(?<=\/)index\/$/,
  },
};

/** A part of a path that some server would read as a step up, or decode once more. */
const AMBIGUOUS = /^\.+$|[\\;%?#\p{Cc}]/u;
/** npm's own endpoints, such as `/-/whoami`. A GitLab group has its registry at `/-/packages/`. */
const ENDPOINT = /\/-\/(?!packages\/)/;

export interface PackageRead {
  readonly kind: "index" | "file";
  /** What the answer has to hold one of. */
  readonly marks?: readonly string[] | undefined;
}

interface Registry {
  readonly url: URL;
  readonly ecosystem: Ecosystem;
}

export function looksLikeRegistry({ url, ecosystem }: Registry): boolean {
  return LAYOUTS[ecosystem]?.path.test(url.pathname) === true;
}

/** What a URL reads of a registry, if it is one of its packages. */
export function packageReadAt(url: URL, { url: registry, ecosystem }: Registry): PackageRead | undefined {
  const layout = LAYOUTS[ecosystem];
  const parts = pathParts(url);
  if (!layout || url.origin !== registry.origin || parts.some((part) => AMBIGUOUS.test(part))) return undefined;
  const { pathname } = registry;
  if (releaseFileAt(url)?.offer.ecosystem === ecosystem)
    return url.pathname.startsWith(pathname.replace(layout.indexFolder ?? "", "")) ? { kind: "file" } : undefined;
  const isIndex =
    url.pathname.startsWith(pathname) &&
    !ENDPOINT.test(`/${parts.join("/")}`) &&
    layout.index.test(parts.slice(pathParts(registry).length - 1).join("/"));
  return isIndex ? { kind: "index", marks: layout.marks } : undefined;
}
