import type { Problem } from "../../supplychain/inventory/types.ts";
import type { Survey } from "./types.ts";

/** The dependency files, and the parts of some, that a survey knew for what they are but did not read. */
export function unreadIn({ sources, histories = [] }: Survey): Problem[] {
  const present = sources.flatMap(({ path, unread = [] }) => unread.map((message) => ({ path, message })));
  const paths = new Set(present.map(({ path }) => path));
  return [...present, ...histories.flatMap(({ unread }) => unread.filter(({ path }) => !paths.has(path)))];
}
