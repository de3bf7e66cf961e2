import type { Home } from "../config/home.ts";
import type { AuditEntry } from "../gate/audit.ts";
import { readAuditLog } from "../gate/audit.ts";
import { causeOf } from "../platform/errors.ts";
import { DAY_MS } from "../platform/time.ts";
import type { Health, Protection, SetupSite } from "./protection.ts";
import { stepsTaken } from "./record.ts";
import { PROTECTIONS } from "./table.ts";

/** One protection, as it was found. */
export interface ProtectionStatus extends Health, Pick<Protection, "name" | "title"> {
  /** Whether `setup` turned it on, so that anything but "on" is a fault. */
  readonly isExpected: boolean;
}

/** Tries each protection that this machine can have, or once had. With `isQuick`, only those that setup turned on. */
export async function examineProtections(site: SetupSite): Promise<ProtectionStatus[]> {
  const steps = stepsTaken(site.home) ?? [];
  const examined = PROTECTIONS.map(async (protection): Promise<ProtectionStatus[]> => {
    const { name, title, isPerProfile, isPresent, check } = protection;
    const taken = steps.filter((step) => step.name === name && (!isPerProfile || step.profile === site.home.profile));
    const wasOn = taken.some(({ isOn }) => isOn);
    if (site.isQuick && !wasOn) return [];
    const health = await check(site).catch(
      (error: unknown): Health => ({ state: "broken", detail: causeOf(error), mend: "config edit" }),
    );
    // A step that failed halfway counts too.
    const isExpected = (wasOn && !health.isDeclined) || (taken.length > 0 && health.state === "broken");
    const found = { name, title, isExpected, ...health };
    if (health.state !== "off") return [found];
    // An agent that has been removed, settings and all, needs no hook.
    if (!isPresent(site)) return [];
    return [found.isExpected ? { ...found, state: "broken", detail: `was set up, but now: ${health.detail}` } : found];
  });
  return (await Promise.all(examined)).flat();
}

const LATELY_MS = 7 * DAY_MS;

/** What was refused in the last seven days, newest first, without the samples of `hook test`. */
export function stoppedLately(home: Home, now: Date): AuditEntry[] {
  const isLately = ({ time }: AuditEntry): boolean => now.getTime() - Date.parse(time) < LATELY_MS;
  return readAuditLog(home)
    .entries.filter(
      (entry) => entry.decision === "refused" && isLately(entry) && !entry.command.endsWith("# hermes hook test"),
    )
    .reverse();
}
