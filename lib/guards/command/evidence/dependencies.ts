import { dirname, join } from "node:path";
import { isWithin, statOf, upwards } from "../../../platform/paths.ts";
import { literal } from "../../../shell/words.ts";
import type { Loss } from "../rule.ts";
import type { Scene } from "./scene.ts";
import { isScratchPlace } from "./scratch.ts";

/** Arguments and variables that point a package manager away from the project. */
const ELSEWHERE =
  /^(?:-[a-zA-Z]*[gCp][a-zA-Z]*|global|tool|--(?:g|loc|prefix|cwd|dir|system|python|user|target|break|root).*)$/;
const SETTING = /^(?:npm_config_|pip_|uv_|yarn_|virtual_env$)/i;

/** Nothing is lost by removing a dependency of the project, since its manifest or lock file says how to get it back. */
export function lossByUninstall(scene: Scene): Loss {
  const { call, steps, project, context } = scene;
  const { program, args, argv } = call;
  const folder = scene.placeOf(literal("."), true);
  const isSet = [call, ...steps].some(({ env }) => env.keys().some((name) => SETTING.test(name)));
  if (folder === undefined || isSet || args.some((arg) => ELSEWHERE.test(arg) || arg.includes("\uFFFF")))
    return undefined;
  const isOwn = (place: string | undefined): place is string =>
    place !== undefined &&
    place !== context.host.home.user &&
    (isScratchPlace(place, scene) || (project !== undefined && isWithin(place, project)));
  const nearest = (name: string): string | undefined => upwards(folder).find((each) => statOf(join(each, name)));
  if (/^(?:npm|pnpm|yarn|bun)$/.test(program)) return isOwn(nearest("package.json") ?? folder) ? [] : undefined;
  if (!/^(?:pip3?|python3?|uv)$/.test(program)) return undefined;

  const above = (text: string): string | undefined => scene.placeOf(literal(dirname(dirname(text))), true);
  const activation = steps.findLast((step) => /^(?:source|\.|deactivate|conda)$/.test(step.program));
  const path = argv[0]?.text.includes("/") && program !== "uv" ? argv[0].text : undefined;
  const script =
    activation?.cwd === call.cwd && activation.args[0]?.endsWith("/bin/activate") ? activation.args[0] : "";
  const { VIRTUAL_ENV, CONDA_PREFIX } = context.host.env;
  const found = program === "uv" && !CONDA_PREFIX ? join(nearest(".venv") ?? "/", ".venv") : undefined;
  const environment = path ? above(path) : activation ? (script ? above(script) : undefined) : (VIRTUAL_ENV ?? found);
  if (!isOwn(environment) || context.isInAgent(environment)) return undefined;
  return isScratchPlace(environment, scene) || statOf(join(environment, "pyvenv.cfg")) ? [] : undefined;
}
