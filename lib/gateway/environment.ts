import { inShell, type ProfileFiles } from "../config/profile-files.ts";
import { parseSwitch } from "../config/values.ts";
import type { WrittenValue } from "../config/written.ts";

/** The variables that have a value in a gateway's process, each with the place that sets it. */
export type GatewayEnvironment = ReadonlyMap<string, WrittenValue<string>>;

/**
 * Builds a profile's environment as Hermes Agent does: `.env` wins over the shell, and each top-level scalar of
 * config.yaml becomes a variable unless one of those has set it, even to nothing. `root` is the default profile.
 */
export function gatewayEnvironment(profile: ProfileFiles, root: ProfileFiles): GatewayEnvironment {
  const { shell, home, dotEnv, blanks } = profile;
  const scalars = isMultiplexed(profile, root) ? [] : topLevelScalars(profile);
  const weakestFirst = [
    ...scalars.filter(({ name }) => shell[name] === undefined),
    ...Object.keys(shell).flatMap((name) => inShell(name, shell, home) ?? []),
    ...dotEnv,
  ];
  return new Map(weakestFirst.filter(({ name }) => !blanks.has(name)).map((each) => [each.name, each]));
}

function topLevelScalars({ everything, setting }: ProfileFiles): WrittenValue<string>[] {
  return everything().flatMap(({ keys, name }) => {
    const written = keys.length === 1 ? setting(name) : undefined;
    if (!written || typeof written.value === "object") return [];
    // Hermes Agent reads YAML 1.1, in which `on` is true.
    const value = String(written.value).trim().replace(/^on$/i, "true");
    return value ? [{ ...written, value }] : [];
  });
}

/** Whether the default profile's gateway serves this one too. Its config.yaml then sets no variable. */
export function isMultiplexed(profile: ProfileFiles, root: ProfileFiles): boolean {
  return profile.name !== undefined && switchedOn(root, "multiplex_profiles") !== undefined;
}

/** A switch that is on, in config.yaml's `gateway` section or at its top. */
export function switchedOn({ setting }: ProfileFiles, key: string): WrittenValue | undefined {
  return [`gateway.${key}`, key].flatMap((each) => setting(each) ?? []).find(({ value }) => parseSwitch(value));
}
