/** Hermes Agent's optional Python dependencies: installed on first need, and only after all of them are vetted. */

export { type Change, type Ensured, type EnsureOptions, ensure } from "./ensure.ts";
export { FeatureUnavailable, type Reason } from "./errors.ts";
export { allFeatures, type Feature, featureNamed, versionOf } from "./features.ts";
export { isHalfInstalled, type State, type Status, statusOf } from "./status.ts";
export { distributionsIn, findVenv, pendingFolder, type Venv } from "./venv.ts";
