import { join } from "node:path";
import { parseToml, valueAt } from "../../platform/data.ts";
import { isPresent, landingPath } from "../../platform/paths.ts";
import type { HookSite } from "../target.ts";
import { callInEnvelope, permissionReply, shellEnvelope } from "./_envelope.ts";
import { isOnPath } from "./_presence.ts";
import { folderIn, Layers, note, obstacle, projectRoot } from "./_switches.ts";
import type { Agent, Caveat, InstalledHook } from "./agent.ts";
import { claude } from "./claude.ts";
import { read, shell, write } from "./tools.ts";

function codexHome(site: HookSite): string {
  return folderIn("CODEX_HOME", site) ?? join(site.home.user, ".codex");
}

/** Whether Codex trusts the hook. It records that in the user's config.toml, by file and position, with a digest. */
function trustOf(user: Layers, { path, position }: InstalledHook): Caveat {
  const [state] = [path, landingPath(path)].flatMap((file) =>
    user.all("hooks", "state", [file, "pre_tool_use", ...position].join(":")),
  );
  if (valueAt(state?.value, "enabled") === false)
    return obstacle("The hook is switched off in Codex: start codex, type /hooks and switch it on.");
  return valueAt(state?.value, "trusted_hash") === undefined
    ? obstacle("Codex skips a hook until you trust it: start codex, type /hooks and trust this one.")
    : note("Codex has trusted a hook in this place. If the hook has changed since, trust it again in /hooks.");
}

export const codex: Agent = {
  name: "codex",
  title: "Codex",
  // Codex takes "ask" for a broken hook, and runs the call.
  callIn: (payload) => callInEnvelope(payload, false),
  tools: {
    Bash: shell,
    shell,
    shell_command: shell,
    local_shell: shell,
    exec_command: shell,
    apply_patch: write,
    view_image: read,
  },
  reply: permissionReply,
  shellPayload: shellEnvelope("PreToolUse", "Bash"),

  isPresent: (site) => isPresent(codexHome(site)) || isOnPath(site, "codex"),
  userFile: (site) => join(codexHome(site), "hooks.json"),
  projectFile: ".codex/hooks.json",
  layout: { ...claude.layout, cannotRead: ["comments or trailing commas", "a byte-order mark"] },
  caveats(site, installed) {
    const userConfig = join(codexHome(site), "config.toml");
    const layers = new Layers([join(projectRoot(site), ".codex/config.toml"), userConfig], parseToml);
    return [
      ...layers.offIf(false, "features", "hooks"),
      trustOf(new Layers([userConfig], parseToml), installed),
      ...(site.isProject ? [note("Codex reads a project's hooks only if you trust the project.")] : []),
      ...layers.notes,
    ];
  },
};
