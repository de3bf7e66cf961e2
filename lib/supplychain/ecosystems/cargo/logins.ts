// Cargo's tokens, which it keeps under each registry's name.

import { join } from "node:path";
import { isTable, scalarText } from "../../../platform/data.ts";
import type { LoginSource } from "../logins.ts";
import { tokenLogin } from "../logins.ts";
import type { SettingsFormat, SettingsLayer } from "../settings.ts";
import { dashed } from "../settings.ts";
import { CARGO_SETTINGS, cargoHome } from "./access.ts";

const CREDENTIALS: SettingsFormat = {
  ...CARGO_SETTINGS,
  files: (place) => [["user", ...["credentials.toml", "credentials"].map((name) => join(cargoHome(place), name))]],
};

/** One key of every registry that has it, by the registry's name. */
function ofRegistries(layers: readonly SettingsLayer[], key: "index" | "token"): Map<string, string> {
  const entries = layers.flatMap(({ values }) => [
    ...Object.entries(isTable(values.registries) ? values.registries : {}).map(
      ([name, table]) => [dashed(name), isTable(table) ? table[key] : undefined] as const,
    ),
    ...Object.entries(values).map(
      ([name, value]) => [new RegExp(`^registries-(.+)-${key}$`).exec(name)?.[1], value] as const,
    ),
  ]);
  return new Map(entries.flatMap(([name, value]) => (name && value ? [[name, scalarText(value)]] : [])));
}

export const CARGO_LOGINS: LoginSource = {
  formats: [CARGO_SETTINGS, CREDENTIALS],
  read(layers) {
    const tokens = ofRegistries(layers, "token");
    return [...ofRegistries(layers, "index")].flatMap(([name, index]) =>
      tokenLogin(index.replace(/^sparse\+/, ""), tokens.get(name), ""),
    );
  },
  demands: (layers) =>
    [...ofRegistries(layers, "token").keys()].map(
      (name) => `CARGO_REGISTRIES_${name.toUpperCase().replaceAll("-", "_")}_TOKEN`,
    ),
};
