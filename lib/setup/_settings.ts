// The protections that are one span in config.yaml.

import { rmSync } from "node:fs";
import { userConfigPath } from "../config/load.ts";
import { spanMs } from "../config/values.ts";
import { rewriteConfig, updateConfig } from "../config/write.ts";
import { contentOf, forgetOriginal, originalOf, rememberOriginal } from "../hooks/undo.ts";
import { landingPath } from "../platform/paths.ts";
import { timeSince } from "../platform/prose.ts";
import { lastRefresh } from "../supplychain/feed/refresh.ts";
import type { Health, Protection, SetupSite } from "./protection.ts";
import { shortPath } from "./protection.ts";

type SpanKey = "security.firewall.min_release_age" | "security.auto_update";

function spanProtection(
  name: string,
  title: string,
  key: SpanKey,
  value: string,
  detailOf: (span: string, site: SetupSite) => Pick<Health, "detail"> & Partial<Health>,
): Protection {
  // Hermes Agent's hook goes into the same file, and has its own note of what that was.
  const noteFor = (path: string): string => `${path}#${key}`;
  const setByUser = async ({ config }: SetupSite): Promise<string | undefined> => {
    const { settings, origins } = await config();
    return origins[key] === undefined ? undefined : String(settings[key]);
  };
  return {
    name,
    title,
    isPresent: () => true,
    isPerProfile: true,
    async describe(site) {
      const own = await setByUser(site).catch(() => undefined);
      return own === undefined
        ? `${key}: ${value}, in ${shortPath(userConfigPath(site.home), site)}`
        : `${key} stays ${own}`;
    },
    async turnOn(site) {
      const { home, env } = site;
      const own = await setByUser(site);
      if (own !== undefined) return { result: own === value ? "already on" : "kept" };
      const path = userConfigPath(home);
      const before = contentOf(path);
      if (!(await updateConfig(home, env, { [key]: (written) => written ?? value }))) return { result: "already on" };
      rememberOriginal(home, noteFor(path), before, contentOf(path) ?? "");
      return { result: "on" };
    },
    async turnOff({ home, env }) {
      const path = userConfigPath(home);
      const now = contentOf(path);
      const original = originalOf(home, noteFor(path), now ?? "");
      if (original === null) rmSync(landingPath(path));
      else if (original !== undefined) await rewriteConfig(home, env, (text) => (text === now ? original : text));
      else if (now !== null)
        await updateConfig(home, env, { [key]: (written) => (written === value ? undefined : written) });
      forgetOriginal(home, noteFor(path));
      return [];
    },
    async check(site) {
      const own = await setByUser(site);
      const mend = (await site.config()).origins[key] === "managed" ? null : `config set ${key} ${value}`;
      if (own === undefined || spanMs(own) === 0)
        return { state: "off", detail: `${key} is 0`, mend, isDeclined: own !== undefined };
      return { state: "on", ...detailOf(own, site) };
    },
  };
}

export const MINIMUM_AGE: Protection = spanProtection(
  "min-age",
  "Minimum age",
  "security.firewall.min_release_age",
  "48h",
  (span) => ({
    detail: `versions younger than ${span} are hidden`,
  }),
);

export const REFRESH: Protection = spanProtection(
  "refresh",
  "Feed refresh",
  "security.auto_update",
  "24h",
  (span, { home, now }) => {
    const last = lastRefresh(home);
    if (last?.failure)
      return {
        state: "broken",
        detail: `failed ${timeSince(last.time, now)} ago: ${last.failure}`,
        mend: "advisories update",
      };
    if (!last) return { detail: `every ${span}; none has run yet` };
    return {
      detail: `every ${span}; ${last.isRunning ? "one is running" : `last succeeded ${timeSince(last.time, now)} ago`}`,
    };
  },
);
