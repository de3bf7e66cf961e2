import type { UserContext } from "../../config/home.ts";
import type { UnreadableList } from "../../config/written.ts";
import { readGatewayFiles } from "../gateway.ts";
import { removeFrom, withStoreLock } from "./_write.ts";
import { filesOf, platformsIn } from "./store.ts";

/** Drops every pending request, and counts them. Lockouts stay, and so does a broken file. */
export function clearPending(user: UserContext): Promise<{ cleared: number; problems: UnreadableList }> {
  return withStoreLock(user.home, async () => {
    const { store, problems } = await readGatewayFiles(user);
    let cleared = 0;
    for (const platform of platformsIn(store.all, "pending", problems))
      cleared += removeFrom(filesOf(store.all, platform, "pending", problems), () => true, user.home).size;
    return { cleared, problems };
  });
}
