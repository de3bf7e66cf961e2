// Starts the feed's refresh in a process of its own.

import { existsSync, statSync } from "node:fs";
import { parse } from "node:path";
import type { Home } from "../../lib/config/home.ts";
import { spanMs } from "../../lib/config/values.ts";
import { isBehindFirewall } from "../../lib/firewall/nesting.ts";
import { causeOf } from "../../lib/platform/errors.ts";
import { type Context, isCompiled } from "./context.ts";

/** Starts a refresh of the feed if `security.auto_update` says that one is due. It does not wait for it. */
export async function refreshIfDue(context: Context): Promise<void> {
  const { home, env, now, offline, messages } = context;
  const maxAgeMs = spanMs((await context.config()).settings["security.auto_update"]);
  // The hermes that runs a firewall has already seen to the feed.
  if (maxAgeMs === 0 || offline || isBehindFirewall(env)) return;
  try {
    const { isRefreshDue } = await import("../../lib/supplychain/feed/refresh.ts");
    if (isRefreshDue(await homeToRefresh(context), maxAgeMs, now) && isOwn(home)) await start(context);
  } catch (error) {
    messages.warn(`the feed's refresh could not be started: ${causeOf(error)}`);
  }
}

/** The home whose feeds say whether a refresh is due. The administrator's feed cannot stand in for the user's snapshots. */
export async function homeToRefresh({ home, config }: Context): Promise<Home> {
  const { settings, origins } = await config();
  const key = "security.advisory_snapshots";
  return settings[key].length > 0 && origins[key] !== "managed" ? { ...home, managed: home.root } : home;
}

/** Whether the home is this account's. Under sudo, a refresh would leave files that its owner cannot read. */
function isOwn({ root }: Home): boolean {
  const owner = statSync(root, { throwIfNoEntry: false })?.uid;
  return owner === undefined || owner === (process.getuid?.() ?? owner);
}

async function start({ home, env }: Context): Promise<void> {
  const hermes = isCompiled() ? [process.execPath] : [process.execPath, Bun.main];
  const argv = [...hermes, "_refresh", ...(home.profile === home.root ? ["--profile", "default"] : [])];
  // A shell that ends at once leaves it an orphan. Else the program that `guard` becomes would have a child to wait for.
  const hasShell = existsSync("/bin/sh");
  const child = Bun.spawn(hasShell ? ["/bin/sh", "-c", '"$@" &', "hermes", ...argv] : argv, {
    cwd: parse(home.root).root,
    env: { ...env, HOME: home.user, HERMES_HOME: home.profile, HERMES_MANAGED_DIR: home.managed },
    stdio: ["ignore", "ignore", "ignore"],
    detached: true,
    windowsHide: true,
  });
  if (hasShell) await child.exited;
  else child.unref();
}
