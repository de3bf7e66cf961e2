import { expect, test } from "bun:test";
import fc from "fast-check";
import { FormatError } from "../../lib/platform/errors.ts";
import { openZip } from "../../lib/platform/zip.ts";
import { zip } from "../support/registries.ts";

const FILES = { "a.json": "first", empty: "", "d/b.json": "second" };

test("a damaged ZIP archive is refused, or gives every file's true content", () => {
  const whole = Buffer.from(zip(FILES));
  const patch = fc.oneof(
    fc.uint8Array({ minLength: 1, maxLength: 2 }),
    fc.constantFrom("\0\0\0\0", "\xff\xff\xff\xff", "\x08", "PK\x06\x07").map((text) => Buffer.from(text, "latin1")),
  );
  const edits = fc.array(fc.tuple(fc.nat(whole.length - 1), patch), { minLength: 1, maxLength: 2 });
  fc.assert(
    fc.property(edits, (changes) => {
      const bytes = Buffer.from(whole);
      for (const [at, piece] of changes) Buffer.from(piece).copy(bytes, at);
      try {
        const contents = [...openZip(bytes).entries].map((entry) => String(entry.read()));
        expect(contents).toEqual(Object.values(FILES));
      } catch (error) {
        if (!(error instanceof FormatError)) throw error;
      }
    }),
    { numRuns: 10 * fc.readConfigureGlobal().numRuns },
  );
});
