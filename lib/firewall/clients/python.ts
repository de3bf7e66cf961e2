// pip and its kin.

import { basename, join } from "node:path";
import { parseSwitch } from "../../config/values.ts";
import { scalarText } from "../../platform/data.ts";
import { namedPaths, tablesIn } from "../../supplychain/ecosystems/access.ts";
import {
  pipAccess,
  poetryAccess,
  poetryCertificate,
  sourcesAccess,
  uvAccess,
} from "../../supplychain/ecosystems/pypi/access.ts";
import { meansYes } from "../../supplychain/ecosystems/pypi/settings.ts";
import type { SettingsPlace } from "../../supplychain/ecosystems/settings.ts";
import type { Client } from "./client.ts";
import { entriesIn, generalTrust, keysMatching } from "./client.ts";

export const PIP_CLIENT: Client = {
  access: pipAccess,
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
  // Nothing makes uv ask again for indexes alone. So it gets a lasting cache inside its own, in which every index says no-cache.
  refresh: ({ settings }, place, scratch) => {
    const [folder = join(cacheHome(place), "uv")] = namedPaths(settings["cache-dir"], place);
    const isOffline = meansYes(settings.offline) || place.args?.includes("--offline");
    return {
      variables: scratch && !isOffline && basename(folder) !== "hermes" ? { UV_CACHE_DIR: join(folder, "hermes") } : {},
    };
  },
  bypasses: (access) => [
    ...keysMatching(/^(?:https?|no)-proxy$/)(access),
    ...(meansYes(access.settings.offline) ? ["offline"] : []),
  ],
  bypassOptions: /^--(?:offline|cache-dir)\b/,
};

export const POETRY_CLIENT: Client = {
  access: poetryAccess,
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

export const SOURCES_CLIENT: Client = { access: sourcesAccess };

function cacheHome({ env, userHome }: SettingsPlace): string {
  return env.XDG_CACHE_HOME || env.LOCALAPPDATA || join(userHome, ".cache");
}
