import { valueAt } from "../../../platform/data.ts";
import type { Reader } from "./_reader.ts";

/** The scripts that a bare install runs in the project itself. */
const ON_INSTALL: readonly string[] = [
  "pnpm:devPreinstall",
  "preinstall",
  "install",
  "postinstall",
  "prepublish",
  "preprepare",
  "prepare",
  "postprepare",
  "predependencies",
  "dependencies",
  "postdependencies",
];

export const installScripts: Reader = {
  mentions: /"scripts"/,
  commandsIn: (data) =>
    ON_INSTALL.flatMap((name) => {
      const line = valueAt(data, "scripts", name);
      return typeof line === "string" ? [{ line, role: `${name} script`, steps: ["scripts", name] }] : [];
    }),
};
