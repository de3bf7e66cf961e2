// What an update takes in, whatever it is read from.
import type { Problem } from "../inventory/types.ts";
import type { Ecosystem } from "../package.ts";
import type { FeedWriter } from "./_writer.ts";
import type { Feed, FeedContents, FeedPart, SnapshotReceipt } from "./feed.ts";

/** The feed that an update starts from. */
export interface Installed extends FeedContents {
  /** Undefined if there is none, or if it is damaged. Then the contents are what is still known of it. */
  readonly feed: Feed | undefined;
  readonly isDamaged: boolean;
}

export interface Intake {
  /** It holds the rows that were read. */
  readonly writer: FeedWriter;
  readonly parts: readonly Omit<FeedPart, "records">[];
  /** For each ecosystem that was updated: how many records changed, or that all were read anew. */
  readonly changes: ReadonlyMap<Ecosystem, number | "all">;
  /** The ecosystems of which nothing old is kept. */
  readonly replaced: readonly Ecosystem[];
  /** Whether it was never meant to be a whole feed. */
  readonly isPartial: boolean;
  readonly receipt?: SnapshotReceipt;
  readonly problems: readonly Problem[];
  readonly warnings: readonly string[];
}

/** Stands for an address in a feed. The address itself may hold a password. */
export function originOf(url: string): string {
  return Bun.SHA256.hash(url, "hex").slice(0, 16);
}
