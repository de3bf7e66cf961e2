// pip and its kin.

import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { parseSwitch } from "../../config/values.ts";
import { scalarText } from "../../platform/data.ts";
import type { RegistryAccess } from "../../supplychain/ecosystems/access.ts";
import { namedPaths, tablesIn } from "../../supplychain/ecosystems/access.ts";
import { foldedName } from "../../supplychain/ecosystems/definition.ts";
import {
  pipAccess,
  poetryAccess,
  poetryCertificate,
  sourcesAccess,
  uvAccess,
} from "../../supplychain/ecosystems/pypi/access.ts";
import { PIP_LOGINS, POETRY_LOGINS, SOURCE_LOGINS, UV_LOGINS } from "../../supplychain/ecosystems/pypi/logins.ts";
import { meansYes } from "../../supplychain/ecosystems/pypi/settings.ts";
import type { SettingsPlace } from "../../supplychain/ecosystems/settings.ts";
import type { Package } from "../../supplychain/package.ts";
import type { Client } from "./client.ts";
import { entriesIn, generalTrust, keysMatching } from "./client.ts";

export const PIP_CLIENT: Client = {
  access: pipAccess,
  logins: PIP_LOGINS,
  variables: ({ access, proxy, trust }) => ({ PIP_PROXY: proxy, PIP_CERT: trust.whole(generalTrust(access)) }),
  refresh: () => ({ variables: { PIP_REFRESH_PACKAGE: ":all:" } }),
  bypassOptions: /^--proxy\b/,
  trustOption: "cert",
};

/** pipx hands its work to pip or uv, and keeps the environments of `pipx run` for two weeks. */
export const PIPX_CLIENT: Client = {
  ...PIP_CLIENT,
  trustOption: undefined,
  runnerTrees: (_, place) =>
    entriesIn(
      ...[place.env.PIPX_HOME, join(place.userHome, ".local/pipx")].map((home) => home && join(home, ".cache")),
      ...[cacheHome(place), join(place.userHome, "Library/Caches")].map((caches) => join(caches, "pipx")),
    ),
};

export const UV_CLIENT: Client = {
  access: uvAccess,
  logins: UV_LOGINS,
  // Nothing makes uv ask again for indexes alone. So it gets a lasting cache inside its own, in which every index says no-cache.
  refresh: (access, place, scratch) => ({ variables: scratch ? { UV_CACHE_DIR: uvCaches(access, place).ours } : {} }),
  reuse: (access, place, wanted) => {
    const { own, ours } = uvCaches(access, place);
    const isBetter = existsSync(ours) && countCached(ours, wanted()) > countCached(own, wanted());
    return isBetter ? { UV_CACHE_DIR: ours } : {};
  },
  isOffline: ({ settings }, { args = [] }) => meansYes(settings.offline) || args.includes("--offline"),
  bypasses: (access) => [
    ...keysMatching(/^(?:https?|no)-proxy$/)(access),
    ...(meansYes(access.settings.offline) ? ["offline"] : []),
  ],
  bypassOptions: /^--(?:offline|cache-dir)\b/,
};

export const POETRY_CLIENT: Client = {
  access: poetryAccess,
  logins: POETRY_LOGINS,
  variables: ({ access, trust }) =>
    Object.fromEntries(
      tablesIn(access.settings.source).flatMap(({ name, url }) => {
        const address = URL.parse(scalarText(url));
        const cert = poetryCertificate(access.settings, scalarText(name), "cert");
        const variable = `POETRY_CERTIFICATES_${scalarText(name).toUpperCase().replace(/\W/g, "_")}_CERT`;
        return address && cert && parseSwitch(cert) === undefined
          ? [[variable, trust.whole(access.tlsFor(address))]]
          : [];
      }),
    ),
  // Another cache folder would move its virtual environments too.
  refresh: ({ settings }, place, scratch) => {
    const usual = join(
      process.platform === "darwin" ? join(place.userHome, "Library/Caches") : cacheHome(place),
      "pypoetry",
    );
    const folder = join(namedPaths(settings["cache-dir"], place)[0] ?? usual, "cache/repositories");
    return {
      stale: scratch ? entriesIn(...entriesIn(folder)).filter((path) => basename(path).startsWith("_http")) : [],
    };
  },
};

export const SOURCES_CLIENT: Client = { access: sourcesAccess, logins: SOURCE_LOGINS };

/** uv's own cache, and the one inside it that only the firewall fills. */
function uvCaches({ settings }: RegistryAccess, place: SettingsPlace): { own: string; ours: string } {
  const [own = join(cacheHome(place), "uv")] = namedPaths(settings["cache-dir"], place);
  return { own, ours: basename(own) === "hermes" ? own : join(own, "hermes") };
}

/** How many of these packages a cache of uv holds, as `wheels-vN/INDEX/NAME/VERSION-TAGS` or the like under `sdists-vN`. */
function countCached(cache: string, packages: readonly Package[]): number {
  const indexes = entriesIn(cache)
    .filter((bucket) => /^(?:wheels|sdists)-v\d+$/.test(basename(bucket)))
    .flatMap((bucket) => [join(bucket, "pypi"), ...entriesIn(join(bucket, "index"))]);
  const isCached = ({ ecosystem, name, version }: Package): boolean =>
    ecosystem === "PyPI" &&
    entriesIn(...indexes.map((index) => join(index, foldedName(name)))).some(
      // A file that only describes a wheel does not count.
      (path) => !path.endsWith(".msgpack") && (version === null || `${basename(path)}-`.startsWith(`${version}-`)),
    );
  return packages.filter(isCached).length;
}

function cacheHome({ env, userHome }: SettingsPlace): string {
  return env.XDG_CACHE_HOME || env.LOCALAPPDATA || join(userHome, ".cache");
}
