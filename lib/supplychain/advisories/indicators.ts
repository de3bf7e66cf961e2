import { lazy } from "../../platform/lazy.ts";
import { EMBEDDED } from "./_catalog.generated.ts";

/** A file that an incident's payload leaves behind. */
export interface Indicator {
  /** A place on the host if it starts with `~`, `/` or `%`; otherwise a file's name, or the end of its path. */
  readonly path: string;
  readonly incident: string;
  /** Innocent software may use the name too. */
  readonly isAmbiguous: boolean;
}

export const allIndicators: () => readonly Indicator[] = lazy(() => JSON.parse(EMBEDDED.indicators));

export function isOnHost({ path }: Indicator): boolean {
  return /^[~/%]/.test(path);
}

/** The file names that a scan looks out for. */
export const indicatorNames: () => ReadonlySet<string> = lazy(
  () =>
    new Set(allIndicators().flatMap((indicator) => (isOnHost(indicator) ? [] : indicator.path.replace(/.*\//, "")))),
);
