import { isTable, type Table } from "../../platform/data.ts";
import type { HookChange, HookSite } from "../target.ts";
import { type FileText, forgetOriginal, originalOf, rememberOriginal } from "../undo.ts";
import { commandFor, hasEntries, nextToInstall, nextToUninstall } from "./_entries.ts";
import { inspect } from "./_inspect.ts";
import { naming, type Store, storeFor } from "./_store.ts";
import type { Agent } from "./agent.ts";

export function install(agent: Agent, site: HookSite): Promise<HookChange> {
  const store = storeFor(agent, site);
  const { path } = store;
  return naming(path, async () => {
    const command = commandFor(agent, site);
    const { before, after } = await store.apply((settings) => nextToInstall(settings, agent, command));
    const changed = after !== before;
    const original = hasEntries(store.parse(before), agent) ? originalOf(site.home, path, before ?? "") : before;
    if (changed && original !== undefined) rememberOriginal(site.home, path, original, after ?? "");
    const notes = [
      ...inspect(agent, site, store).caveats.map(({ message }) => message),
      ...(site.isProject
        ? [`The hook starts ${site.executable}, so commit it only if everyone has hermes there.`]
        : []),
      ...(process.platform === "win32"
        ? [`On Windows this guards nothing unless ${agent.title} starts its hooks in Git Bash.`]
        : []),
      ...(changed ? [`A ${agent.title} session that is already open may need a restart.`] : []),
    ];
    return { path, changed, notes };
  });
}

export function uninstall(agent: Agent, site: HookSite): Promise<HookChange> {
  const store = storeFor(agent, site);
  const { path } = store;
  return naming(path, async () => {
    const { before, after } = await store.apply((settings) => nextToUninstall(settings, agent));
    const original = originalOf(site.home, path, before ?? "");
    if (original !== undefined && original !== after && meanTheSame(store, agent, original, after))
      await store.swap(after, original);
    forgetOriginal(site.home, path);
    return { path, changed: after !== before, notes: [] };
  });
}

/** Whether two texts differ only in layout and empty sections. Restoring the original must change no setting. */
function meanTheSame({ parse }: Store, { layout }: Agent, original: FileText, cleaned: FileText): boolean {
  const essence = (content: FileText): Table => {
    const { hooks, ...others } = parse(content);
    const events = Object.entries(isTable(hooks) ? hooks : {});
    const inUse = events.filter(([, list]) => list !== null && !Bun.deepEquals(list, []));
    return { ...layout.header, ...others, hooks: Object.fromEntries(inUse) };
  };
  return Bun.deepEquals(essence(original), essence(cleaned));
}
