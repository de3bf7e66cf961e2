import { existsSync } from "node:fs";
import { type Config, type Home, lazyInstallBar, type Settings } from "../config/mod.ts";
import type { HttpClient } from "../guards/mod.ts";
import { causeOf, type Env } from "../platform/mod.ts";
import { quoted } from "../shell/mod.ts";
import { FeatureUnavailable, Setback } from "./errors.ts";
import { type Feature, featureNamed } from "./features.ts";
import { statusOf } from "./status.ts";
import { distributionsIn, findVenv, pendingFolder, type Venv } from "./venv.ts";

export interface EnsureOptions {
  readonly home: Home;
  readonly env: Env;
  readonly cwd: string;
  readonly now: Date;
  /** Called only if something has to be installed, so broken settings leave an installed feature usable. */
  readonly config: () => Promise<Config>;
  readonly client: () => Promise<HttpClient>;
  readonly warn: (message: string) => void;
  readonly onProgress?: (step: string) => void;
  /** Default: Hermes Agent's, or else the active one. */
  readonly venv?: string | undefined;
  /** A person asked for it, so only an administrator's setting forbids it. */
  readonly isExplicit?: boolean | undefined;
  readonly mayReplace?: boolean | undefined;
  readonly isDryRun?: boolean | undefined;
  readonly isOffline?: boolean | undefined;
}

export interface Change {
  readonly name: string;
  readonly version: string;
  /** The installed version that makes way for it. */
  readonly replaces: string | undefined;
}

export interface Ensured {
  readonly feature: string;
  readonly venv: string;
  /** What was installed, or in a dry run would be. Empty if the feature was there. */
  readonly changes: readonly Change[];
}

/** Makes sure that a feature's packages are in the venv. Throws a FeatureUnavailable, or a UsageError for an unknown name. */
export async function ensure(name: string, options: EnsureOptions): Promise<Ensured> {
  const feature = featureNamed(name);
  const venv = findVenv(options.venv, options);
  try {
    if (!venv)
      throw new Setback("no-venv", "found no venv of Hermes Agent's, and none is active; name one with --venv");
    const isPending = existsSync(pendingFolder(venv));
    if (!isPending && statusOf(feature, distributionsIn(venv.site)).state === "installed")
      return { feature: name, venv: venv.root, changes: [] };
    // Finishing a move needs no permission: its packages were vetted, and stopping would leave the venv broken.
    if (!isPending) await permitted(options);
    return await (await import("./_transaction.ts")).transact(feature, venv, options, () => permitted(options));
  } catch (error) {
    throw new FeatureUnavailable(name, setbackOf(error, venv), manualCommand(feature, venv));
  }
}

function setbackOf(error: unknown, venv: Venv | undefined): Setback {
  if (error instanceof Setback) return error;
  const pending = venv && pendingFolder(venv);
  const advice = pending && existsSync(pending) ? `. The next run tries to finish the install in ${pending}` : "";
  return new Setback("installer", causeOf(error) + advice);
}

/** Settings that cannot be read may well have said no. */
async function permitted({ config, env, isExplicit }: EnsureOptions): Promise<Settings> {
  const { settings, origins } = await config().catch((error: unknown): never => {
    throw new Setback("settings", `nothing is installed while the settings are broken: ${causeOf(error)}`);
  });
  if (!settings["security.allow_lazy_installs"] && origins["security.allow_lazy_installs"] === "managed")
    throw new Setback("disabled", "your administrator has switched installs off (security.allow_lazy_installs)");
  const bar = isExplicit ? undefined : lazyInstallBar(settings, env);
  if (bar) throw new Setback("disabled", `lazy installs are switched off (${bar})`);
  return settings;
}

function manualCommand({ pins }: Feature, venv: Venv | undefined): string {
  const hasPip = !venv || existsSync(`${venv.site}/pip`);
  const python = venv?.python ?? "python";
  const installer = hasPip ? [python, "-m", "pip", "install"] : ["uv", "pip", "install", "--python", python];
  return [...installer, ...pins.map(({ spec }) => spec)].map(quoted).join(" ");
}
