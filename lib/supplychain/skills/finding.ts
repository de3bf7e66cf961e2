import type { Severity } from "../advisories/advisory.ts";

export interface SkillFinding {
  readonly id: string;
  readonly severity: Severity;
  /** The file's path from the skill's folder; `.` for the skill as a whole. */
  readonly path: string;
  readonly line: number | null;
  /** Completes "<path> …". */
  readonly detail: string;
}

export function findingAt(path: string, id: string, severity: Severity, detail: string): SkillFinding {
  return { id, severity, path, line: null, detail };
}
