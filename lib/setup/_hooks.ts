// The protections that are hooks: the shims, git's and each agent's.

import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { hermesAgent } from "../hooks/agents/hermes-agent.ts";
import { AGENTS, targetFor } from "../hooks/agents/table.ts";
import { GLOBAL_GIT_TARGET, globalGitConfigPath } from "../hooks/git/global.ts";
import type { HookTarget } from "../hooks/target.ts";
import { NotInstalled } from "../hooks/target.ts";
import { causeOf } from "../platform/errors.ts";
import { findProgram } from "../platform/programs.ts";
import { namesIn } from "../platform/read.ts";
import type { Protection } from "./protection.ts";
import { shortPath } from "./protection.ts";
import { shimFolder, shimsIn } from "./shell/shims.ts";
import { shellsHere } from "./shell/startup-files.ts";
import { SHELL_TARGET } from "./shell/target.ts";

/** A hook as a protection. `install` holds the words that follow `hook install`. */
function hookProtection(
  target: HookTarget,
  install: string,
  parts: Pick<Protection, "name" | "title" | "isPresent" | "isPerProfile" | "file" | "describe">,
): Protection {
  return {
    ...parts,
    async turnOn(site) {
      const { changed, notes } = await target.install(site);
      // Said in the same words for every agent, it is shown once.
      const general = notes.map((note) => note.replace(`A ${parts.title} session`, "An agent's session"));
      return { result: changed ? "on" : "already on", notes: general };
    },
    turnOff: async (site) => (await target.uninstall(site)).notes,
    async check(site) {
      try {
        const { path, trials, obstacles, notes } = await target.test(site);
        const wrong = trials.flatMap(({ input, answer, isRight }) => (isRight ? [] : [`${input}: ${answer}`]));
        const [fault] = [...obstacles, ...wrong];
        // Installing again does not lift what an agent's own settings put in the way.
        const needsPerson =
          wrong.length === 0 && AGENTS.some(({ name }) => name === parts.name) && !fault?.includes("hook install");
        const mend = `hook ${needsPerson ? "test" : "install"} ${install}`;
        if (fault) return { state: "broken", detail: fault, mend };
        return {
          state: "on",
          detail:
            parts.name === "shell"
              ? [shimsIn(path).join(", ") || "no package manager yet", ...notes].join(". ")
              : shortPath(path, site),
        };
      } catch (error) {
        if (error instanceof NotInstalled)
          return { state: "off", detail: "not installed", mend: `hook install ${install}` };
        return { state: "broken", detail: causeOf(error), mend: `hook install ${install}` };
      }
    },
  };
}

const shims = hookProtection(SHELL_TARGET, "shell", {
  name: "shell",
  title: "Install firewall",
  isPresent: (site) => process.platform !== "win32" && shellsHere(site).length > 0,
  describe(site) {
    const files = shellsHere(site).flatMap((shell) => shell.files.map((path) => shortPath(path, site)));
    return `shims in ${shortPath(shimFolder(site.home), site)}, and a line in ${files.join(", ")}`;
  },
});

/** The shims, which protect little if the settings turn the firewall off. */
export const SHIMS: Protection = {
  ...shims,
  async check(site) {
    const health = await shims.check(site);
    if (health.state !== "on") return health;
    const { settings, origins } = await site.config();
    if (settings["security.firewall.enabled"]) return health;
    if (origins["security.firewall.enabled"] === "managed")
      return { state: "off", detail: "your administrator has turned it off", mend: null, isDeclined: true };
    return {
      state: "broken",
      detail: "security.firewall.enabled is false",
      mend: "config unset security.firewall.enabled",
    };
  },
};

const commitHook = hookProtection(GLOBAL_GIT_TARGET, "git --global", {
  name: "git",
  title: "Commit hook",
  isPresent: ({ env }) => findProgram("git", env) !== undefined,
  describe: (site) => `for every repository, through ${shortPath(globalGitConfigPath(site), site)}`,
});

/** The commit hook. A repository with a hooks folder of its own, as husky makes, is mentioned, and is no fault of the hook's. */
export const COMMIT_HOOK: Protection = {
  ...commitHook,
  async check(site) {
    const health = await commitHook.check({ ...site, cwd: "/" });
    const here = health.state === "on" && !site.isQuick ? await commitHook.check({ ...site, isQuick: true }) : health;
    return here.state === health.state ? health : { ...health, detail: `but not here. ${here.detail}` };
  },
};

/** An agent's hook whose test leaves the audit log alone: the sample that it must refuse is judged in a scratch home. */
function unlogged(target: HookTarget): HookTarget {
  return {
    ...target,
    async test(site) {
      const quick = await target.test({ ...site, isQuick: true });
      if (site.isQuick) return quick;
      const scratch = mkdtempSync(join(tmpdir(), "hermes-trial-"));
      try {
        // The hook may name a profile.
        for (const name of namesIn(join(site.home.root, "profiles")))
          mkdirSync(join(scratch, "profiles", name), { recursive: true });
        const { trials } = await target.test({ ...site, env: { ...site.env, HERMES_HOME: scratch } });
        return { ...quick, trials: [...quick.trials, ...trials] };
      } finally {
        rmSync(scratch, { recursive: true, force: true });
      }
    },
  };
}

export const AGENT_HOOKS: readonly Protection[] = AGENTS.map((agent) =>
  hookProtection(unlogged(targetFor(agent)), agent.name, {
    name: agent.name,
    title: agent.title,
    isPresent: agent.isPresent,
    isPerProfile: agent === hermesAgent,
    file: agent.userFile,
    describe: (site) => `a hook in ${shortPath(agent.userFile(site), site)}`,
  }),
);
