import type { Package } from "../../package.ts";
import { isMavenRelease } from "./version.ts";

export const ARTIFACT_NAME = /^[\w.-]+:[\w.+-]+$/;

/** The artifact that a requirement asks for. `1.0` and `[1.0]` pin it; a range or a placeholder does not. */
export function artifact(name: string, requirement = ""): Package {
  const version = requirement.trim().replace(/^\[\s*([^,\s]+)\s*(?:,\s*\1\s*)?\]$/, "$1");
  const isPinned = isMavenRelease(version) && !/[@&{]/.test(version);
  return { ecosystem: "Maven", name, version: isPinned ? version : null, origin: "registry" };
}
