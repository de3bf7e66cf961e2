import { causeOf } from "../../../platform/errors.ts";
import { namesIn } from "../../../platform/read.ts";
import { redact } from "../../../redact/redact.ts";
import type { Check } from "../../../supplychain/advisories/advisory.ts";
import type { Problem } from "../../../supplychain/inventory/types.ts";
import type { FailedCheck } from "../../types.ts";

/** Where something is set. */
export interface SettingSource {
  readonly path: string;
  /** The profile that it belongs to, unless that is the default one or it holds for all. */
  readonly profile?: string | undefined;
  /** Looks its line up, lazily because placing a YAML key loads a second parser. */
  readonly line?: (() => Promise<number>) | undefined;
  readonly isEnvironment?: boolean;
}

/** A key of config.yaml or a variable, with its value. The value may be a secret, so no report quotes it. */
export interface WrittenValue<T = unknown> extends SettingSource {
  readonly name: string;
  readonly value: T;
}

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

/** Collects what could not be read, once for each path. */
export class ProblemList {
  readonly #messages = new Map<string, string>();

  get all(): Problem[] {
    return [...this.#messages].map(([path, message]) => ({ path, message }));
  }

  add(path: string, message: string): void {
    if (!this.#messages.has(path)) this.#messages.set(path, redact(message));
  }

  /** The names in a folder; none if it is missing, or if it is a problem. */
  namesIn(folder: string): string[] {
    return this.attempt(folder, () => namesIn(folder)) ?? [];
  }

  /** What `look` returns; or undefined, with a problem at `path`, if it throws. */
  attempt<T>(path: string, look: () => T): T | undefined {
    try {
      return look();
    } catch (error) {
      this.add(path, causeOf(error));
      return undefined;
    }
  }
}
