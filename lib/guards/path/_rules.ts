import { lazy } from "../../platform/lazy.ts";
import type { PathRule } from "./protected.ts";

/** The rules, whose hundreds of places are loaded only once a path is judged. */
export const pathRules: () => readonly PathRule[] = lazy(
  () => (require("./protected.ts") as typeof import("./protected.ts")).PATH_RULES,
);
