import type { UserContext } from "../../config/home.ts";
import type { UnreadableList } from "../../config/written.ts";
import { type Admission, admissionOf } from "../admission.ts";
import { readGatewayFiles } from "../gateway.ts";
import { type Sender, sameUserAs } from "../identity.ts";
import { changeAllowlist } from "./_mirror.ts";
import { removeFrom, withStoreLock } from "./_write.ts";
import { filesOf } from "./store.ts";

interface Revocation {
  readonly wasPaired: boolean;
  /** The variable in `.env` from which the id was removed. */
  readonly allowlist: string | undefined;
  /** The gateway's answer to the sender from now on. */
  readonly admission: Admission;
  readonly problems: UnreadableList;
}

/** Takes an approval back. A broken file is a problem, but does not keep the user in the others. */
export function revoke(sender: Sender, user: UserContext): Promise<Revocation> {
  const { home } = user;
  return withStoreLock(home, async () => {
    const files = await readGatewayFiles(user);
    const { store, problems } = files;
    const isSender = sameUserAs(sender, home.profile, problems);
    const approved = filesOf(store.all, sender.platform, "approved", problems);
    const wasPaired = approved.some(({ entries }) => entries.keys().some(isSender));
    // The list goes first: a revoke that is cut short can then be run again.
    const allowlist = wasPaired
      ? changeAllowlist(sender.platform, files, (ids) => ids.filter((id) => id === "*" || !isSender(id)))
      : undefined;
    removeFrom(approved, isSender, home);
    return { wasPaired, allowlist, admission: admissionOf(sender, await readGatewayFiles(user)), problems };
  });
}
