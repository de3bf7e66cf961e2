import { inShell, type ProfileFiles } from "../config/profile-files.ts";
import { expandedText } from "../config/tree.ts";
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

/** The gateway loads `.env` first, so a `${NAME}` in config.yaml may stand for one of its variables. */
export function withDotEnvFilledIn(profile: ProfileFiles): ProfileFiles {
  const variables = Object.fromEntries(profile.dotEnv.map(({ name, value }) => [name, value]));
  const filled = (value: unknown): unknown => (typeof value === "string" ? expandedText(value, variables) : value);
  return {
    ...profile,
    setting(key) {
      const found = profile.setting(key);
      return found && { ...found, value: Array.isArray(found.value) ? found.value.map(filled) : filled(found.value) };
    },
  };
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
