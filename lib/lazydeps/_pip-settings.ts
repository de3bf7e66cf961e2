// pip takes any of its options from a file or a variable, even `target` and `requirement`. So its settings are read
// here, and only those that say where packages come from are passed on.

import type { Env } from "../platform/env.ts";
import { FormatError } from "../platform/errors.ts";
import { PIP_SETTINGS, pipOptions } from "../supplychain/ecosystems/pypi/settings.ts";
import type { SettingsFormat, SettingsLayer } from "../supplychain/ecosystems/settings.ts";
import { readSettings } from "../supplychain/ecosystems/settings.ts";
import type { Job } from "./_installer.ts";

const PASSED_ON =
  /^PIP_(?:(?:EXTRA_)?INDEX_URL|NO_INDEX|FIND_LINKS|TRUSTED_HOST|(?:CLIENT_)?CERT|PROXY|KEYRING_PROVIDER|(?:DEFAULT_)?TIMEOUT|(?:NO_)?CACHE_DIR|(?:BUILD_)?CONSTRAINT|UPLOADED_PRIOR_TO)$/;

/** The operator's settings for pip that may have a say, as the variables that stand for them. */
export function pipSettings(job: Job): Env {
  const options = Object.entries(pipOptions(layersFor(PIP_SETTINGS, job)));
  const variables = options.map(([key, value]) => [`PIP_${key.toUpperCase().replaceAll("-", "_")}`, value] as const);
  return Object.fromEntries(variables.filter(([name]) => PASSED_ON.test(name)));
}

/** An installer's settings, without those of the current folder. A file that cannot be read stops the install. */
export function layersFor(format: SettingsFormat, { env, userHome, venv }: Job): SettingsLayer[] {
  const layers = readSettings(format, { env, userHome, venv: venv.root });
  const broken = layers.find(({ problem }) => problem);
  if (broken) throw new FormatError(`${broken.path}: ${broken.problem}`);
  return layers;
}
