import { existsSync } from "node:fs";
import { join } from "node:path";
import { satisfies, valid } from "@renovatebot/pep440";
import { MIB, readTextIfPresent } from "../platform/read.ts";
import { foldedName } from "../supplychain/ecosystems/definition.ts";
import { type Feature, type Pin, versionOf } from "./features.ts";
import type { Distribution } from "./venv.ts";

export type State = "installed" | "missing" | "other-version" | "incomplete";

interface PinStatus {
  readonly pin: Pin;
  readonly installed: string | undefined;
  readonly state: State;
}

export interface Status {
  /** `incomplete`: its own package is there, but not all that it needs. */
  readonly state: State;
  readonly pins: readonly PinStatus[];
}

export type Installed = ReadonlyMap<string, Distribution>;

export function statusOf(feature: Feature, present: Installed): Status {
  const pins = feature.pins.map((pin) => {
    const found = present.get(foldedName(pin.name));
    return { pin, installed: found?.version, state: found ? stateOf(pin, found, present) : "missing" } as const;
  });
  return { state: overall(pins.map(({ state }) => state)), pins };
}

/** A feature's state from its pins'. Without the first, its own package, the rest are there for another reason. */
function overall(states: readonly State[]): State {
  if (states[0] === "missing") return "missing";
  if (states.includes("other-version")) return "other-version";
  return states.every((state) => state === "installed") ? "installed" : "incomplete";
}

/** Whether a version satisfies a pin. It comes from a folder's name, so it may be any text. */
function accepts(pin: Pin, version: string): boolean {
  if (version === versionOf(pin)) return true;
  return valid(version) !== null && satisfies(version, pin.clauses, { prereleases: true });
}

function stateOf(pin: Pin, found: Distribution, present: Installed): State {
  if (!accepts(pin, found.version)) return "other-version";
  return isWhole(found) && requiredBy(found, pin.extras).every((name) => present.has(name))
    ? "installed"
    : "incomplete";
}

/** Whether a distribution was installed to the end. Installers write RECORD last. */
export function isWhole({ folder }: Distribution): boolean {
  return folder.endsWith(".egg-info") || existsSync(join(folder, "RECORD"));
}

interface Requirement {
  readonly name: string;
  readonly extras: readonly string[];
  /** What follows the semicolon; empty if it always applies. */
  readonly marker: string;
}

const REQUIRES_DIST = /^Requires-Dist: *([\w.-]+) *(?:\[([^\]\n]*)\])?[^;\n]*(?:;(.*))?/gm;
const EXTRA_CLAUSE = /extra *== *["']([\w.-]+)["']/g;

/** What it may need with these extras, on one platform or another. */
function requirementsOf({ folder }: Distribution, extras: readonly string[]): Requirement[] {
  if (!folder.endsWith(".dist-info")) return [];
  const [headers = ""] = readTextIfPresent(join(folder, "METADATA"), 16 * MIB)?.split(/\r?\n\r?\n/, 1) ?? [];
  const wanted = extras.map(foldedName);
  return [...headers.matchAll(REQUIRES_DIST)].flatMap(([, name = "", own = "", marker = ""]) => {
    const named = [...marker.matchAll(EXTRA_CLAUSE)].map(([, extra = ""]) => foldedName(extra));
    const applies = named.length === 0 || named.some((extra) => wanted.includes(extra));
    return applies ? [{ name: foldedName(name), extras: own.match(/[\w.-]+/g) ?? [], marker }] : [];
  });
}

/** What it needs on every platform. A marker that speaks of more than extras would take Python to judge. */
function requiredBy(distribution: Distribution, extras: readonly string[]): string[] {
  return requirementsOf(distribution, extras)
    .filter(({ marker }) => /^(?:[\s()]|or)*$/.test(marker.replace(EXTRA_CLAUSE, "")))
    .map(({ name }) => name);
}

/** The feature's packages and all that they may need, as far as `present` has them. */
export function closureOf({ pins }: Feature, present: Installed): Map<string, Distribution> {
  const closure = new Map<string, Distribution>();
  const seen = new Set<string>();
  const visit = (name: string, extras: readonly string[]): void => {
    const found = present.get(name);
    const key = `${name}[${extras.join()}]`;
    if (!found || seen.has(key)) return;
    seen.add(key);
    closure.set(name, found);
    for (const each of requirementsOf(found, extras)) visit(each.name, each.extras);
  };
  for (const { name, extras } of pins) visit(foldedName(name), extras);
  return closure;
}

/** Whether a feature's install was left incomplete, as opposed to its package being there for another's sake. */
export function isHalfInstalled(feature: Feature, present: Installed): boolean {
  if (statusOf(feature, present).state !== "incomplete") return false;
  const closure = closureOf(feature, present);
  const [own] = feature.pins.map(({ name }) => foldedName(name));
  const needsIt = ([name, other]: [string, Distribution]): boolean =>
    !closure.has(name) && requirementsOf(other, []).some((each) => each.name === own);
  const isDamaged = (each: Distribution): boolean =>
    !isWhole(each) || requiredBy(each, []).some((name) => !present.has(name));
  return closure.values().some(isDamaged) || !present.entries().some(needsIt);
}
