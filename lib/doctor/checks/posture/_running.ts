// What a profile's gateway would run with.

import { expandedText } from "../../../config/tree.ts";
import type { WrittenValue } from "../../../config/written.ts";
import type { Profile } from "./profile.ts";

/** A variable as Hermes Agent sees it: from `.env`, else the shell, else a top-level scalar of config.yaml. */
export function variableOf(profile: Profile, name: string): WrittenValue | undefined {
  return profile.gateway.environment.get(name);
}

/** A key of the `terminal` section, or else its variable. Hermes Agent copies the keys over the variables. */
export function terminalSetting(profile: Profile, key: string): WrittenValue | undefined {
  const variable = key === "backend" ? "TERMINAL_ENV" : `TERMINAL_${key.toUpperCase()}`;
  return profile.setting(`terminal.${key}`) ?? variableOf(profile, variable);
}

/** A scalar as text, with `${NAME}` filled in from the profile's variables. Empty if it is unset or no scalar. */
export function textOf(written: Pick<WrittenValue, "value"> | undefined, profile: Profile): string {
  if (written?.value === undefined || typeof written.value === "object") return "";
  const text = String(written.value);
  const named = [...text.matchAll(/\$\{(\w+)\}/g)].flatMap(([, name = ""]) => profile.variables(name).slice(0, 1));
  return expandedText(text, Object.fromEntries(named.map(({ name, value }) => [name, value]))).trim();
}
