import { join, sep } from "node:path";
import { expandTilde, type RunContext } from "../../config/home.ts";
import { statOf } from "../../platform/paths.ts";
import type { Advisory, Check } from "../../supplychain/advisories/advisory.ts";
import type { Catalog } from "../../supplychain/advisories/catalog.ts";
import { type Indicator, isOnHost } from "../../supplychain/advisories/catalog.ts";
import { advisoryOfRecord } from "../../supplychain/osv/merge.ts";
import { guidanceOf, type OsvRecord } from "../../supplychain/osv/record.ts";
import type { FailedCheck } from "../types.ts";

/** A harmless file with an indicator's name: part of the Unicode tables that Babel brings into most projects. */
const KNOWN_INNOCENT = /\/General_Category\/Math_Symbol\.js$/;

/** An indicator, and what to tell whoever has the file. */
interface KnownIndicator extends Indicator {
  readonly advisory: () => Omit<Advisory, "aliases">[];
}

/** The indicator files of the catalog's incidents and of a team's advisories. */
export function knownIndicators(catalog: Catalog, team: readonly OsvRecord[] = []): KnownIndicator[] {
  const builtIn = catalog.indicators().map((indicator) => ({
    ...indicator,
    advisory: () => catalog.incidentsKnownAs(indicator.incident).map((each) => ({ ...each, sources: ["catalog"] })),
  }));
  const own = team.flatMap((record) => {
    const { indicators, ambiguous } = guidanceOf(record);
    const advisory = (): Advisory[] => [advisoryOfRecord({ record, source: "team" })];
    return indicators.map((path) => ({ path, incident: record.id, isAmbiguous: ambiguous.includes(path), advisory }));
  });
  return [...builtIn, ...own];
}

/** Reports the files, among those that a scan came across, that malware is known to leave behind. */
export function indicatorsAmong(paths: readonly string[], indicators: readonly KnownIndicator[]): FailedCheck[] {
  return paths.flatMap((path) => {
    const slashed = path.replaceAll(sep, "/");
    if (KNOWN_INNOCENT.test(slashed)) return [];
    return indicators
      .filter((indicator) => !isOnHost(indicator) && slashed.endsWith(`/${indicator.path}`))
      .flatMap((indicator) => failedChecksFor(indicator, path));
  });
}

/** Looks for malware's files at their known places on this machine. */
export function indicatorsOnHost(where: RunContext, indicators: readonly KnownIndicator[]): FailedCheck[] {
  return indicators.flatMap((indicator) => {
    // A folder counts only at a fixed place that nothing innocent uses.
    const mayBeFolder = isOnHost(indicator) && !indicator.isAmbiguous;
    const paths = [...new Set(placesOf(indicator, where))].filter((path) => {
      const stat = statOf(path);
      return stat !== undefined && (mayBeFolder || !stat.isDirectory());
    });
    return paths.flatMap((path) => failedChecksFor(indicator, path));
  });
}

function placesOf(indicator: Indicator, { home, env }: RunContext): string[] {
  const { path, isAmbiguous } = indicator;
  const temporary = ["/tmp", ...(env.TMPDIR ? [env.TMPDIR] : [])];
  const [, variable, rest = ""] = /^%(\w+)%\\(.*)/.exec(path) ?? [];
  if (variable !== undefined) return env[variable] ? [join(env[variable], rest)] : [];
  if (path.startsWith("/tmp/")) return temporary.map((folder) => join(folder, path.slice("/tmp/".length)));
  if (isOnHost(indicator)) return [expandTilde(path, home.user)];
  const units = [join(home.user, ".config", "systemd", "user"), "/etc/systemd/system"];
  const elsewhere = isAmbiguous ? [] : [join(home.user, ".local", "bin"), ...temporary];
  return (path.endsWith(".service") ? units : [home.user, ...elsewhere]).map((folder) => join(folder, path));
}

function failedChecksFor({ path: name, isAmbiguous, advisory }: KnownIndicator, path: string): FailedCheck[] {
  return advisory().map(({ id, title, severity, summary, remediation, references, sources }) => {
    const certain: Check = {
      id,
      title,
      severity,
      summary,
      remediation,
      references,
      sources,
      aliases: [],
      level: "error",
    };
    const advice = `Innocent software may use this name too. If you do not know the file, see: hermes advisories show ${id}`;
    const doubtful: Check = { ...certain, level: "warning", severity: "moderate", remediation: [advice] };
    const detail = isAmbiguous
      ? "has the name of a file that this malware leaves behind"
      : "is a file that this malware leaves behind";
    return { check: isAmbiguous ? doubtful : certain, kind: "indicator", about: name, detail, path };
  });
}
