import { type SettingSource, UnreadableList } from "../../../config/written.ts";
import { redact } from "../../../redact/redact.ts";
import type { Check } from "../../../supplychain/advisories/advisory.ts";
import type { FailedCheck } from "../../types.ts";

/** A posture check that failed. It becomes a FailedCheck once its line has been looked up. */
export interface PostureIssue {
  readonly check: Check;
  readonly about: string;
  readonly detail: string;
  readonly source: SettingSource;
}

const MAX_NAME = 100;

/** Makes an issue about a setting. The profile is part of its name, so that an acknowledgement can keep to one. */
export function issueAt(check: Check, source: SettingSource & { readonly name: string }, detail: string): PostureIssue {
  const name = redact(source.name).slice(0, MAX_NAME);
  return {
    check,
    about: source.profile === undefined ? name : `${source.profile}:${name}`,
    detail: source.isEnvironment ? `${detail} (set in this shell's environment)` : detail,
    source,
  };
}

export async function failedCheckOf({ source, ...issue }: PostureIssue): Promise<FailedCheck> {
  return { ...issue, kind: "host", path: source.path, line: (await source.line?.()) ?? null };
}

/** What could not be read, in words that a report may print. */
export class ProblemList extends UnreadableList {
  override add(path: string, message: string): void {
    super.add(path, redact(message));
  }
}
