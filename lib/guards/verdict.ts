export type VerdictLevel = "allow" | "ask" | "block";

/** One reason not to simply allow something. */
export interface Finding {
  readonly verdict: "ask" | "block";
  /** A stable id, such as `path.credentials`. */
  readonly rule: string;
  /** The rule's name in words, which is also what `command_allowlist` holds. */
  readonly key: string;
  /** What matched, and why it matters. It may quote a secret, so it is redacted on the way out. */
  readonly message: string;
  /** A safer way. It never names a setting that would lift the refusal: an agent would simply set it. */
  readonly advice?: string | undefined;
}

export interface Verdict {
  readonly verdict: VerdictLevel;
  readonly findings: readonly Finding[];
  /** What `check` says besides the findings, such as why a sender is allowed: as text, and as more fields of its JSON. */
  readonly explanation?: { readonly lines: readonly string[]; readonly fields: object };
}

/** The verdict for some findings, of which the strictest decides. */
export function verdictOf(findings: readonly Finding[]): Verdict {
  if (findings.length === 0) return { verdict: "allow", findings };
  return { verdict: findings.some(({ verdict }) => verdict === "block") ? "block" : "ask", findings };
}
