import { MIB, readBytes } from "../../platform/read.ts";
import { type GatewayFiles, variableName } from "../platform.ts";
import { writePrivately } from "./_write.ts";
import { withListChanged } from "./env-list.ts";

/** Changes a platform's allowlist, if `.env` has one, and returns the variable's name if that made a difference. */
export function changeAllowlist(
  platform: string,
  { profile, problems }: GatewayFiles,
  change: (ids: string[]) => string[],
): string | undefined {
  const list = profile.dotEnv.find(({ name }) => name === variableName(platform, "ALLOWED_USERS"));
  if (!list) return undefined;
  return problems.attempt(list.path, () => {
    const edited = withListChanged(readBytes(list.path, MIB), list.name, change);
    if (edited) writePrivately(list.path, edited, profile.home);
    return edited && list.name;
  });
}
