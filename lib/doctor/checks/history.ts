import { packageId } from "../../supplychain/package.ts";
import type { Answers } from "../../supplychain/sources.ts";
import type { History } from "../collect/history/read.ts";
import type { PackageFinding } from "./packages.ts";

/** Adds to the findings when their versions were pinned, and a finding for each version that only history has. */
export function withHistory(
  present: readonly PackageFinding[],
  histories: readonly History[],
  { advisoriesFor }: Answers,
): PackageFinding[] {
  const findings = new Map(present.map((finding) => [`${finding.id} ${packageId(finding.package)}`, finding]));
  for (const history of histories) {
    for (const [subject, windows] of history.windowsFor(
      history.packages.filter((each) => advisoriesFor(each).length > 0),
    )) {
      const { ecosystem, name, version } = subject;
      for (const advisory of advisoriesFor(subject)) {
        const key = `${advisory.id} ${packageId(subject)}`;
        const known: PackageFinding = findings.get(key) ?? {
          ...advisory,
          ...{
            kind: "package",
            level: "error",
            package: { ecosystem, name, version },
            locations: [],
            acknowledged: false,
          },
        };
        const paths = new Set(windows.map(({ path }) => path)).difference(
          new Set(known.locations.map(({ path }) => path)),
        );
        findings.set(key, {
          ...known,
          locations: [...known.locations, ...[...paths].map((path) => ({ path, line: null, via: [], isPast: true }))],
          windows: [...(known.windows ?? []), ...windows],
        });
      }
    }
  }
  return [...findings.values()];
}
