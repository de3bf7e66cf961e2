import { join } from "node:path";
import type { RunContext } from "../../config/home.ts";
import { findVenvs } from "../../config/venvs.ts";
import { writeAtomically } from "../../platform/atomic.ts";
import { quietly } from "../../platform/errors.ts";
import { MIB, readText } from "../../platform/read.ts";
import type { Catalog } from "../../supplychain/advisories/catalog.ts";
import { takeInventory } from "../../supplychain/inventory/scan.ts";
import { type ScopedAck, withAck } from "../acks/apply.ts";
import { findMaliciousPackages, type PackageFinding } from "./packages.ts";

const DAY_SECONDS = 24 * 60 * 60;

/**
 * The unacknowledged matches in the Python environments in use, if any is due its daily reminder.
 * The record of reminders is Hermes Agent's own, lines of `<id> <epoch seconds>`, so the two do not both nag.
 */
export function takeDueReminders(
  { home, env, cwd }: RunContext,
  acks: readonly ScopedAck[],
  now: Date,
  catalog: Catalog,
): PackageFinding[] {
  const onlyNamed = (name: string): boolean => catalog.incidentsNaming("PyPI", name).length > 0;
  const { sources } = takeInventory({ trees: [], venvs: findVenvs(home, env, cwd).folders, onlyNamed });
  const open = findMaliciousPackages(sources, (subject) => catalog.advisoriesFor(subject)).filter(
    (finding) => !withAck(finding, acks, now, catalog).acknowledged,
  );
  if (open.length === 0) return [];

  const path = join(home.profile, "cache", "advisory_banner_seen");
  const seconds = now.getTime() / 1000;
  const seen = readSeen(path);
  const isRecent = ({ id }: PackageFinding): boolean => Math.abs(seconds - (seen.get(id) ?? 0)) < DAY_SECONDS;
  if (open.every(isRecent)) return [];
  for (const { id } of open) seen.set(id, seconds);
  // In a read-only home the reminder repeats, which beats never giving it.
  quietly(() => writeAtomically(path, [...seen].map(([id, time]) => `${id} ${time}\n`).join(""), 0o600));
  return open;
}

function readSeen(path: string): Map<string, number> {
  const lines = quietly(() => readText(path, MIB))?.matchAll(/^(\S+) (\d+(?:\.\d+)?)\s*$/gm) ?? [];
  return new Map([...lines].map(([, id = "", time]) => [id, Number(time)]));
}
