/** A file that an incident's payload leaves behind. */
export interface Indicator {
  /** A place on the host if it starts with `~`, `/` or `%`; otherwise a file's name, or the end of its path. */
  readonly path: string;
  readonly incident: string;
  /** Innocent software may use the name too. */
  readonly isAmbiguous: boolean;
}

/** Whether an indicator is a fixed place on the host, and not a name to look for in a project. */
export function isOnHost({ path }: Indicator): boolean {
  return /^[~/%]/.test(path);
}

/** The file names that a scan looks out for. */
export function indicatorNames(indicators: readonly Indicator[]): Set<string> {
  return new Set(indicators.flatMap((indicator) => (isOnHost(indicator) ? [] : indicator.path.replace(/.*\//, ""))));
}
