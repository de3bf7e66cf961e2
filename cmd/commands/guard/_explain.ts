// What is said once a sandbox has ended.

import { columns, counted } from "../../../lib/platform/prose.ts";
import { NOT_ALLOWED } from "../../../lib/sandbox/routes.ts";
import type { SandboxResult } from "../../../lib/sandbox/run.ts";
import type { Messages } from "../../cli/output.ts";

/** A destination that can be pasted into a shell. The command chose its name. */
const PLAIN = /^[\w.:[\]-]{1,260}:\d+$/;
const MAX_SUGGESTED = 3;

/** Lists what was refused. After a failure, one line says what may help: `guess`, if nothing shows more. */
export function explain(
  { code, signal, refusals, hints }: SandboxResult,
  advice: string | undefined,
  guess: string | undefined,
  messages: Messages,
): void {
  if (refusals.length > 0) {
    messages.warn(`the sandbox did not connect to ${counted(refusals.length, "destination")}:`);
    const rows = refusals.map(({ destination, reason, count }) => [
      destination.slice(0, 300),
      reason.slice(0, 300) + (count > 1 ? ` (${count} tries)` : ""),
    ]);
    for (const row of columns(rows)) messages.info(`  ${row}`);
  }
  if (code === 0 || signal) return;
  const flags = refusals
    .filter(({ reason }) => reason === NOT_ALLOWED || reason.includes("is not a public address"))
    .flatMap(({ destination }) => (PLAIN.test(destination) ? `--allow-host ${destination}` : []))
    .slice(0, MAX_SUGGESTED);
  const allowing = flags.length > 0 ? `If the command needs that, and you trust it, add ${flags.join(" ")}` : undefined;
  // The codes from 126 on are a shell's or a signal's, but for the one that git dies with.
  const line = advice ?? allowing ?? hints[0] ?? (code < 126 || code === 128 ? guess : undefined);
  if (line) messages.info(line);
}
