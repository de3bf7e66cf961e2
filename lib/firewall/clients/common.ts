import type { Env } from "../../platform/env.ts";
import { pemSources, proxiesIn } from "../../supplychain/ecosystems/access.ts";
import { GIT_SETTINGS } from "../../supplychain/ecosystems/cargo/access.ts";
import { readSettings } from "../../supplychain/ecosystems/settings.ts";
import type { SteeringContext } from "./client.ts";

/** The variables that most programs read. */
export function commonVariables({ place, proxy, noProxy, trust }: Omit<SteeringContext, "access">): Env {
  const { env } = place;
  const replacing = (...names: string[]): string =>
    trust.whole({
      roots: pemSources(names.map((name) => env[name]).find(Boolean), place),
      extraRoots: pemSources(env.SSL_CERT_FILE, place),
    });
  const ofGit = readSettings(GIT_SETTINGS, place).map(({ values }) => values.certificates);
  return {
    ...Object.fromEntries(["http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY"].map((name) => [name, proxy])),
    ...(proxiesIn(env).all_proxy && { all_proxy: proxy, ALL_PROXY: proxy }),
    // The user's own list is applied on the way out instead.
    no_proxy: noProxy,
    NO_PROXY: noProxy,
    NODE_EXTRA_CA_CERTS: trust.extra(pemSources(env.NODE_EXTRA_CA_CERTS, place)),
    SSL_CERT_FILE: replacing("SSL_CERT_FILE"),
    CURL_CA_BUNDLE: replacing("CURL_CA_BUNDLE"),
    REQUESTS_CA_BUNDLE: replacing("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"),
    // A company's git server is often its registry too.
    GIT_SSL_CAINFO: trust.whole({ extraRoots: pemSources([env.GIT_SSL_CAINFO, ...ofGit], place) }),
  };
}
