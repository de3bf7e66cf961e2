import { counted } from "../platform/prose.ts";
import { daysSince } from "../platform/time.ts";
import { feedPath, MAX_FEED_DAYS } from "../supplychain/feed/feed.ts";
import type { Protection } from "./protection.ts";
import { shortPath } from "./protection.ts";

/** OSV's malware records, on this machine. Undoing leaves them: they are data, and change nothing of the user's. */
export const FEED: Protection = {
  name: "feed",
  title: "Malware feed",
  isPresent: () => true,
  describe: (site) =>
    `OSV's records, downloaded to ${shortPath(feedPath(site.home), site)} (about 260 MB the first time)`,
  async turnOn({ updateFeed }) {
    if (await updateFeed()) return { result: "on" };
    return {
      result: "skipped",
      notes: ["hermes is offline, so it knows only what is built in. Run setup again with a network."],
    };
  },
  turnOff: async () => [],
  async check(site) {
    const sources = await site.sources();
    const mend = "advisories update";
    const [problem] = sources.problems;
    if (problem) {
      // An update mends only the user's own feed. For any other file, the message says what to do.
      const detail = `${shortPath(problem.path, site)}: ${problem.message}`;
      return { state: "broken", detail, mend: problem.path === feedPath(site.home) ? mend : null };
    }
    const feed = sources.ages.find(({ name }) => name === "osv-feed");
    if (!feed) return { state: "off", detail: "only the famous incidents are known", mend };
    const records = counted(feed.records ?? 0, "record");
    const data = `data from ${daysAgo(daysSince(feed.updated, site.now))}`;
    if (!feed.fetched) return { state: "off", detail: `only the built-in snapshot: ${records}, ${data}`, mend };
    // The question here is whether updates work, so the data's own age is only shown.
    const days = daysSince(feed.fetched, site.now);
    const detail = `${records}, fetched ${daysAgo(days)}, ${data}`;
    return days > MAX_FEED_DAYS ? { state: "broken", detail, mend } : { state: "on", detail };
  },
};

function daysAgo(days: number): string {
  return days === 0 ? "today" : `${counted(days, "day")} ago`;
}
