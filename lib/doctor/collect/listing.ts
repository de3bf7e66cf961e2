// The packages of a survey as `inventory` lists them.
import { UsageError } from "../../platform/errors.ts";
import { remembered } from "../../platform/lazy.ts";
import { canonicalName, canonicalVersion, packageId } from "../../supplychain/ecosystems/table.ts";
import { locatorFor, type Place } from "../../supplychain/inventory/locate.ts";
import { type Package, splitAtVersion } from "../../supplychain/package.ts";
import type { PinnedPeriod } from "../types.ts";
import type { Survey } from "./types.ts";

/** A package in one file. */
export interface ListedPackage extends Package, Place {
  /** When git's history had it there. */
  readonly windows?: readonly PinnedPeriod[] | undefined;
  /** Only history has it there. */
  readonly past?: true;
}

type PackageTest = (subject: Package) => boolean;

/** Tests for any of the selectors `NAME` or `NAME@VERSION`, where both parts are globs. With none, every package passes. */
export function packageTest(selectors: readonly string[]): PackageTest {
  // A slash in a name divides no folders, so `*` takes it too.
  const flat = (text: string): string => text.toLowerCase().replaceAll("/", " ");
  const globOf = remembered((pattern: string) => new Bun.Glob(flat(pattern)));
  const matches = (pattern: string, text: string): boolean => globOf(pattern).match(flat(text));
  const tests = selectors.map((selector): PackageTest => {
    const [names, versions] = splitAtVersion(selector.trim().replace("==", "@"));
    if (names === "" || versions === "" || /^[\^~<>=]/.test(versions ?? ""))
      throw new UsageError(`--package takes NAME or NAME@VERSION, as globs such as "chalk@5.*", not "${selector}"`);
    return ({ ecosystem, name, version }) => {
      if (!matches(canonicalName(ecosystem, names), canonicalName(ecosystem, name))) return false;
      // A file that pins no version may bring in the one that is asked for.
      if (versions === undefined || version === null) return true;
      return (
        matches(versions, version) || canonicalVersion(ecosystem, versions) === canonicalVersion(ecosystem, version)
      );
    };
  });
  return (subject) => tests.length === 0 || tests.some((test) => test(subject));
}

/** The wanted packages in each file, and then those that only its history has. */
export function listPackages({ sources, histories = [] }: Survey, isWanted: PackageTest): ListedPackage[] {
  const present = sources.flatMap((source) => {
    const locator = locatorFor(source);
    return source.entries.filter(isWanted).map((entry) => ({ ...bare(entry), ...locator.place(entry) }));
  });
  if (histories.length === 0) return present;

  const keyOf = (each: ListedPackage): string => `${each.origin} ${packageId(each)} ${each.path}`;
  const pinned = histories
    .flatMap((history) => [...history.windowsFor(history.packages.filter(isWanted))])
    .flatMap(([subject, all]) =>
      [...Map.groupBy(all, ({ path }) => path)].map(([path, windows]) => ({
        ...bare(subject),
        path,
        line: null,
        windows,
      })),
    );
  const ever = new Map(pinned.map((each) => [keyOf(each), each]));
  const still = new Set(present.map(keyOf));
  return [
    ...present.map((each) => ({ ...each, windows: ever.get(keyOf(each))?.windows })),
    ...[...ever].flatMap(([key, each]) => (still.has(key) ? [] : { ...each, past: true as const })),
  ];
}

function bare({ ecosystem, name, version, origin }: Package): Package {
  return { ecosystem, name, version, origin };
}
