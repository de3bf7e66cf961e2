import { join, resolve } from "node:path";
import type { UserContext } from "../../config/home.ts";
import { expandTilde } from "../../config/home.ts";
import { userConfigPath } from "../../config/load.ts";
import { parseSwitch } from "../../config/values.ts";
import { isTable, valueAt } from "../../platform/data.ts";
import { isPresent } from "../../platform/paths.ts";
import type { HookSite } from "../target.ts";
import { callInEnvelope, shellEnvelope, unwrapped } from "./_envelope.ts";
import { hasHermesAgent } from "./_presence.ts";
import { Layers, note, obstacle } from "./_switches.ts";
import type { Agent, Caveat, InstalledHook, ReadCall } from "./agent.ts";
import { fetch, list, read, search, shell, type ToolReader, write } from "./tools.ts";

const EVENT = "pre_tool_call";

/** A Python script, marked as a guess: this agent cannot ask, so asking about every script would refuse them all. */
const python: ToolReader = (input) => {
  const code = valueAt(input, "code");
  return typeof code === "string" ? [{ kind: "command", line: ["python3", "-c", code], isGuess: true }] : [];
};

/** Fetches pages, which are named by a list of URLs or of search results, or by such a list as JSON in a string. */
const extract: ToolReader = (input) => {
  const items = [unwrapped(valueAt(input, "urls")) ?? []].flat();
  const urls = items.map((item) => (isTable(item) ? item.url || item.href : item));
  return fetch({ url: valueAt(input, "url"), urls });
};

/** Moves a call to TERMINAL_CWD, where the tools work. The payload has the process's folder, which for a gateway is the home. */
function inToolsFolder(call: ReadCall, { home, env }: UserContext): ReadCall {
  const named = env.TERMINAL_CWD?.trim() ?? "";
  if (/^(?:|auto|cwd)$/.test(named)) return call;
  const cwd = resolve(call.cwd, expandTilde(named, home.user));
  // A folder that is not here is a container's or another host's.
  return isPresent(cwd) ? { ...call, cwd } : call;
}

function consentOf({ home, env }: HookSite, { settings, command }: InstalledHook): Caveat[] {
  const allowlist = new Layers([join(home.profile, "shell-hooks-allowlist.json")]);
  const hasConsent = allowlist
    .all("approvals")
    .flatMap(({ value }) => value)
    .some((approval) => valueAt(approval, "event") === EVENT && valueAt(approval, "command") === command);
  if (hasConsent || parseSwitch(String(settings.hooks_auto_accept)) === true) return [];
  if (parseSwitch(env.HERMES_ACCEPT_HOOKS) === true)
    return [note("Only HERMES_ACCEPT_HOOKS consents to the hook, so Hermes Agent must have that variable too.")];
  return [
    obstacle("Hermes Agent skips a hook until you consent: start it once in a terminal, and accept this one."),
    ...allowlist.notes,
  ];
}

export const hermesAgent: Agent = {
  name: "hermes-agent",
  title: "Hermes Agent",
  // Some releases drop a request for approval, and run the call.
  callIn: (payload) => callInEnvelope(payload, false),
  tools: {
    terminal: shell,
    execute_code: python,
    read_file: read,
    search_files: (input) => (valueAt(input, "target") === "files" ? list(input) : search(input)),
    write_file: write,
    patch: write,
    web_extract: extract,
    browser_navigate: fetch,
  },
  asCarriedOut: inToolsFolder,
  reply: ({ verdict, reason }) => (verdict === "allow" ? undefined : { action: "block", message: reason }),
  shellPayload: shellEnvelope(EVENT, "terminal"),

  isPresent: hasHermesAgent,
  userFile: ({ home }) => userConfigPath(home),
  layout: {
    registrations: [{ event: EVENT, matcher: ".*" }],
    isGrouped: false,
    commandKey: "command",
    options: { fail_closed: true },
    failsOpen: true,
    skipsIfChanged: true,
    timeout: { key: "timeout", perSecond: 1 },
  },
  caveats: (site, installed) => [
    ...(parseSwitch(site.env.HERMES_SAFE_MODE) ? [obstacle("HERMES_SAFE_MODE is set, so no hook runs.")] : []),
    ...consentOf(site, installed),
  ],
};
