import type { UserContext } from "../config/home.ts";
import { type ProfileFiles, readProfileFiles } from "../config/profile-files.ts";
import { type SettingSource, UnreadableList } from "../config/written.ts";
import { UsageError } from "../platform/errors.ts";
import { gatewayEnvironment, isMultiplexed, switchedOn, withDotEnvFilledIn } from "./environment.ts";
import { platformsIn, storeOf } from "./pairing/store.ts";
import { type GatewayFiles, idsIn, ifRaised, openPoliciesOf, type Platform, platformOf, SIGN_INS } from "./platform.ts";

/** A profile's messaging gateway. */
export interface Gateway extends GatewayFiles {
  /** A setting that shows that the profile has a gateway. */
  readonly evidence: SettingSource;
  /** The platforms that are connected, or that let someone in. */
  readonly platforms: readonly Platform[];
}

/** Reads the active profile's files. Broken settings are an error, since any answer would be a guess. */
export async function readGatewayFiles(user: UserContext): Promise<GatewayFiles> {
  const { home } = user;
  const problems = new UnreadableList();
  const profile = await readProfileFiles(home, user, problems);
  const root = profile.name ? await readProfileFiles({ ...home, profile: home.root }, user, problems) : profile;
  const [broken] = problems.all;
  if (broken) throw new UsageError(`${broken.path}: ${broken.message}`);
  return gatewayFilesOf({ ...profile, shell: user.env }, root, problems);
}

/** `root` is the default profile, whose gateway may serve this one too. */
export function gatewayFilesOf(written: ProfileFiles, root: ProfileFiles, problems: UnreadableList): GatewayFiles {
  const profile = withDotEnvFilledIn(written);
  const environment = gatewayEnvironment(profile, root);
  const [list, flag] = [environment.get("GATEWAY_ALLOWED_USERS"), environment.get("GATEWAY_ALLOW_ALL_USERS")];
  const key = isMultiplexed(profile, root) ? undefined : switchedOn(profile, "allow_all_users");
  return {
    profile,
    environment,
    store: storeOf(profile, root, problems),
    problems,
    globalList: list && idsIn(list).length > 0 ? list : undefined,
    // The variable wins over the key, even when it says no.
    globalAllowAll: flag ? ifRaised(flag) : key,
  };
}

/** A profile's gateway, if it has one. Hermes Agent's defaults do not count: they name every platform, but connect none. */
export function gatewayOf(files: GatewayFiles): Gateway | undefined {
  const platforms = platformNames(files)
    .map((name) => platformOf(name, files))
    .filter(evidenceOf);
  const evidence = platforms.map(evidenceOf)[0] ?? files.globalList ?? files.globalAllowAll;
  return evidence && { ...files, evidence, platforms };
}

function evidenceOf(platform: Platform): SettingSource | undefined {
  return platform.connection ?? platform.allowAll ?? platform.lists[0] ?? openPoliciesOf(platform)[0];
}

/** The built-in platforms, and those of plugins that the profile's files mention. */
export function platformNames({ profile, environment, store, problems }: GatewayFiles): string[] {
  const inVariables = [...environment.values()]
    .filter(({ isEnvironment }) => !isEnvironment)
    .flatMap(({ name }) => /^([A-Z\d_]+?)(?:_GROUP)?_(?:ALLOW_ALL_USERS|ALLOWED_USERS)$/.exec(name)?.[1] ?? []);
  const inConfig = profile.everything().flatMap(({ name }) => /^(?:gateway\.)?platforms\.(\w+)$/.exec(name)?.[1] ?? []);
  const names = new Set([
    ...SIGN_INS.keys(),
    ...inVariables.map((name) => name.toLowerCase()),
    ...inConfig,
    ...platformsIn(store.merged, "approved", problems),
  ]);
  // The first holds for every platform, and the second is how qqbot's variables begin.
  return [...names.difference(new Set(["gateway", "qq"]))].sort();
}
