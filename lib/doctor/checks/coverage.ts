// How much was known about each ecosystem in a scan, and whether that is recent enough.

import type { Home } from "../../config/home.ts";
import { spanMs } from "../../config/values.ts";
import { timeSince } from "../../platform/prose.ts";
import { feedPath } from "../../supplychain/feed/feed.ts";
import type { Problem } from "../../supplychain/inventory/types.ts";
import { ECOSYSTEMS, type Package } from "../../supplychain/package.ts";
import type { AdvisorySources, Answers } from "../../supplychain/sources.ts";
import type { Coverage } from "../types.ts";

/** How old the advisories may be. */
export interface AgeLimit {
  /** `0` is no limit. */
  readonly span: string | number;
  /** The flag or the setting that it comes from. */
  readonly setBy: string;
}

/**
 * The fullest source for each ecosystem that has a registry package. The team's advisories do not count: one written
 * today says nothing of what else was reported.
 */
export function coverageOf(
  packages: Iterable<Package>,
  sources: AdvisorySources,
  answers: Answers,
  now: Date,
): Coverage[] {
  const found = new Set<string>();
  for (const { origin, ecosystem } of packages) if (origin === "registry") found.add(ecosystem);
  const isLive = answers.sources.some(({ name }) => name === "osv");
  return ECOSYSTEMS.filter((each) => found.has(each)).map((ecosystem): Coverage => {
    if (isLive) return { ecosystem, source: "osv", knownUpTo: now };
    const time = sources.knownUpTo(ecosystem);
    return time === undefined
      ? { ecosystem, source: "catalog", knownUpTo: new Date(sources.catalog.updated) }
      : { ecosystem, source: "osv-feed", knownUpTo: new Date(time) };
  });
}

/** One problem that names every ecosystem whose advisories are too old; or none. */
export function staleProblems(coverage: readonly Coverage[], limit: AgeLimit, home: Home, now: Date): Problem[] {
  const maxMs = spanMs(limit.span);
  const stale = coverage.filter(({ knownUpTo }) => maxMs > 0 && now.getTime() - knownUpTo.getTime() > maxMs);
  if (stale.length === 0) return [];
  const ageOf = ({ source, knownUpTo }: Coverage): string =>
    `${timeSince(knownUpTo, now)} old${source === "catalog" ? " (the catalog alone)" : ""}`;
  const ages = [...Map.groupBy(stale, ageOf)].map(
    ([age, same]) => `for ${same.map(({ ecosystem }) => ecosystem).join(", ")} are ${age}`,
  );
  const message = `the advisories ${ages.join(" and those ")}, but ${limit.setBy} allows ${limit.span}. Run hermes advisories update`;
  return [{ path: feedPath(home), message }];
}
