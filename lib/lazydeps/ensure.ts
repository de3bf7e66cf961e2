import { existsSync } from "node:fs";
import { lazyInstallBlocker } from "../config/load.ts";
import type { Settings } from "../config/schema.ts";
import { causeOf } from "../platform/errors.ts";
import { quoted } from "../shell/words.ts";
import { FeatureUnavailable, InstallFailure } from "./errors.ts";
import { type Feature, featureNamed } from "./features.ts";
import { statusOf } from "./status.ts";
import type { Ensured, EnsureOptions } from "./types.ts";
import { findDestination, packagesOf, pendingFolder, placesOf, type Venv } from "./venv.ts";

/** Makes sure that a feature's packages are in the venv. Throws a FeatureUnavailable, or a UsageError for an unknown name. */
export async function ensure(name: string, options: EnsureOptions): Promise<Ensured> {
  const feature = featureNamed(name);
  const venv = findDestination(options.venv, options);
  try {
    if (!venv)
      throw new InstallFailure("no-venv", "found no venv of Hermes Agent's, and none is active; name one with --venv");
    const isPending = existsSync(pendingFolder(venv));
    if (!isPending && statusOf(feature, packagesOf(venv)).state === "installed")
      return { feature: name, ...placesOf(venv), changes: [] };
    // Finishing a move needs no permission: its packages were vetted, and stopping would leave the venv broken.
    if (!isPending) await permitted(options, venv);
    return await (await import("./_transaction.ts")).transact(feature, venv, options, () => permitted(options, venv));
  } catch (error) {
    throw new FeatureUnavailable(name, failureOf(error, venv), manualCommand(feature, venv));
  }
}

function failureOf(error: unknown, venv: Venv | undefined): InstallFailure {
  if (error instanceof InstallFailure) return error;
  const pending = venv && pendingFolder(venv);
  const advice = pending && existsSync(pending) ? `. The next run tries to finish the install in ${pending}` : "";
  return new InstallFailure("installer", causeOf(error) + advice);
}

/** The settings, if they allow this install. It throws if they cannot be read, since they may well have said no. */
async function permitted({ config, env, isExplicit }: EnsureOptions, { sealed }: Venv): Promise<Settings> {
  const { settings, origins } = await config().catch((error: unknown): never => {
    throw new InstallFailure("settings", `nothing is installed while the settings are broken: ${causeOf(error)}`);
  });
  if (!settings["security.allow_lazy_installs"] && origins["security.allow_lazy_installs"] === "managed")
    throw new InstallFailure("disabled", "your administrator has switched installs off (security.allow_lazy_installs)");
  // The variable seals the venv, which an install into a target leaves alone.
  const bar = isExplicit ? undefined : lazyInstallBlocker(settings, sealed ? {} : env);
  if (bar) throw new InstallFailure("disabled", `lazy installs are switched off (${bar})`);
  return settings;
}

function manualCommand({ pins }: Feature, venv: Venv | undefined): string {
  const hasPip = !venv || existsSync(`${(venv.sealed ?? venv).site}/pip`);
  const python = venv?.python ?? "python";
  const installer = hasPip ? [python, "-m", "pip", "install"] : ["uv", "pip", "install", "--python", python];
  const target = venv?.sealed ? ["--target", venv.root] : [];
  return [...installer, ...target, ...pins.map(({ spec }) => spec)].map(quoted).join(" ");
}
