import { existsSync } from "node:fs";
import type { Home, UserContext } from "../../config/home.ts";
import type { UnreadableList } from "../../config/written.ts";
import { Failure, failingAs } from "../../platform/errors.ts";
import { readGatewayFiles } from "../gateway.ts";
import { type Sender, sameUserAs, storedId } from "../identity.ts";
import type { GatewayFiles } from "../platform.ts";
import { afterFailure, limitsPathIn, lockedUntil } from "./_lockout.ts";
import { changeAllowlist } from "./_mirror.ts";
import { hasCode, liveRequest, type PairingRequest } from "./_requests.ts";
import { removeFrom, save, withStoreLock } from "./_write.ts";
import { PLAIN_ID } from "./env-list.ts";
import { mergedEntries, pathIn, readStoreFile, type StoreFile } from "./store.ts";

interface Approved {
  readonly result: "approved";
  readonly id: string;
  readonly name: string;
  /** The variable in `.env` to which the id was added. */
  readonly allowlist: string | undefined;
  readonly problems: UnreadableList;
}

export type Approval =
  | Approved
  | { readonly result: "wrong-code"; readonly triesLeft: number }
  | { readonly result: "locked-out"; readonly until: Date };

/** Admits whoever was given this code. Every file is read before any is written, so a broken one changes nothing. */
export function approve(platform: string, code: string, user: UserContext, when: Date): Promise<Approval> {
  const { home } = user;
  const now = when.getTime() / 1000;
  return withStoreLock(home, async () => {
    const files = await readGatewayFiles(user);
    const { store } = files;
    const limits = mergedEntries(store.merged.map((folder) => mustRead(limitsPathIn(folder))));
    const pending = store.merged.map((folder) => mustRead(pathIn(folder, platform, "pending")));
    const approved = mustRead(pathIn(store.active, platform, "approved"));

    const until = lockedUntil(limits, platform, now);
    if (until) return { result: "locked-out", until: new Date(until * 1000) };
    const [match] = [...mergedEntries(pending)].flatMap(([key, entry]) => {
      const request = liveRequest(entry, now);
      return request && hasCode(request, code) ? [{ key, request }] : [];
    });
    // The user is saved before the request goes, so that a failure in between leaves the code usable.
    const approval = match
      ? admit(platform, match.request, approved, files, now)
      : miss(platform, limits, store.active, home, now);
    removeFrom(pending, (key, entry) => key === match?.key || !liveRequest(entry, now), home);
    return approval;
  });
}

function mustRead(path: string): StoreFile {
  return failingAs(Failure, path, () => readStoreFile(path));
}

function miss(platform: string, before: StoreFile["entries"], folder: string, home: Home, now: number): Approval {
  if (!existsSync(folder)) throw new Failure(`nobody has asked to pair: there is no ${folder}`);
  const { limits, triesLeft } = afterFailure(before, platform, now);
  save({ path: limitsPathIn(folder), entries: limits }, home);
  return { result: "wrong-code", triesLeft };
}

function admit(platform: string, request: PairingRequest, file: StoreFile, files: GatewayFiles, now: number): Approved {
  const { profile, problems } = files;
  const sender: Sender = { platform, id: request.user_id };
  const [id, name] = [storedId(sender), request.user_name ?? ""];
  const isSender = sameUserAs(sender, profile.home.profile, problems);
  const others = [...file.entries].filter(([key]) => !isSender(key));
  save({ ...file, entries: new Map(others).set(id, { user_name: name, approved_at: now }) }, profile.home);
  // Pairing admits by itself, so an id that would be more than one entry is simply not copied.
  const allowlist = changeAllowlist(platform, files, (ids) =>
    !PLAIN_ID.test(id) || ids.includes("*") || ids.some(isSender) ? ids : [...ids, id],
  );
  return { result: "approved", id, name, allowlist, problems };
}
