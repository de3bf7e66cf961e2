import type { Format } from "../../../inventory/types.ts";
import { readYarnBerry } from "./yarn-berry.ts";
import { readYarnClassic } from "./yarn-classic.ts";

/** Yarn's lockfile, in either of the two formats that share the name. */
export const yarnLock: Format = {
  name: "yarn-lock",
  ecosystem: "npm",
  role: "lock",
  endings: ["yarn.lock"],
  read: (text) => (/^"?__metadata"?:/m.test(text) ? readYarnBerry(text) : readYarnClassic(text)),
};
