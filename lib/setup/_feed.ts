import { counted } from "../platform/prose.ts";
import { DAY_MS } from "../platform/time.ts";
import { feedPath, MAX_FEED_DAYS } from "../supplychain/osv/feed.ts";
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
      notes: ["hermes is offline, so it knows only the famous incidents. Run setup again with a network."],
    };
  },
  turnOff: async () => [],
  async check(site) {
    const sources = await site.sources();
    const mend = "advisories update";
    const [problem] = sources.problems;
    if (problem) return { state: "broken", detail: `${problem.path}: ${problem.message}`, mend };
    const { fetched, records = 0 } = sources.ages.find(({ name }) => name === "osv-feed") ?? {};
    if (!fetched) return { state: "off", detail: "only the famous incidents are known", mend };
    const days = Math.max(0, Math.floor((site.now.getTime() - Date.parse(fetched)) / DAY_MS));
    const detail = `${counted(records, "record")}, fetched ${days === 0 ? "today" : `${counted(days, "day")} ago`}`;
    return days > MAX_FEED_DAYS ? { state: "broken", detail, mend } : { state: "on", detail };
  },
};
