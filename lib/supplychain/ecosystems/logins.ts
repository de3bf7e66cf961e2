// The tokens and passwords in package managers' settings, each with the registry that it is for.

import { scalarText } from "../../platform/data.ts";
import type { Env } from "../../platform/env.ts";
import { quietly } from "../../platform/errors.ts";
import type { SettingsFormat, SettingsLayer } from "./settings.ts";

/** What a manager would sign in to one registry with. */
export interface Login {
  /** A URL, or npm's `//HOST/PATH`, that the registry lies at or below. */
  readonly scope: string;
  /** The `@owner` of the only packages that it is for. */
  readonly owner?: string | undefined;
  /** The value of the Authorization header. */
  readonly authorization: string;
  /** The token or password in it. */
  readonly secret: string;
}

/** Where one manager keeps its logins. The caller chooses the layers, since not all of them may be trusted alike. */
export interface LoginSource {
  readonly formats: readonly SettingsFormat[];
  /** The likeliest first. */
  readonly read: (layers: readonly SettingsLayer[], env: Env) => Login[];
  /** The variables without which it would not start, or not ask, once its logins are taken away. */
  readonly demands?: (layers: readonly SettingsLayer[]) => string[];
}

export function tokenLogin(scope: string, token: string | undefined, scheme = "Bearer "): Login[] {
  return token ? [{ scope, authorization: scheme + token, secret: token }] : [];
}

export function passwordLogin(scope: string, user = "", password = ""): Login[] {
  const authorization = `Basic ${Buffer.from(`${user}:${password}`).toString("base64")}`;
  return user || password ? [{ scope, authorization, secret: password || user }] : [];
}

/** For `USER:PASSWORD` in one text. */
export function pairLogin(scope: string, pair = ""): Login[] {
  const [user, ...rest] = pair.split(":");
  return passwordLogin(scope, user, rest.join(":"));
}

/** The login that a registry's own address holds. */
export function addressLogin(address: string): Login[] {
  const url = URL.parse(address);
  const decoded = (text: string): string => quietly(() => decodeURIComponent(text)) ?? text;
  return url ? passwordLogin(url.origin + url.pathname, decoded(url.username), decoded(url.password)) : [];
}

export function fromBase64(value: unknown): string {
  return Buffer.from(scalarText(value ?? ""), "base64").toString();
}
