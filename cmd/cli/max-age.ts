import { spanMs } from "../../lib/config/values.ts";
import type { AgeLimit } from "../../lib/doctor/checks/coverage.ts";
import { UsageError } from "../../lib/platform/errors.ts";
import type { Context } from "./context.ts";

const KEY = "security.max_advisory_age";

/** How old the advisories may be. `--max-age` overrides the setting, but cannot loosen an administrator's. */
export async function ageLimitFor(flag: string | undefined, { config, messages }: Context): Promise<AgeLimit> {
  const { settings, origins } = await config();
  const set = { span: settings[KEY], setBy: KEY };
  if (flag === undefined) return set;
  if (Number.isNaN(spanMs(flag)))
    throw new UsageError("--max-age takes a number and a unit, such as 30m, 48h or 7d, or 0");
  const isLooser = (spanMs(flag) || Infinity) > (spanMs(set.span) || Infinity);
  if (!isLooser || origins[KEY] !== "managed") return { span: flag, setBy: "--max-age" };
  messages.warn(`--max-age is ignored: your administrator has set ${KEY}`);
  return set;
}
