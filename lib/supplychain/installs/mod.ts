/** What a package manager's command line would install or run. A file for each ecosystem's managers. */

export { type Arrival, contentsOf } from "./contents.ts";
export { type Plan, plansOf } from "./plan.ts";
export { managerNameOf } from "./programs.ts";
export { resolvedVersion } from "./resolve.ts";
export type { Request } from "./types.ts";
