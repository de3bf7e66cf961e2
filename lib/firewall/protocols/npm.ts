// npm's registry: a packument for each package, a document for each version, and tarballs.
import * as v from "valibot";
import type { Table } from "../../platform/data.ts";
import { check, isTable, LenientText, parseJson, scalarText, TableSchema, valueAt } from "../../platform/data.ts";
import { FormatError, quietly } from "../../platform/errors.ts";
import { percentDecoded } from "../../platform/percent.ts";
import { declaredBy } from "../../supplychain/ecosystems/npm/fields.ts";
import { npmPackage, registryTarball } from "../../supplychain/ecosystems/npm/spec.ts";
import { exactVersion } from "../../supplychain/ecosystems/semver.ts";
import type { FilterContext, Offer, RegistryProtocol } from "./protocol.ts";
import { timeFrom } from "./protocol.ts";

const ABBREVIATED = "application/vnd.npm.install-v1+json";
const FULL = "application/json";

const Packument = v.object({
  name: LenientText,
  // A package that was unpublished has none.
  versions: v.nullish(TableSchema, {}),
  "dist-tags": v.fallback(TableSchema, {}),
  time: v.fallback(v.optional(TableSchema), undefined),
  modified: LenientText,
});
const VersionDocument = v.object({ name: v.string(), version: v.string(), dist: TableSchema });

export const NPM_PROTOCOL: RegistryProtocol = {
  ecosystem: "npm",
  fileHosts: {},
  listsDependencies: true,
  fileAt(url) {
    const found = registryTarball(url.origin + percentDecoded(url.pathname));
    return found?.version ? { ...found, version: found.version } : undefined;
  },
  indexAt({ path, below, accept }) {
    const parts = (below ?? path).filter(Boolean);
    if (parts.length === 0 || parts.includes("-") || !(below || accept.includes("json"))) return undefined;
    const nameLength = parts[0]?.startsWith("@") ? 2 : 1;
    const isExact = below !== undefined && parts.length <= nameLength + 1;
    const name = (isExact ? parts.slice(0, nameLength) : parts.slice(parts.at(-2)?.startsWith("@") ? -2 : -1)).join(
      "/",
    );
    return { name, isCertain: accept.includes(ABBREVIATED) || (isExact && accept.includes("json")) };
  },
  indexFor({ name }, url) {
    const path = percentDecoded(url.pathname);
    const registry = url.origin + path.slice(0, path.indexOf(`/${name}/`) + 1).replace(/\/download\/$/, "/");
    return { urls: [new URL(name.replace("/", "%2f"), registry)], accept: ABBREVIATED };
  },
  async filter(text, context) {
    // A host that is a registry may serve any other API too.
    const document = context.isCertain ? parseJson(text) : quietly(() => parseJson(text));
    if (v.is(VersionDocument, document)) return filterVersion(text, document, context);
    const isPackument = isTable(document) && ("versions" in document || "time" in document);
    if (!isPackument && context.isCertain) throw new FormatError("it lists no versions");
    if (!isPackument || (!context.isCertain && !isTable(document.versions))) return text;
    const filtered = await withoutHidden(document, context.url, context);
    return filtered === document ? text : JSON.stringify(filtered);
  },
  satisfies({ version, tags }, range) {
    if (range === "" || range === "latest") return !version.includes("-") || tags?.includes("latest") === true;
    return /^[\d<>=^~*v\s]/.test(range) ? Bun.semver.satisfies(version, range) : tags?.includes(range) === true;
  },
};

/** A packument without its hidden versions, or the very same one if it has none. */
async function withoutHidden(document: Table, url: URL, context: FilterContext): Promise<Table> {
  const packument = check(Packument, document);
  const { versions, "dist-tags": tags } = packument;
  const publishedAt = await datesOf(packument, url, context);
  const tagged = Map.groupBy(Object.keys(tags), (tag) => tags[tag]);
  const offers = Object.entries(versions).map(
    ([version, manifest]): Offer => ({
      ...npmPackage(packument.name ?? context.name, version, "registry"),
      version,
      url: scalarText(valueAt(manifest, "dist", "tarball") ?? ""),
      published: publishedAt(version),
      tags: tagged.get(version),
    }),
  );
  const hidden = await context.hiddenAmong(offers);
  const visible = offers.filter((offer) => !hidden.has(offer));
  const kept = visible.map(({ version }) => version);
  const latest = kept.includes(scalarText(tags.latest)) ? tags.latest : successorOf(scalarText(tags.latest), kept);
  for (const offer of visible) {
    for (const [name, range] of declaredBy(versions[offer.version], ["dependencies", "peerDependencies"]))
      context.noteDependency(name, scalarText(range), offer.version === latest ? undefined : offer);
  }
  if (hidden.size === 0) return document;

  const gone = new Set<unknown>([...hidden].map(({ version }) => version));
  const without = (table: Table, isGone: (entry: [string, unknown]) => boolean): Table =>
    Object.fromEntries(Object.entries(table).filter((entry) => !isGone(entry)));
  return {
    ...document,
    versions: without(versions, ([version]) => gone.has(version)),
    "dist-tags": { ...without(tags, ([, version]) => gone.has(version)), latest },
    time: packument.time && without(packument.time, ([version]) => gone.has(version)),
  };
}

/**
 * When each version was published. The abbreviated form has no dates, and the full one in its place would change
 * lockfiles. So the full one is fetched for its dates alone, and only if the package has changed since the cutoff.
 */
async function datesOf(
  { time, modified }: v.InferOutput<typeof Packument>,
  url: URL,
  { cutoff, fetchText }: FilterContext,
): Promise<(version: string) => number | undefined> {
  const changed = timeFrom(modified);
  if (cutoff === undefined || (changed !== undefined && changed <= cutoff && !time)) return () => changed;
  const times = time ?? check(Packument, parseJson(await fetchText(url, FULL))).time;
  return (version) => timeFrom(valueAt(times, version));
}

/** What `latest` falls back to: the highest stable version below it. Without the tag, npm would take one from another channel. */
function successorOf(latest: string, versions: readonly string[]): string | undefined {
  const lower = versions.filter(
    (each) => exactVersion(each) && exactVersion(latest) && Bun.semver.order(each, latest) < 0,
  );
  const stable = lower.filter((version) => !/^[^+]*-/.test(version));
  return (stable.length > 0 || !latest.includes("-") ? stable : lower).sort(Bun.semver.order).at(-1);
}

/** `/NAME/VERSION` or `/NAME/TAG`, which must agree with the packument: pnpm asks here first. */
async function filterVersion(
  text: string,
  { name, version }: v.InferOutput<typeof VersionDocument>,
  context: FilterContext,
): Promise<string | undefined> {
  const offer = { ...npmPackage(name, version, "registry"), version };
  if (context.cutoff === undefined && (await context.hiddenAmong([offer])).size === 0) return text;
  const url = new URL(context.url.pathname.replace(/\/[^/]+\/?$/, ""), context.url);
  const packument = check(TableSchema, parseJson(await context.fetchText(url, FULL)));
  const filtered = await withoutHidden(packument, url, { ...context, name });
  if (valueAt(filtered, "versions", version)) return text;
  const isLatest = /\/latest\/?$/.test(context.url.pathname);
  const successor = isLatest && valueAt(filtered, "versions", scalarText(valueAt(filtered, "dist-tags", "latest")));
  return successor ? JSON.stringify(successor) : undefined;
}
