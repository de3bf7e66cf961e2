// What stands between a commit and hermes' lines. It is all read and none of it run, since it may be the checkout's.
import { accessSync, constants, existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { Env } from "../../platform/env.ts";
import { displayPath } from "../../platform/paths.ts";
import { namesIn } from "../../platform/read.ts";
import type { HookSite } from "../target.ts";
import type { HookLayout } from "./_layout.ts";
import { lefthookConfigs, settingsIn } from "./_lefthook.ts";
import { aboveSnippet, mayBeSkipped, scriptAt } from "./_script.ts";

const RUNS_HUSKY_9 = /\/h"?\s*$/m;
const RUNS_HUSKY_8 = /\/husky\.sh"?\s*$/m;
const SWITCHES_HUSKY_OFF = /^(?:export +)?HUSKY=["']?0\b/m;

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** Why the hook will not run, although it is installed. */
export function obstaclesIn(layout: HookLayout, site: HookSite): string[] {
  const { live, script, active, lefthook } = layout;
  const idle = [live, script ?? live].find((path) => !isExecutable(path));
  if (idle) return [`git cannot run ${displayPath(idle, site.cwd)}: it is missing or not executable.`];
  if (active === lefthook) return lefthookObstacles(layout, site);
  const shown = displayPath(active, site.cwd);
  return [
    ...(mayBeSkipped(scriptAt(active))
      ? [`Lines above hermes' in ${shown} may skip them; install the hook again.`]
      : []),
    ...huskyObstacles(layout, site),
  ];
}

function huskyObstacles({ live, active, husky }: HookLayout, { env, cwd }: HookSite): string[] {
  const text = scriptAt(live);
  if (active !== husky) return RUNS_HUSKY_8.test(aboveSnippet(text)) ? huskySwitches(env) : [];
  const runner = join(dirname(live), RUNS_HUSKY_8.test(text) ? "husky.sh" : "h");
  if ((RUNS_HUSKY_9.test(text) || RUNS_HUSKY_8.test(text)) && existsSync(runner)) return huskySwitches(env);
  return [`${displayPath(live, cwd)} does not start husky; run husky again.`];
}

function huskySwitches({ HUSKY, HOME = "", XDG_CONFIG_HOME }: Env): string[] {
  const startUpFiles = [join(XDG_CONFIG_HOME || join(HOME, ".config"), "husky/init.sh"), join(HOME, ".huskyrc")];
  const places = [
    ...(HUSKY === "0" ? ["the environment"] : []),
    ...startUpFiles.filter((path) => SWITCHES_HUSKY_OFF.test(scriptAt(path))),
  ];
  return places.map((place) => `HUSKY=0 in ${place} switches husky's hooks off.`);
}

function lefthookObstacles(layout: HookLayout, { env, cwd }: HookSite): string[] {
  const { LEFTHOOK = "", LEFTHOOK_EXCLUDE = "", LEFTHOOK_CONFIG } = env;
  const configs = lefthookConfigs(layout.root);
  const checks: readonly (readonly [isOff: boolean, why: string])[] = [
    [/^(?:0|false)$/.test(LEFTHOOK), `LEFTHOOK=${LEFTHOOK} switches lefthook off.`],
    [LEFTHOOK_EXCLUDE.split(",").includes("hermes"), "LEFTHOOK_EXCLUDE leaves hermes out."],
    [
      !!LEFTHOOK_CONFIG && !configs.includes(resolve(layout.root, LEFTHOOK_CONFIG)),
      "LEFTHOOK_CONFIG has lefthook read another config.",
    ],
    [!findsLefthook(layout, env), "lefthook is not on PATH, and without it its hook lets every commit pass."],
    ...configs.map(
      (path) =>
        [settingsIn(path, layout.hook).isOff, `${displayPath(path, cwd)} switches hermes' command off.`] as const,
    ),
  ];
  return checks.flatMap(([isOff, why]) => (isOff ? why : []));
}

/** Whether lefthook is in one of the first places that its hook tries, such as the path it was installed from. */
function findsLefthook({ live, root }: HookLayout, { LEFTHOOK_BIN, PATH = "" }: Env): boolean {
  const recorded = scriptAt(live).match(/(?<=elif "?)\/.*?(?="? -h )/gm) ?? [];
  const isPackaged = ["node_modules", "node_modules/@evilmartians"].some((folder) =>
    namesIn(join(root, folder)).some((name) => name.startsWith("lefthook")),
  );
  return isPackaged || [LEFTHOOK_BIN || "lefthook", ...recorded].some((name) => Bun.which(name, { PATH }));
}

/** What may keep the hook from running for some commits, or later on. */
export function caveatsIn({ hook, root, active, lefthook, otherHuskies }: HookLayout, { cwd }: HookSite): string[] {
  const conditional =
    active === lefthook ? lefthookConfigs(root).filter((path) => settingsIn(path, hook).isConditional) : [];
  return [
    ...conditional.map((path) => `${displayPath(path, cwd)} sets conditions, so lefthook may skip some commits.`),
    ...otherHuskies.map((path) => `If husky is set up for ${displayPath(path, cwd)} later, install the hook again.`),
  ];
}
