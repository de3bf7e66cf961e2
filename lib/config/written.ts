import * as v from "valibot";
import { causeOf } from "../platform/errors.ts";
import { namesIn } from "../platform/read.ts";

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

const Word = v.fallback(v.pipe(v.string(), v.trim(), v.toLowerCase()), "");

/** A value as a lower-case word; empty if it is unset or not text. */
export function wordOf(written: WrittenValue | undefined): string {
  return v.parse(Word, written?.value);
}

/** A file that could not be read, and why. */
interface Unreadable {
  readonly path: string;
  readonly message: string;
}

/** Collects what could not be read, once for each path. */
export class UnreadableList {
  readonly #messages = new Map<string, string>();

  get all(): Unreadable[] {
    return [...this.#messages].map(([path, message]) => ({ path, message }));
  }

  add(path: string, message: string): void {
    if (!this.#messages.has(path)) this.#messages.set(path, message);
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
