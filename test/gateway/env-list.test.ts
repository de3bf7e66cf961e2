import { expect, test } from "bun:test";
import { parseEnv } from "node:util";
import fc from "fast-check";
import { PLAIN_ID, withListChanged } from "../../lib/gateway/pairing/env-list.ts";

const changed = (text, change) => withListChanged(Buffer.from(text, "latin1"), "L", change)?.toString("latin1");

test.each([
  ["L=1", "L=1,9"],
  ["L=ann#1234,2 # mine", "L=ann#1234,2,9 # mine"],
  ['L=["1"]', undefined],
  ["# caf\xe9\r\nexport L = 1, 2 # mine\r\nM=3\r\n", "# caf\xe9\r\nexport L = 1,2,9 # mine\r\nM=3\r\n"],
  ["\xef\xbb\xbfL='1'\n", "\xef\xbb\xbfL='1,9'\n"],
  ['L=0\n#L=5\nLL=6\nL="1,\n2"\n', 'L=0\n#L=5\nLL=6\nL="1,2,9"\n'],
  ["\xff\xfeL\0=\x001\0", "L=1,9"],
])("adding to %j keeps the rest", (before, after) => {
  expect(changed(before, (ids) => [...ids, "9"])).toBe(after);
});

test("an emptied list does not uncover an earlier one", () => {
  expect(changed("L=*\nM=1\nL=2\n", () => [])).toBe("M=1\n");
});

test("a look-alike inside another value stays", () => {
  expect(changed('L=1\nM="a\nL=2\n"\n', () => [])).toBe('M="a\nL=2\n"\n');
});

test("any plain id becomes one entry, and removing it restores the file", () => {
  fc.assert(
    fc.property(
      fc.stringMatching(PLAIN_ID),
      fc.constantFrom("", '"', "'"),
      fc.constantFrom("\n", "\r\n"),
      (id, quote, end) => {
        const text = `A=1${end}L=${quote}7${quote}${end}B=2${end}`;
        const added = changed(text, (ids) => [...ids, id]);
        expect({ ...parseEnv(added) }).toEqual({ A: "1", L: `7,${id}`, B: "2" });
        expect(changed(added, (ids) => ids.slice(0, -1))).toBe(text);
      },
    ),
  );
});
