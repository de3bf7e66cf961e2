import { expect, test } from "bun:test";
import fc from "fast-check";
import { nameTable } from "../../lib/platform/name-table.ts";

test("a name finds the rows that list it whole, in order", () => {
  const name = fc.stringMatching(/^[ab.-]{1,3}$/);
  const rows = fc.array(fc.array(name, { minLength: 1 }));
  fc.assert(
    fc.property(rows, name, fc.constantFrom(" ", "\n  "), (lists, wanted, gap) => {
      const lookUp = nameTable(lists, (names) => ({ [names.join(gap)]: 1 }));
      const expected = lists.flatMap((owner) => (owner.includes(wanted) ? [{ owner, value: 1 }] : []));
      expect([lookUp(wanted), lookUp(wanted), lookUp(""), lookUp("a b")]).toEqual([expected, expected, [], []]);
    }),
  );
});
