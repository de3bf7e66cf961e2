// packageurl-js folds npm names to lower case, which would turn JSONStream into another package.

import { quietly, UsageError } from "../platform/errors.ts";
import { percentDecoded } from "../platform/percent.ts";
import { DEFINITIONS } from "./ecosystems/table.ts";
import { ECOSYSTEMS, type Ecosystem, type Package } from "./package.ts";

const ECOSYSTEM_OF_TYPE: ReadonlyMap<string, Ecosystem> = new Map(
  ECOSYSTEMS.flatMap((ecosystem) => DEFINITIONS[ecosystem].purl.types.map((type) => [type, ecosystem])),
);

const PURL = /^pkg:\/*([\w.+-]+)\/+(@?[^@?#\s]+?)\/*(?:@([^@?#\s]*))?(?:[?#]\S*)?$/i;

/** Whether text is a package URL of an ecosystem that hermes knows. */
export function isKnownPurl(text: string): boolean {
  return ECOSYSTEM_OF_TYPE.has(/^pkg:\/*([\w.+-]+)\//i.exec(text)?.[1]?.toLowerCase() ?? "");
}

/** The package that a package URL names. Throws a UsageError if it names none that hermes has advisories for. */
export function packageFromPurl(text: string): Package {
  const [, type = "", path, tag = ""] = PURL.exec(text.trim().slice(0, 2000)) ?? [];
  if (path === undefined) throw new UsageError("a package is named by its purl, such as pkg:npm/chalk@5.6.1");
  const ecosystem = ECOSYSTEM_OF_TYPE.get(type.toLowerCase());
  if (!ecosystem)
    throw new UsageError(
      `hermes has no advisories for pkg:${type}; it knows ${[...ECOSYSTEM_OF_TYPE.keys()].join(", ")}`,
    );
  const { purl, nameRule } = DEFINITIONS[ecosystem];
  const [name, version] = [purl.nameOf(decoded(path)), decoded(tag)];
  if (nameRule && !nameRule.pattern.test(name))
    throw new UsageError(`"${name}" is no ${ecosystem} package; expected ${purl.pathOf(nameRule.form)}`);
  if (/^[\^~<>[($]|[\s,*|]|\.x$|\+$|^(?:latest(?:\.[a-z]+)?|LATEST|RELEASE)$/.test(version))
    throw new UsageError(`"${version}" is not one exact version; give one, or none`);
  return { ecosystem, name, version: version || null, origin: "registry" };
}

function decoded(text: string): string {
  return quietly(() => decodeURIComponent(text)) ?? percentDecoded(text);
}

/** A package's URL, with its name spelled as its type prescribes. */
export function purlOf({ ecosystem, name, version }: Package): string {
  const { types, pathOf } = DEFINITIONS[ecosystem].purl;
  const encoded = (text: string): string => encodeURIComponent(text.toWellFormed());
  return `pkg:${types[0]}/${pathOf(name).split("/").map(encoded).join("/")}${version === null ? "" : `@${encoded(version)}`}`;
}
