import { UNKNOWN } from "../../shell/types.ts";
import type { Ecosystem } from "../package.ts";
import type { Install, Manager, RequestedPackage } from "./types.ts";

/** A variable as a shell, an MCP host or cmd writes it. */
export const VARIABLE: RegExp = new RegExp(String.raw`${UNKNOWN}|\$\{|\$[A-Za-z_]|\{env:|%[A-Za-z_]\w+%`);
const PATH_FROM_VARIABLE = new RegExp(
  String.raw`^(?:${UNKNOWN}|\$\{[^}]*\}|\$\w+|%\w+%)[\\/]|^(?:[.~/\\]|\w+(?:\+\w+)?://)`,
);

const FOLDER_VARIABLE = /^\$\{[\w:]*(?:folder|root|dir|home|path|[cp]wd)\}(?:\[[\w,-]*\])?$/i;

/** Whether a variable hides which package or version a specifier means. */
export function isUnresolved(spec: string): boolean {
  return VARIABLE.test(spec) && !PATH_FROM_VARIABLE.test(spec) && !FOLDER_VARIABLE.test(spec);
}

/** Reads `name@1.2.3` or `name:1.2.3`. `pinOf` gives the one version that a range allows, if it allows no other. */
export function versionedRequest(
  ecosystem: Ecosystem,
  spec: string,
  pinOf: (range: string) => string | null | undefined,
): RequestedPackage | undefined {
  const [, name, range = ""] = /^(\w[\w.-]*)(?:[@:](.*))?$/s.exec(spec) ?? [];
  if (name === undefined) return undefined;
  const version = pinOf(range);
  return version ? { ...unpinned(ecosystem, name), version } : { ...unpinned(ecosystem, name), range };
}

export function unpinned(ecosystem: Ecosystem, name: string): RequestedPackage {
  return { ecosystem, name, version: null, origin: "registry", range: "" };
}

/** A command that resolves or fetches packages, but has none to check beforehand: a removal, or one that only locks. */
export const RESOLVES: Install = { specs: [] };

/** What another manager would install with these arguments, for a program that only starts it. */
export function readAs(manager: Manager | undefined, words: readonly string[]): Install | undefined {
  const install = manager?.read(words);
  return install && { manager: manager?.name, ...install };
}
