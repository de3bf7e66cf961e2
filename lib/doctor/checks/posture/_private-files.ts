import { existsSync, type Stats, statSync } from "node:fs";
import { join } from "node:path";
import { userConfigPath } from "../../../config/load.ts";
import { PAIRING_FOLDERS } from "../../../gateway/pairing/store.ts";
import { vetCredentialFile } from "../../../guards/env/credential-files.ts";
import type { Env } from "../../../platform/env.ts";
import { isMissing } from "../../../platform/errors.ts";
import { pathBelow } from "../../../platform/paths.ts";
import { holdsSecret } from "./_env-file.ts";
import type { ProblemList } from "./_source.ts";
import type { Profile } from "./profile.ts";

/** A file or folder of a Hermes home that other accounts should be kept out of. */
export interface PrivateFile {
  readonly path: string;
  /** Its path below the root home, or "home" for that itself. */
  readonly name: string;
  /** For a link, those of its target. */
  readonly stats: Stats;
  /** The permission bits that it has and should not have. */
  readonly excess: number;
}

const SECRET_FOLDERS: readonly string[] = [...PAIRING_FOLDERS, "mcp-tokens", "auth"];
const SECRET_CACHES: readonly string[] = ["cache/bws_cache.json", "cache/bws_cache.enc.json"];
const SECRET_NAME =
  /^\.env(?!\.(?:example|sample|template)$)(?:[.~_-].*)?$|(?:^auth|^webhook_subscriptions|(?:token|oauth|secret|credential)s?)\.json(?!\.lock$)(?:[.~].*)?$/;
/** The folders in which whoever can write can add code or a profile. */
const CODE_FOLDERS: readonly string[] = ["hooks", "profiles"];

const ANY_ACCESS = 0o077;
const WRITE_ACCESS = 0o022;
const GROUP_ACCESS = 0o070;

/** Whether a package manager installed Hermes Agent. It then shares the home with a group on purpose. */
export function isManaged({ home }: Profile, env: Env): boolean {
  return !!env.HERMES_MANAGED || [home.root, home.profile].some((folder) => existsSync(join(folder, ".managed")));
}

/** A profile's private files that exist. Its folder and config.yaml may be readable for as long as it holds no secret. */
export function privateFilesOf(profile: Profile, env: Env, problems: ProblemList): PrivateFile[] {
  const { root, profile: folder } = profile.home;
  const shared = isManaged(profile, env) ? GROUP_ACCESS : 0;
  const inspect = (path: string, forbidden: number): PrivateFile[] => {
    const stats = problems.attempt(path, () => statIfPresent(path));
    if (!stats?.isFile() && !stats?.isDirectory()) return [];
    return [{ path, name: pathBelow(path, root) || "home", stats, excess: stats.mode & forbidden & ~shared }];
  };

  const secrets = secretPathsOf(profile, problems).flatMap((path) => inspect(path, ANY_ACCESS));
  const hasInlineSecret = profile.config
    ?.everything()
    .some(({ keys, value }) => holdsSecret({ name: keys.at(-1) ?? "", value }));
  const forbidden = secrets.length > 0 || hasInlineSecret ? ANY_ACCESS : WRITE_ACCESS;
  const chosen = /^[0-7]{3,4}$/.test(env.HERMES_HOME_MODE ?? "") ? Number.parseInt(env.HERMES_HOME_MODE ?? "", 8) : 0;
  return [
    ...inspect(folder, forbidden & ~chosen),
    ...inspect(userConfigPath(profile.home), forbidden),
    ...secrets,
    ...[...SECRET_FOLDERS, ...CODE_FOLDERS].flatMap((name) => inspect(join(folder, name), WRITE_ACCESS & ~chosen)),
    ...hookPathsOf(folder, problems).flatMap((path) => inspect(path, WRITE_ACCESS & ~chosen)),
  ];
}

/** The folders of hooks and the files in them, since whoever can write to one can change a reviewed hook. */
function hookPathsOf(folder: string, problems: ProblemList): string[] {
  const below = (path: string): string[] => problems.namesIn(path).map((name) => join(path, name));
  return below(join(folder, "hooks")).flatMap((hook) => [hook, ...below(hook)]);
}

function secretPathsOf(profile: Profile, problems: ProblemList): string[] {
  const folder = profile.home.profile;
  const mounted = profile
    .items("terminal.credential_files")
    .map(({ value }) => value)
    .filter((entry) => vetCredentialFile(entry, folder, profile.paths()).state === "mountable");
  const names = [
    ...problems.namesIn(folder).filter((name) => SECRET_NAME.test(name)),
    ...SECRET_FOLDERS.flatMap((parent) => problems.namesIn(join(folder, parent)).map((name) => join(parent, name))),
    ...SECRET_CACHES,
    ...mounted,
  ];
  return [...new Set(names.map((name) => join(folder, name)))];
}

export function statIfPresent(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw error;
  }
}

/** A file mode in octal, such as "0644". */
export function octal(mode: number): string {
  return (mode & 0o7777).toString(8).padStart(4, "0");
}
