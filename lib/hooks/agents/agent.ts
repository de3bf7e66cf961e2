import type { VerdictLevel } from "../../guards/verdict.ts";
import type { Table } from "../../platform/data.ts";
import type { HookSite } from "../target.ts";
import type { ToolReader } from "./tools.ts";

/** hermes refuses what it has not judged by then, since most agents go ahead once a hook times out. */
export const DEADLINE_SECONDS = 8;
/** What an agent is told to wait. It leaves room for work that a timer cannot interrupt. */
export const TIMEOUT_SECONDS = 30;

/** A tool call, out of its agent's envelope. */
export interface ToolCall {
  readonly tool: string;
  readonly input: unknown;
  readonly cwd: string | undefined;
  /** An answer of "ask" would reach a person, and would loosen none of the agent's own rules. */
  readonly canAsk: boolean;
}

/** "allow" is only the lack of an objection: the agent's own permission rules and prompt still apply. */
export interface HookAnswer {
  readonly verdict: VerdictLevel;
  readonly reason: string;
}

/** How an agent talks to a hook. */
export interface Protocol {
  readonly title: string;
  /** Throws a FormatError if the payload is not one of this agent's. */
  readonly callIn: (payload: unknown) => ToolCall;
  readonly tools: Readonly<Record<string, ToolReader>>;
  /** What to print as JSON; nothing if undefined. */
  readonly reply: (answer: HookAnswer, payload: unknown) => Table | undefined;
  /** What the agent would send before it runs a command. */
  readonly shellPayload: (command: string, cwd: string) => Table;
}

/** One list under `hooks` that gets an entry. */
export interface Registration {
  readonly event: string;
  readonly matcher?: string;
}

export type Laxity = "comments or trailing commas" | "a byte-order mark";

/** Where an agent's hooks are written down, and in what shape. */
interface SettingsLayout {
  /** The first is the one that sees shell commands. */
  readonly registrations: readonly [Registration, ...Registration[]];
  /** Entries sit in groups, `{matcher, hooks: [entry]}`. Otherwise each has its own matcher. */
  readonly isGrouped: boolean;
  readonly commandKey: string;
  /** The rest of an entry, such as the option that makes a crash a refusal. */
  readonly options: Table;
  readonly timeout: { readonly key: string; readonly perSecond: number };
  /** Top-level keys that the file must have. */
  readonly header?: Table;
  /** What makes the agent pass over the whole file, hooks and all. */
  readonly cannotRead?: readonly Laxity[];
}

/** hermes' entry, as it is in a settings file. */
export interface InstalledHook {
  readonly path: string;
  /** All that the file holds. */
  readonly settings: Table;
  readonly entry: Table;
  readonly command: string;
  /** The entry's index in its event's list, then in its group. */
  readonly position: readonly number[];
}

/** Something that keeps a hook from running: for certain if it is an obstacle, and otherwise perhaps. */
export interface Caveat {
  readonly isObstacle: boolean;
  readonly message: string;
}

export interface Agent extends Protocol {
  /** As it is typed after `hook run`. */
  readonly name: string;
  /** The agent's settings file: the user's, and the one below a project's root if it reads any. */
  readonly userFile: (site: HookSite) => string;
  readonly projectFile?: string;
  readonly layout: SettingsLayout;
  /** Its trust steps and switches. */
  readonly caveats: (site: HookSite, installed: InstalledHook) => Caveat[];
}
