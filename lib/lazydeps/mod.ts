/** Hermes Agent's optional Python dependencies: installed on first need, and only after all of them are vetted. */

export { ensure } from "./ensure.ts";
export { FeatureUnavailable } from "./errors.ts";
export { allFeatures, versionOf } from "./features.ts";
export { isHalfInstalled, type State, type Status, statusOf } from "./status.ts";
export type { Ensured } from "./types.ts";
export { distributionsIn, findVenv, pendingFolder } from "./venv.ts";
