import { type WrittenValue, wordOf } from "../config/written.ts";
import { statOf } from "../platform/paths.ts";
import { didYouMean } from "../platform/prose.ts";
import { platformNames } from "./gateway.ts";
import { type Grant, grantsOf, type Step, WITHOUT_USERS } from "./grants.ts";
import { type Sender, sameUserAs } from "./identity.ts";
import { pathIn } from "./pairing/store.ts";
import { type GatewayFiles, type Platform, platformOf } from "./platform.ts";
import { REPLIES, type Reception, receptionOn } from "./strangers.ts";

/** The gateway's answer to a person's direct message. */
export interface Admission {
  readonly isAdmitted: boolean;
  readonly step: Step | "authenticated" | "default-deny";
  readonly setting?: WrittenValue | undefined;
  /** The deciding step, in a sentence. */
  readonly reason: string;
  /** What a sender who is not admitted gets. */
  readonly reception?: Reception;
  /** The ways in that remain for such a sender, as sentences. Files cannot tell who has a role or is in a group. */
  readonly otherWays: readonly string[];
  /** What else would surprise whoever asked. */
  readonly notes: readonly string[];
}

/** Follows the gateway's order for one sender, to the first step that admits. */
export function admissionOf(sender: Sender, files: GatewayFiles): Admission {
  if (WITHOUT_USERS.has(sender.platform)) {
    const reason = `${sender.platform} has no list of users: whoever has its key or secret is admitted.`;
    return { isAdmitted: true, step: "authenticated", reason, otherWays: [], notes: [] };
  }
  const platform = platformOf(sender.platform, files);
  const names = namesSender(sender, files);
  const grants = grantsOf(platform, files).filter(
    (grant) => !["users", "members"].includes(grant.of) || grant.ids === "anyone" || names(grant),
  );
  const notes = notesOn(platform, files);

  const deciding = grants.find(({ of, shadowedBy }) => of === "users" && !shadowedBy);
  if (deciding) {
    const { step, setting } = deciding;
    if (step === "pairing") notes.push(...keptByRoot(sender, files));
    return { isAdmitted: true, step, setting, reason: `${reasonFor(deciding)}.`, otherWays: [], notes };
  }
  const reception = receptionOn(platform, files);
  const cause = reception.setting ? `because of ${placed(reception.setting)}` : "by default";
  return {
    isAdmitted: false,
    step: "default-deny",
    reason: `No flag, pairing or list admits this sender. A direct message gets ${REPLIES[reception.behavior]}, ${cause}.`,
    reception,
    otherWays: grants.flatMap(otherWayBy),
    notes: [...grants.flatMap(shadowOver), ...notes],
  };
}

/** Whether someone has listed or paired this very sender. A gateway that is open to all knows nobody. */
export function isKnown(sender: Sender, files: GatewayFiles): boolean {
  const names = namesSender(sender, files);
  return grantsOf(platformOf(sender.platform, files), files).some((grant) => grant.of === "users" && names(grant));
}

function namesSender(sender: Sender, { profile, problems }: GatewayFiles): (grant: Grant) => boolean {
  const isSender = sameUserAs(sender, profile.home.profile, problems);
  // A list, unlike pairing, also matches the part of an id before its @.
  const localPart = sender.id.split("@")[0];
  return ({ ids, step }) =>
    ids !== "anyone" && ids.some((id) => isSender(id) || (step !== "pairing" && id === localPart));
}

function placed({ name, path, isEnvironment }: WrittenValue): string {
  return `${name} in ${isEnvironment ? "this shell's environment" : path}`;
}

function reasonFor({ setting, ids }: Grant): string {
  if (!setting) return "Pairing has approved this sender";
  return `${placed(setting)} ${ids === "anyone" ? "lets anyone in" : "lists this sender"}`;
}

const CONDITIONS: Readonly<Record<Exclude<Grant["of"], "users">, string>> = {
  members: "in groups",
  chats: "in a listed group",
  roles: "with a listed role",
  bots: "if it is a bot",
};

function otherWayBy({ of, setting }: Grant): string[] {
  return of === "users" || !setting ? [] : [`The sender is admitted ${CONDITIONS[of]}, by ${placed(setting)}.`];
}

function shadowOver(grant: Grant): string[] {
  const { shadowedBy } = grant;
  return shadowedBy ? [`${reasonFor(grant)}, but the gateway ignores it while ${shadowedBy.name} is set.`] : [];
}

/** Hermes Agent's own `pairing approve`, run by `docker exec`, leaves a file that the container's gateway cannot read. */
function keptByRoot({ platform }: Sender, { store, profile }: GatewayFiles): string[] {
  const path = pathIn(store.active, platform, "approved");
  const [file, owner] = [statOf(path), statOf(profile.home.profile)?.uid];
  if (file?.uid !== 0 || !owner || file.mode & 0o044) return [];
  return [`Only root can read ${path}, so a gateway that runs as uid ${owner} ignores it. Change its owner.`];
}

function notesOn({ name, connection, dmPolicies: [policy] }: Platform, files: GatewayFiles): string[] {
  const notes: string[] = [];
  if (!connection) {
    const known = platformNames(files);
    notes.push(
      `Nothing in this profile's files connects ${name}.${known.includes(name) ? "" : didYouMean(name, known)}`,
    );
  }
  if (policy && wordOf(policy) === "disabled")
    notes.push(`${placed(policy)} is disabled, so the platform's adapter may pass on no direct message at all.`);
  return notes;
}
