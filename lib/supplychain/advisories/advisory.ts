export const SEVERITIES = ["critical", "high", "moderate", "low"] as const;

export type Severity = (typeof SEVERITIES)[number];

/** What is known against one package, from one event. */
export interface Advisory {
  readonly id: string;
  /** Other ids whose own records name this package. */
  readonly aliases: readonly string[];
  readonly title: string;
  readonly severity: Severity;
  readonly summary: string;
  /** The versions that an OSV record names, so that a range which is too wide can be seen to be. */
  readonly affected?: string | undefined;
  readonly remediation: readonly string[];
  readonly references: readonly string[];
  /** Each of `catalog`, `osv-feed`, `team` and `osv` that has it. */
  readonly sources: readonly string[];
}

/** Something that hermes itself looks for, as opposed to something that a source reports. */
export interface Check extends Advisory {
  readonly level: "error" | "warning";
}

type CheckWording = Pick<Check, "id" | "severity" | "title" | "summary" | "remediation">;

/** Completes a check, which is a warning unless it says otherwise. */
export function defineCheck(check: CheckWording & { readonly level?: "error" }): Check {
  return { level: "warning", ...check, aliases: [], references: [], sources: [] };
}
