// Bills of materials in JSON. A package counts by its purl, which alone says what registry it is from.

import * as v from "valibot";
import { check, isTable, parseJson, valueAt } from "../../../platform/data.ts";
import { FormatError, quietly } from "../../../platform/errors.ts";
import { counted } from "../../../platform/prose.ts";
import { isKnownPurl, packageFromPurl } from "../../purl.ts";
import { matchLines } from "../lines.ts";
import { NOTHING, refuseErrorPage, refuseNewerFormat } from "../soundness.ts";
import type { Entry, Format, Listing } from "../types.ts";

/** A package's URL, and the version that is stated beside it. */
type Stated = readonly [purl: string | null | undefined, version: string | null | undefined];

const Text = v.nullish(v.string());
const List = v.nullish(v.array(v.unknown()), []);
const Component = v.object({ purl: Text, version: Text, components: List });
const CycloneDx = v.object({
  specVersion: v.optional(v.union([v.string(), v.number()])),
  metadata: v.nullish(v.object({ component: v.optional(v.unknown()) }), {}),
  components: List,
});
const Spdx2 = v.object({
  packages: v.nullish(
    v.array(
      v.object({ versionInfo: Text, externalRefs: v.nullish(v.array(v.object({ referenceLocator: Text })), []) }),
    ),
    [],
  ),
});
const Spdx3 = v.object({
  "@graph": v.array(
    v.object({
      software_packageUrl: Text,
      software_packageVersion: Text,
      externalIdentifier: v.nullish(v.array(v.object({ identifier: Text })), []),
    }),
  ),
});

function inCycloneDx(data: unknown): Stated[] {
  const { specVersion, metadata, components } = check(CycloneDx, data);
  refuseNewerFormat(specVersion, 1);
  const queue = [...(metadata.component ? [metadata.component] : []), ...components];
  const stated: Stated[] = [];
  for (const each of queue) {
    const { purl, version, components: nested } = check(Component, each, "components");
    stated.push([purl, version]);
    for (const component of nested) queue.push(component);
  }
  return stated;
}

/** Undefined if the data is no bill of materials. */
function statedIn(data: unknown): Stated[] | undefined {
  if (!isTable(data)) return undefined;
  if ("bomFormat" in data || ("specVersion" in data && "components" in data)) return inCycloneDx(data);
  if ("spdxVersion" in data)
    return check(Spdx2, data).packages.flatMap(({ versionInfo, externalRefs }) =>
      externalRefs.map(({ referenceLocator }): Stated => [referenceLocator, versionInfo]),
    );
  if (!JSON.stringify(data["@context"] ?? "").includes("spdx.org/rdf/3")) return undefined;
  return check(Spdx3, data)["@graph"].flatMap(({ software_packageUrl, software_packageVersion, externalIdentifier }) =>
    [software_packageUrl, ...externalIdentifier.map(({ identifier }) => identifier)].map(
      (purl): Stated => [purl, software_packageVersion],
    ),
  );
}

/** Undefined if the text is JSON of another kind. */
function readSbom(text: string): Listing | undefined {
  refuseErrorPage(text);
  const data = parseJson(text);
  // GitHub's API and attestations wrap the document.
  const stated = statedIn(data) ?? statedIn(valueAt(data, "sbom")) ?? statedIn(valueAt(data, "predicate"));
  if (!stated) return undefined;
  const entries = new Map<string, Entry>();
  let malformed = 0;
  for (const [purl, version] of stated) {
    if (!purl || !isKnownPurl(purl)) continue;
    const bare = purl.replace(/[?#].*/s, "").replace(/(?<!\/)@[^/]*$/, "");
    const readAs = (each: string): Entry | undefined => quietly(() => ({ ...packageFromPurl(each), key: purl }));
    // Some tools leave the version out of the purl, or write a range there.
    const beside = /^v?\d/.test(version ?? "") ? readAs(`${bare}@${encodeURIComponent(version ?? "")}`) : undefined;
    const own = readAs(purl);
    const entry = own?.version ? own : (beside ?? readAs(bare));
    if (entry) entries.set(`${purl} ${entry.version}`, entry);
    else malformed++;
  }
  const hasNoPurls = stated.length > 1 && stated.every(([purl]) => !purl);
  return {
    entries: [...entries.values()],
    unread: [
      ...(malformed > 0 ? [`${counted(malformed, "purl")} with no valid name`] : []),
      ...(hasNoPurls ? ["its components, of which none has a purl"] : []),
    ],
    lines: () =>
      matchLines(
        text.replaceAll("\\/", "/").replaceAll("\\u0026", "&"),
        /"(?:purl|referenceLocator|software_packageUrl|identifier)"\s*:\s*"(pkg:[^"]*)"/g,
      ),
  };
}

export const sbom: Format = {
  name: "sbom",
  role: "list",
  fileName: /(?:\.(?:cdx|cyclonedx|spdx)|(?:^|[._-])sbom)\.json$/i,
  endings: [".json"],
  // `hermes inventory > sbom.json` finds its own output still empty.
  mark: /\S/,
  read: (text) => readSbom(text) ?? { ...NOTHING, unread: ["its packages: it is neither CycloneDX nor SPDX"] },
};

/** Under these names, much else is kept too. */
export const possibleSbom: Format = {
  ...sbom,
  fileName: /(?:^|[._-])(?:s?bom|cdx|cyclonedx|spdx)(?:[._-].*)?\.json$/i,
  mark: /"(?:bomFormat|spdxVersion)"\s*:\s*"|"@context"\s*:[\s[]*"https:\/\/spdx\.org\/rdf\/3/,
  read: (text) => readSbom(text) ?? NOTHING,
};

/** The format of any other JSON file that the user names. */
export const NAMED_SBOM: Format = {
  name: "sbom",
  role: "list",
  endings: [],
  read(text) {
    const listing = readSbom(text);
    if (!listing) throw new FormatError("not a dependency file that hermes reads");
    return listing;
  },
};
