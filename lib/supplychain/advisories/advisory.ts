export const SEVERITIES = ["critical", "high", "moderate", "low"] as const;

export type Severity = (typeof SEVERITIES)[number];

/** What one source says about one package. */
export interface Advisory {
  readonly id: string;
  /** Other ids whose own records name this package. */
  readonly aliases: readonly string[];
  readonly title: string;
  readonly severity: Severity;
  readonly summary: string;
  readonly remediation: readonly string[];
  readonly references: readonly string[];
}
