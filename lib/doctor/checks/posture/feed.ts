import { counted } from "../../../platform/prose.ts";
import { daysSince } from "../../../platform/time.ts";
import { type Check, defineCheck } from "../../../supplychain/advisories/advisory.ts";
import { feedPath, MAX_FEED_DAYS } from "../../../supplychain/feed/feed.ts";
import type { AdvisorySources } from "../../../supplychain/sources.ts";
import { issueAt, type PostureIssue } from "./_source.ts";
import type { ExaminedHost } from "./profile.ts";

export const STALE_FEED: Check = defineCheck({
  id: "posture.stale-feed",
  severity: "moderate",
  title: "The OSV feed is out of date",
  summary: "Malware that was reported after its data was gathered passes unseen.",
  remediation: [
    "Run hermes advisories update, ideally from a daily job. If the data stays old, so is its mirror or snapshot.",
  ],
});

/** Warns of a feed whose data is old, however lately it was imported. A built-in snapshot ages through no fault of the host. */
export function examineFeed({ home, now }: ExaminedHost, sources: AdvisorySources): PostureIssue[] {
  const feed = sources.ages.find(({ name }) => name === "osv-feed");
  if (!feed?.fetched) return [];
  // An ecosystem that the updates leave out shows only in `fetched`.
  const days = Math.max(daysSince(feed.updated, now), daysSince(feed.fetched, now));
  if (days <= MAX_FEED_DAYS) return [];
  return [issueAt(STALE_FEED, { name: "feed", path: feedPath(home) }, `has data that is ${counted(days, "day")} old`)];
}
