// What an installed hook's settings say about whether, and when, its agent runs it.

import { quietly } from "../../platform/errors.ts";
import type { HookSite } from "../target.ts";
import { NotInstalled } from "../target.ts";
import { contentOf } from "../undo.ts";
import { entriesIn, type FoundEntry } from "./_entries.ts";
import type { Store } from "./_store.ts";
import { note, obstacle } from "./_switches.ts";
import { type Agent, type Caveat, DEADLINE_SECONDS, type JsonQuirk, type Registration } from "./agent.ts";

const HAS_QUIRK: Readonly<Record<JsonQuirk, (text: string) => boolean>> = {
  "comments or trailing commas": (text) => quietly(() => JSON.parse(text.replace(/^\uFEFF/, ""))) === undefined,
  "a byte-order mark": (text) => text.startsWith("\uFEFF"),
};

/** The command that guards the agent's shell, and its caveats. Throws a Failure if there is none. */
export function inspect(agent: Agent, site: HookSite, { path, parse }: Store): { command: string; caveats: Caveat[] } {
  const { registrations, cannotRead = [] } = agent.layout;
  const content = contentOf(path);
  const settings = parse(content);
  const [main] = entriesIn(settings, agent, registrations[0]);
  if (!main) throw new NotInstalled(`there is no ${agent.name} hook of hermes' in ${path}; hook install adds it`);
  const caveats = [
    ...cannotRead
      .filter((quirk) => HAS_QUIRK[quirk](content ?? ""))
      .map((quirk) => obstacle(`${agent.title} cannot read a file with ${quirk}, so it ignores the hook in ${path}.`)),
    ...registrations.flatMap((registration) => {
      const [found] = entriesIn(settings, agent, registration);
      return found?.command === main.command
        ? alterationsOf(found, agent, registration)
        : obstacle(`The entry for ${registration.event} is missing or out of date; hook install fixes it.`);
    }),
    ...agent.caveats(site, { ...main, path, settings }),
  ];
  return { command: main.command, caveats };
}

/** How an entry falls short of the one that hermes writes. */
function alterationsOf({ entry, matcher }: FoundEntry, agent: Agent, registration: Registration): Caveat[] {
  const { options, timeout } = agent.layout;
  const patience = entry[timeout.key];
  const coversAll = [registration.matcher, undefined, "", "*", ".*"].some((each) => each === matcher);
  const caveats: (Caveat | false)[] = [
    !coversAll && obstacle(`The hook sees only the tools that match ${JSON.stringify(matcher)}; remove that matcher.`),
    entry.if !== undefined && obstacle('The hook sees only the calls that its "if" selects; remove that.'),
    entry.async === true && obstacle('The hook is marked "async", so its answer comes too late; remove that.'),
    typeof patience === "number" &&
      patience <= DEADLINE_SECONDS * timeout.perSecond &&
      note(
        `Its ${timeout.key} is under the ${DEADLINE_SECONDS} seconds that hermes may take, so a slow call may go unchecked.`,
      ),
    ...Object.keys(options).map(
      (key) =>
        entry[key] !== options[key] &&
        note(`The hook lacks "${key}": ${JSON.stringify(options[key])}; hook install adds it.`),
    ),
  ];
  return caveats.filter((caveat) => caveat !== false);
}
