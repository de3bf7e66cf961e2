/** Which files an agent may read and write. */

export { PathGuard } from "./guard.ts";
export { folded, landingOrSelf } from "./places.ts";
export { type Access, PATH_RULES } from "./protected.ts";
