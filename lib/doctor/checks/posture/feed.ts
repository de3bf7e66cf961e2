import { counted } from "../../../platform/prose.ts";
import { DAY_MS } from "../../../platform/time.ts";
import { type Check, defineCheck } from "../../../supplychain/advisories/advisory.ts";
import { feedPath, MAX_FEED_DAYS } from "../../../supplychain/osv/feed.ts";
import type { AdvisorySources } from "../../../supplychain/sources.ts";
import { issueAt, type PostureIssue } from "./_source.ts";
import type { ExaminedHost } from "./profile.ts";

export const STALE_FEED: Check = defineCheck({
  id: "posture.stale-feed",
  severity: "moderate",
  title: "The OSV feed is out of date",
  summary: "Malware that was reported since its last update passes unseen.",
  remediation: ["Run hermes advisories update, ideally from a daily job."],
});

export function examineFeed({ home, now }: ExaminedHost, sources: AdvisorySources): PostureIssue[] {
  const fetched = sources.ages.find(({ name }) => name === "osv-feed")?.fetched;
  const days = fetched ? Math.floor((now.getTime() - Date.parse(fetched)) / DAY_MS) : 0;
  if (days <= MAX_FEED_DAYS) return [];
  return [issueAt(STALE_FEED, { name: "feed", path: feedPath(home) }, `was last updated ${counted(days, "day")} ago`)];
}
