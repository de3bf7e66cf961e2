import { join } from "node:path";
import * as v from "valibot";
import { parseSwitch } from "../../../config/values.ts";
import type { WrittenValue } from "../../../config/written.ts";
import { keysOf, sectionsOf } from "../../../gateway/platform.ts";
import { classify, isAddress } from "../../../guards/url/address.ts";
import { isLocalName } from "../../../guards/url/host.ts";
import { jsonAs, TableSchema } from "../../../platform/data.ts";
import { FormatError } from "../../../platform/errors.ts";
import { MIB, readTextIfPresent } from "../../../platform/read.ts";
import { type Check, defineCheck } from "../../../supplychain/advisories/advisory.ts";
import { isPlaceholder } from "./_env-file.ts";
import { textOf, variableOf } from "./_running.ts";
import { issueAt, type PostureIssue, type ProblemList } from "./_source.ts";
import type { Profile } from "./profile.ts";

export const LISTENER_CHECKS: Readonly<Record<"apiServer" | "webhook", Check>> = {
  apiServer: defineCheck({
    id: "gateway.api-no-key",
    severity: "critical",
    title: "The API server is open to the network without a key",
    summary: "Whoever reaches its port can use the agent's terminal. Newer Hermes Agent releases refuse to start it.",
    remediation: ["Put a long random API_SERVER_KEY in .env (openssl rand -hex 32), or set the host to 127.0.0.1."],
  }),
  webhook: defineCheck({
    id: "gateway.webhook-no-auth",
    severity: "high",
    title: "A webhook checks no signature",
    summary: "Whoever can post to it gives the agent orders. On loopback, that is any local program, proxy or tunnel.",
    remediation: ["Replace INSECURE_NO_AUTH with a long random secret, and give the sender the same one."],
  }),
};

const NO_AUTH = "INSECURE_NO_AUTH";

export function examineListeners(profile: Profile, problems: ProblemList): PostureIssue[] {
  return [...examineApiServer(profile), ...examineWebhooks(profile, problems)];
}

/** Whether the API server or the webhooks are switched on. They make a gateway even with no messaging platform. */
export function hasListener(profile: Profile): boolean {
  return ["api_server", "webhook"].some((platform) => switchesOf(platform, profile).includes(true));
}

/** What the platform's variable says about enabling it, and then its keys. */
function switchesOf(platform: string, profile: Profile): (boolean | undefined)[] {
  const places = [variableOf(profile, `${platform.toUpperCase()}_ENABLED`), ...keysOf(platform, "enabled", profile)];
  return places.map((each) => parseSwitch(textOf(each, profile)));
}

function examineApiServer(profile: Profile): PostureIssue[] {
  const switches = switchesOf("api_server", profile);
  const keyVariable = textOf(variableOf(profile, "API_SERVER_KEY"), profile);
  // A key alone switches the server on. Only if a variable does so do the variables win over config.yaml.
  const isByVariable = switches[0] === true || keyVariable !== "";
  if (!profile.isWhole || !(isByVariable || switches.includes(true))) return [];

  const [hostVariable, [hostKey]] = [variableOf(profile, "API_SERVER_HOST"), keysOf("api_server", "host", profile)];
  const host = isByVariable ? (hostVariable ?? hostKey) : (hostKey ?? hostVariable);
  const key = keyVariable || textOf(keysOf("api_server", "key", profile)[0], profile);
  if (!host || !isReachable(textOf(host, profile)) || !isPlaceholder(key)) return [];
  const fault = key === "" ? "is not set" : "is only a placeholder";
  return [issueAt(LISTENER_CHECKS.apiServer, host, `is not a loopback address, and API_SERVER_KEY ${fault}`)];
}

/** Whether other machines may reach an address. An empty one means every interface; an unfilled `${NAME}` tells nothing. */
function isReachable(address: string): boolean {
  const host = address.toLowerCase().replace(/^\[(.*)\]$/, "$1");
  if (host.includes("${") || isLocalName(host) || /^ip6-(?:localhost|loopback)$/.test(host)) return false;
  return !isAddress(host) || classify(host) !== "loopback";
}

function examineWebhooks(profile: Profile, problems: ProblemList): PostureIssue[] {
  const switches = switchesOf("webhook", profile);
  if (switches.includes(false) && !switches.includes(true)) return [];
  const sections = sectionsOf("webhook");
  const inConfig = profile
    .everything()
    .filter(({ name, keys }) => keys.at(-1) === "secret" && sections.some((each) => name.startsWith(`${each}.`)));
  const path = join(profile.home.profile, "webhook_subscriptions.json");
  const subscribed = problems.attempt(path, () => subscriptionsIn(path, profile)) ?? [];
  return [variableOf(profile, "WEBHOOK_SECRET") ?? [], inConfig, subscribed]
    .flat()
    .filter((secret) => textOf(secret, profile) === NO_AUTH)
    .map((secret) => issueAt(LISTENER_CHECKS.webhook, secret, `is ${NO_AUTH}`));
}

const Route = v.object({ secret: v.string() });

/** The secrets of the routes that were added while the gateway ran. */
function subscriptionsIn(path: string, profile: Profile): WrittenValue[] {
  const text = readTextIfPresent(path, 4 * MIB);
  if (!text?.trim()) return [];
  const routes = jsonAs(TableSchema, text);
  // The parser's own complaint could quote a secret.
  if (!routes) throw new FormatError("not a JSON object of webhook routes");
  return Object.entries(routes).flatMap(([name, route]) => {
    if (!v.is(Route, route)) return [];
    const line = async (): Promise<number> => {
      const at = text.indexOf(`"${NO_AUTH}"`, text.indexOf(JSON.stringify(name)));
      return text.slice(0, Math.max(0, at)).split("\n").length;
    };
    return [{ name: `${name}.secret`, value: route.secret, path, profile: profile.name, line }];
  });
}
