/** Which package versions a repository has ever pinned, and when. */

export type { History } from "./_read.ts";
export { readHistories } from "./repositories.ts";
