import * as v from "valibot";
import { LenientText } from "../../platform/data.ts";
import type { Sender } from "../identity.ts";
import type { GatewayFiles } from "../platform.ts";
import { limitsPathIn, lockedPlatforms, lockedUntil } from "./_lockout.ts";
import { liveRequest } from "./_requests.ts";
import { type FileKind, filesOf, Moment, mergedEntries, platformsIn, readStoreFile } from "./store.ts";

interface NamedSender extends Sender {
  readonly name: string;
}

/** What a store holds, without any code or hash. */
export interface PairingListing {
  readonly pending: readonly (NamedSender & { readonly since: Date; readonly isLegacy: boolean })[];
  readonly approved: readonly (NamedSender & { readonly since: Date | undefined })[];
  readonly lockouts: readonly { readonly platform: string; readonly until: Date }[];
}

// The gateway admits by the key alone, whatever the entry holds.
const ApprovedUser = v.fallback(
  v.object({ user_name: LenientText, approved_at: v.fallback(v.optional(Moment), undefined) }),
  {},
);

/** Lists the requests that have not expired, the approved users and the lockouts. It writes nothing. */
export function listPairings({ store, problems }: GatewayFiles, when: Date): PairingListing {
  const now = when.getTime() / 1000;
  const rows = (kind: FileKind): { platform: string; key: string; entry: unknown }[] =>
    platformsIn(store.merged, kind, problems).flatMap((platform) =>
      [...mergedEntries(filesOf(store.merged, platform, kind, problems))].map(([key, entry]) => ({
        platform,
        key,
        entry,
      })),
    );
  const limits = mergedEntries(
    store.merged.map(limitsPathIn).flatMap((path) => problems.attempt(path, () => readStoreFile(path)) ?? []),
  );
  return {
    pending: rows("pending").flatMap(({ platform, entry }) => {
      const request = liveRequest(entry, now);
      if (!request) return [];
      const { user_id: id, user_name: name = "", created_at, hash, salt } = request;
      return [{ platform, id, name, since: new Date(created_at * 1000), isLegacy: !hash || !salt }];
    }),
    approved: rows("approved").map(({ platform, key: id, entry }) => {
      const { user_name: name = "", approved_at } = v.parse(ApprovedUser, entry);
      return { platform, id, name, since: approved_at ? new Date(approved_at * 1000) : undefined };
    }),
    lockouts: lockedPlatforms(limits).flatMap((platform) => {
      const until = lockedUntil(limits, platform, now);
      return until ? [{ platform, until: new Date(until * 1000) }] : [];
    }),
  };
}
