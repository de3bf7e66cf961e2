import { lazy } from "../../../platform/lazy.ts";

/** The library for Python's versions, loaded late: a scan of any other ecosystem does without it. */
export const pep440: () => typeof import("@renovatebot/pep440") = lazy(() => require("@renovatebot/pep440"));
