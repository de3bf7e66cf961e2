import { quietly } from "../../platform/errors.ts";
import { MIB } from "../../platform/read.ts";
import type { Entry, Source } from "./types.ts";

/** How much text a scan reads before it starts to pack what it found. */
const LOOSE_TEXT = 4 * MIB;
/** Left to itself, the garbage collector lets the heap grow to several times its need. */
const TEXT_BETWEEN_COLLECTIONS = 4 * MIB;

/**
 * Keeps a large scan's memory near that of its largest file. A source as it was read holds its whole text and all that was
 * parsed from it, which is some two hundred times its packed entries.
 */
export class Shelf {
  #read = 0;
  #uncollected = 0;

  /** The source itself while little has been read, or else one that unpacks its entries each time that they are asked for. */
  keep(source: Source, textLength: number, readAgain: () => Source): Source {
    this.#read += textLength;
    if (this.#read - textLength < LOOSE_TEXT) return source;
    this.#pace(textLength);
    const { entries, lines: _, graph, ...rest } = source;
    // Copied, because a slice of a string or a buffer keeps the whole that it was cut from.
    const packed = Uint8Array.from(Bun.zstdCompressSync(JSON.stringify(entries), { level: 1 }));
    return shelved(structuredClone(rest), this.#unpackerOf(packed), graph !== undefined, readAgain);
  }

  #unpackerOf(packed: Uint8Array): () => Entry[] {
    return () => {
      const text = Bun.zstdDecompressSync(packed).toString();
      this.#pace(text.length);
      return JSON.parse(text);
    };
  }

  #pace(textLength: number): void {
    this.#uncollected += textLength;
    if (this.#uncollected < TEXT_BETWEEN_COLLECTIONS) return;
    this.#uncollected = 0;
    Bun.gc(true);
  }
}

/** A function of its own, so that nothing in the result closes over the source as it was read. */
function shelved(
  facts: Omit<Source, "entries" | "lines" | "graph">,
  unpack: () => Entry[],
  hasGraph: boolean,
  readAgain: () => Source,
): Source {
  return {
    ...facts,
    get entries(): Entry[] {
      return unpack();
    },
    // If the file is gone by now, its findings only lack their lines.
    lines: () => quietly(readAgain)?.lines() ?? new Map(),
    ...(hasGraph && { graph: () => quietly(readAgain)?.graph?.() ?? { direct: [], dependencies: new Map() } }),
  };
}
