import { loadConfig, userConfigPath } from "../../lib/config/load.ts";
import { collectAcks } from "../../lib/doctor/acks/apply.ts";
import { takeDueReminders } from "../../lib/doctor/checks/reminders.ts";
import { BUILT_IN_CATALOG } from "../../lib/supplychain/advisories/built-in.ts";
import type { Context } from "./context.ts";

/** Warns in one line, at most daily, if a Python environment in use holds a malicious package. */
export async function showBanner(context: Context): Promise<void> {
  // Broken settings are for the command to report; `config edit` must still start.
  const config = await loadConfig(context.home, context.env).catch(() => undefined);
  const acks = config ? collectAcks(config.settings, userConfigPath(context.home), []) : [];
  const [first, ...others] = takeDueReminders(context, acks, context.now, BUILT_IN_CATALOG);
  if (!first) return;
  const more = others.length > 0 ? ` and ${others.length} more` : "";
  const { name, version } = first.package;
  context.messages.warn(
    `known-malicious package installed: ${name} ${version} (${first.id})${more}. Run: ${context.program} doctor`,
  );
}
