import { resolve } from "node:path";
import type { SettingKey } from "../../../lib/config/schema.ts";
import { spanMs } from "../../../lib/config/values.ts";
import { UsageError } from "../../../lib/platform/errors.ts";
import { repositoryRoot } from "../../../lib/platform/paths.ts";
import type { Call } from "../../cli/command.ts";
import type { Context } from "../../cli/context.ts";
import type { FirewallChoice } from "../../cli/firewall.ts";
import { firewallChoiceIn } from "../../cli/firewall.ts";
import { deliver, requireUnlinked } from "../../cli/report-file.ts";
import type { FIREWALL_FLAGS } from "./_flags.ts";

/** What the flags ask of the firewall. Throws for a mistake in them. They cannot loosen what an administrator has set. */
export async function firewallChoiceFor(
  flags: Call<typeof FIREWALL_FLAGS>["flags"],
  context: Context,
): Promise<FirewallChoice> {
  const { firewall: isOn, "no-firewall": isOff, "min-age": minAge, report: file } = flags;
  if (isOff && (isOn || minAge !== undefined))
    throw new UsageError(`--no-firewall does not go with ${isOn ? "--firewall" : "--min-age"}`);
  if (minAge !== undefined && Number.isNaN(spanMs(minAge)))
    throw new UsageError("--min-age takes a number and a unit, such as 30m, 48h or 7d, or 0");
  if (file === "-" || file === "") throw new UsageError("--report takes a file's name; stdout is the command's own");
  const { settings, origins } = await context.config();
  const set = firewallChoiceIn(settings);
  const isIgnored = (flag: string, key: SettingKey): boolean => {
    if (origins[key] === "managed") context.messages.warn(`${flag} is ignored: your administrator has set ${key}`);
    return origins[key] === "managed";
  };
  const staysOn = isOff && set.mode === "auto" && isIgnored("--no-firewall", "security.firewall.enabled");
  const isLower = minAge !== undefined && spanMs(minAge) < spanMs(set.minAge);
  return {
    mode: isOn ? "on" : isOff && !staysOn ? "off" : minAge === undefined ? set.mode : "auto",
    minAge:
      isLower && isIgnored("--min-age", "security.firewall.min_release_age") ? set.minAge : (minAge ?? set.minAge),
    report: file === undefined ? undefined : (json) => deliverReport(json, file, context.cwd),
  };
}

/** Looks for links each time, since the command may have left one in the file's place. */
function deliverReport(json: string, file: string, cwd: string): void {
  requireUnlinked(resolve(cwd, file), repositoryRoot(cwd) ?? cwd);
  deliver(json, file, cwd);
}
