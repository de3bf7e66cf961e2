import { existsSync } from "node:fs";
import { join } from "node:path";
import { satisfies } from "@renovatebot/pep440";
import { MIB, readTextIfPresent } from "../platform/mod.ts";
import { type Feature, type Pin, versionOf } from "./features.ts";
import { type Distribution, pythonName } from "./venv.ts";

export type State = "installed" | "missing" | "other-version" | "incomplete";

export interface PinStatus {
  readonly pin: Pin;
  readonly installed: string | undefined;
  readonly state: State;
}

export interface Status {
  /** `incomplete`: its own package is there, but not all that it needs. */
  readonly state: State;
  readonly pins: readonly PinStatus[];
}

export type Present = ReadonlyMap<string, Distribution>;

export function statusOf(feature: Feature, present: Present): Status {
  const pins = feature.pins.map((pin) => {
    const found = present.get(pythonName(pin.name));
    return { pin, installed: found?.version, state: found ? stateOf(pin, found, present) : "missing" } as const;
  });
  const states = pins.map(({ state }) => state);
  if (states.includes("other-version") && states[0] !== "missing") return { state: "other-version", pins };
  return {
    state: states.every((state) => state === "installed")
      ? "installed"
      : states[0] === "missing"
        ? "missing"
        : "incomplete",
    pins,
  };
}

function stateOf(pin: Pin, found: Distribution, present: Present): State {
  if (found.version !== versionOf(pin) && !satisfies(found.version, pin.clauses, { prereleases: true }))
    return "other-version";
  return isWhole(found) && requiredBy(found, pin.extras).every((name) => present.has(name))
    ? "installed"
    : "incomplete";
}

/** Installers write RECORD last. */
export function isWhole({ folder }: Distribution): boolean {
  return folder.endsWith(".egg-info") || existsSync(join(folder, "RECORD"));
}

/** What it needs on every platform, with these extras. Any other marker would take Python to judge. */
function requiredBy({ folder }: Distribution, extras: readonly string[]): string[] {
  const [headers = ""] = readTextIfPresent(join(folder, "METADATA"), 16 * MIB)?.split(/\r?\n\r?\n/, 1) ?? [];
  return [...headers.matchAll(/^Requires-Dist: *([\w.-]+)[^;\n]*(?:; *extra *== *["']([\w.-]+)["'] *\r?)?$/gm)]
    .filter(([, , extra]) => extra === undefined || extras.includes(extra))
    .map(([, name = ""]) => pythonName(name));
}

/** The feature's packages and all that they need, as far as `present` has them. */
export function closureOf({ pins }: Feature, present: Present): Map<string, Distribution> {
  const extrasOf = new Map(pins.map(({ name, extras }) => [pythonName(name), extras]));
  const names = new Set(extrasOf.keys());
  const closure = new Map<string, Distribution>();
  for (const name of names) {
    const found = present.get(name);
    if (!found) continue;
    closure.set(name, found);
    for (const required of requiredBy(found, extrasOf.get(name) ?? [])) names.add(required);
  }
  return closure;
}
