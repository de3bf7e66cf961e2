import type { UserContext } from "../../config/home.ts";
import type { VerdictLevel } from "../../guards/verdict.ts";
import type { Table } from "../../platform/data.ts";
import type { HookSite } from "../target.ts";
import type { Action, ToolReader } from "./tools.ts";

/** How long hermes may judge before it refuses the call, since most agents go ahead once a hook times out. */
export const DEADLINE_SECONDS = 8;
/** The timeout that an agent is given. It leaves room for a slow start on a busy machine. */
export const TIMEOUT_SECONDS = 30;

/** A tool call, out of its agent's envelope. */
export interface ToolCall {
  readonly tool: string;
  readonly input: unknown;
  readonly cwd: string | undefined;
  /** Whether an answer of "ask" would reach a person, and would loosen none of the agent's own rules. */
  readonly canAsk: boolean;
}

/** A call, with the absolute path of the folder that it works in, and all that it would do. */
export interface ReadCall extends ToolCall {
  readonly cwd: string;
  readonly actions: readonly Action[];
}

/** hermes' answer to a call. "allow" is only no objection: the agent's own rules and prompt still apply. */
export interface HookAnswer {
  readonly verdict: VerdictLevel;
  readonly reason: string;
}

/** How an agent talks to a hook. */
export interface Protocol {
  readonly title: string;
  /** Reads the call in a payload. Throws a FormatError if the payload is not one of this agent's. */
  readonly callIn: (payload: unknown) => ToolCall;
  readonly tools: Readonly<Record<string, ToolReader>>;
  /** The call as the agent will carry it out, where that is not what the payload says. */
  readonly asCarriedOut?: (call: ReadCall, where: UserContext) => ReadCall;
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

export type JsonQuirk = "comments or trailing commas" | "a byte-order mark";

/** Where an agent's hooks are written down, and in what shape. */
interface SettingsLayout {
  /** The events that get an entry. The first is the one that sees shell commands. */
  readonly registrations: readonly [Registration, ...Registration[]];
  /** Whether entries sit in groups, `{matcher, hooks: [entry]}`. Otherwise each has its own matcher. */
  readonly isGrouped: boolean;
  readonly commandKey: string;
  /** The rest of an entry, such as the option that makes a crash a refusal. */
  readonly options: Table;
  /** Whether the agent goes ahead after some failures of a hook, whatever the options, so that a shell has to refuse. */
  readonly failsOpen?: boolean;
  /** Whether the agent silently skips a hook whose command has changed, so that a working one is best left as it is. */
  readonly skipsIfChanged?: boolean;
  readonly timeout: { readonly key: string; readonly perSecond: number };
  /** Top-level keys that the file must have. */
  readonly header?: Table;
  /** What makes the agent pass over the whole file, hooks and all. */
  readonly cannotRead?: readonly JsonQuirk[];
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
  /** Its name, as it is typed after `hook run`. */
  readonly name: string;
  /** Whether the agent is on this machine, and needs a hook of its own. */
  readonly isPresent: (site: HookSite) => boolean;
  /** The agent's settings file: the user's, and the one below a project's root if it reads any. */
  readonly userFile: (site: HookSite) => string;
  readonly projectFile?: string;
  readonly layout: SettingsLayout;
  /** What may keep it from running the hook: trust that is not yet given, or a setting that switches hooks off. */
  readonly caveats: (site: HookSite, installed: InstalledHook) => Caveat[];
}
