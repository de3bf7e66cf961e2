import { join } from "node:path";
import type { Home } from "../../config/home.ts";
import { FormatError } from "../../platform/errors.ts";

/** The names that releases give to systems and processors. The first is the one that hermes shows. */
const SPELLINGS: Readonly<Record<string, readonly string[]>> = {
  linux: ["linux", "Linux"],
  darwin: ["darwin", "macos", "Darwin", "macOS"],
  win32: ["windows", "win32", "Windows"],
  x64: ["x64", "amd64", "x86_64"],
  arm64: ["arm64", "aarch64"],
};

const SYSTEMS: readonly string[] = SPELLINGS[process.platform] ?? [process.platform];
const PROCESSORS: readonly string[] = SPELLINGS[process.arch] ?? [process.arch];

const PLATFORM: string = `${SYSTEMS[0]}-${PROCESSORS[0]}`;

export const TIRITH_TARGETS: Readonly<Record<string, string>> = {
  "linux-x64": "x86_64-unknown-linux-gnu",
  "linux-arm64": "aarch64-unknown-linux-gnu",
  "darwin-x64": "x86_64-apple-darwin",
  "darwin-arm64": "aarch64-apple-darwin",
};

export const HAS_TIRITH_BUILD: boolean = Object.hasOwn(TIRITH_TARGETS, PLATFORM);

export function executableName(name: string): string {
  return process.platform === "win32" ? `${name}.exe` : name;
}

/** A URL or a path with `{os}` and `{arch}` filled in, once for each way of spelling this platform. */
export function spellingsOf(url: string): string[] {
  return [
    ...new Set(
      SYSTEMS.flatMap((os) => PROCESSORS.map((arch) => url.replaceAll("{os}", os).replaceAll("{arch}", arch))),
    ),
  ];
}

/** A value, or this platform's from a map of them. Throws a FormatError if the map lacks it. */
export function forPlatform(
  value: string | Readonly<Record<string, string>> | undefined,
  field: string,
): string | undefined {
  if (typeof value !== "object") return value;
  const key = ["{os}-{arch}", "{os}_{arch}", "{os}/{arch}", "{os}"]
    .flatMap(spellingsOf)
    .find((each) => Object.hasOwn(value, each));
  if (key === undefined) throw new FormatError(`${field} has nothing for ${PLATFORM}`);
  return value[key];
}

export function toolPath({ profile }: Home, name: string): string {
  return join(profile, "bin", executableName(name));
}
