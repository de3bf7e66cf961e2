/** Which files an agent may read and write. */

export { PathGuard } from "./guard.ts";
export { folded } from "./places.ts";
export { holdsPrivateKey } from "./private-key.ts";
export type { Access } from "./protected.ts";
