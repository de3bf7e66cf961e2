import { existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { Env } from "../platform/env.ts";
import { failingAs, quietly, UsageError } from "../platform/errors.ts";
import { didYouMean } from "../platform/prose.ts";
import { MIB, namesIn, readTextIfPresent } from "../platform/read.ts";

/** Who runs hermes. */
export interface UserContext {
  readonly home: Home;
  readonly env: Env;
}

/** Who runs hermes, and where. */
export interface RunContext extends UserContext {
  readonly cwd: string;
}

/** The folders that hold settings and state. */
export interface Home {
  /** The user's home folder. */
  readonly user: string;
  /** The root Hermes home, which holds `profiles/`. */
  readonly root: string;
  /** The active profile's home; the root if no profile is active. */
  readonly profile: string;
  /** The administrator's settings folder. */
  readonly managed: string;
}

/** The home folder of an account that has none, as Debian spells it. Reading there finds nothing, and writing fails. */
export const NO_HOME = "/nonexistent";

const PROFILE_NAME = /^[a-z0-9][a-z0-9_-]{0,63}$/;

/** Names that no profile may have: Hermes Agent names a launcher after each, which would shadow a command. */
const RESERVED_NAMES: ReadonlySet<string> = new Set(
  "hermes root sudo chat model gateway setup config doctor profile".split(" "),
);

/** Finds the home: `--profile` wins, then a `HERMES_HOME` that names a profile, then the root's `active_profile`. */
export function findHome(env: Env, cwd: string, profileFlag?: string): Home {
  const user = resolve(cwd, env.HOME || env.USERPROFILE || accountHome());
  const given = env.HERMES_HOME?.trim();
  const start = given ? resolve(cwd, expandTilde(given, user)) : defaultRoot(env, user);
  const namesProfile = basename(dirname(start)) === "profiles";
  const root = namesProfile ? dirname(dirname(start)) : start;
  const managed = resolve(cwd, env.HERMES_MANAGED_DIR || "/etc/hermes");
  if (profileFlag !== undefined) return { user, root, managed, profile: profileHome(root, profileFlag, "--profile") };
  return { user, root, managed, profile: namesProfile ? start : stickyProfileHome(root) };
}

/** Replaces a leading `~` with the user's home folder. */
export function expandTilde(path: string, userHome: string): string {
  return /^~(?:$|[\\/])/.test(path) ? userHome + path.slice(1) : path;
}

/** Where the locks of every profile live, so that two profiles sharing a linked file exclude each other. */
export function lockFolder(home: Home): string {
  return join(home.root, "locks");
}

/** The account's home folder. It is seldom needed, so node:os is not loaded at start-up. */
function accountHome(): string {
  const os: typeof import("node:os") = require("node:os");
  return quietly(() => os.homedir()) || NO_HOME;
}

function defaultRoot(env: Env, user: string): string {
  if (process.platform !== "win32") return join(user, ".hermes");
  return join(env.LOCALAPPDATA || join(user, "AppData", "Local"), "hermes");
}

function stickyProfileHome(root: string): string {
  const path = join(root, "active_profile");
  const name = failingAs(UsageError, path, () => readTextIfPresent(path, MIB)?.trim());
  return name ? profileHome(root, name, path) : root;
}

function profileHome(root: string, name: string, source: string): string {
  if (name === "default") return root;
  if (!PROFILE_NAME.test(name)) {
    const rule = "use up to 64 lower-case letters, digits, _ and -, starting with a letter or digit";
    throw new UsageError(`${source}: "${name}" is not a profile name: ${rule}`);
  }
  if (RESERVED_NAMES.has(name)) throw new UsageError(`${source}: "${name}" is reserved and cannot name a profile`);
  const profiles = join(root, "profiles");
  const folder = join(profiles, name);
  // A mistyped name must not fall back to default settings, which would drop that profile's deny rules.
  if (existsSync(folder)) return folder;
  throw new UsageError(`${source}: there is no profile at ${folder}.${didYouMean(name, namesIn(profiles))}`);
}
