// What a profile's gateway would run with.

import { join } from "node:path";
import { expandedText } from "../../../config/tree.ts";
import { jsonAs, TableSchema } from "../../../platform/data.ts";
import { quietly } from "../../../platform/errors.ts";
import { MIB, readText } from "../../../platform/read.ts";
import { gatewayOf, idsIn } from "./_gateway.ts";
import { PAIRING_FOLDERS } from "./_private-files.ts";
import type { ProblemList, WrittenValue } from "./_source.ts";
import type { Profile } from "./profile.ts";

/** A variable as Hermes Agent sees it: from `.env`, else the shell, else a top-level scalar of config.yaml. */
export function variableOf(profile: Profile, name: string): WrittenValue | undefined {
  return [...profile.variables(name), profile.setting(name)].find((each) => each && typeof each.value !== "object");
}

export function hasGateway(profile: Profile, root: Profile, problems: ProblemList): boolean {
  return gatewayOf(profile, root, problems) !== undefined;
}

/** Whether a sender is listed or paired. A pairing file that cannot be read is reported with the gateway's access. */
export function isKnownUser(profile: Profile, platform: string, id: string): boolean {
  const lists = [platform.toUpperCase(), "GATEWAY"].flatMap(
    (each) => variableOf(profile, `${each}_ALLOWED_USERS`) ?? [],
  );
  const paired = PAIRING_FOLDERS.flatMap((folder) => {
    const text = quietly(() => readText(join(profile.home.profile, folder, `${platform}-approved.json`), 16 * MIB));
    return Object.keys(jsonAs(TableSchema, text) ?? {});
  });
  return [...lists.flatMap(idsIn), ...paired].includes(id);
}

/** A scalar as text, with `${NAME}` filled in from the profile's variables. Empty if it is unset or no scalar. */
export function textOf(written: Pick<WrittenValue, "value"> | undefined, profile: Profile): string {
  if (written?.value === undefined || typeof written.value === "object") return "";
  const text = String(written.value);
  const named = [...text.matchAll(/\$\{(\w+)\}/g)].flatMap(([, name = ""]) => profile.variables(name).slice(0, 1));
  return expandedText(text, Object.fromEntries(named.map(({ name, value }) => [name, value]))).trim();
}
