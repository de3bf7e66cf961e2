import { expect, test } from "bun:test";
import fc from "fast-check";
import { editJsonc, settingsInJsonc } from "../../lib/hooks/agents/_jsonc.ts";

const gap = fc.constantFrom("", " ", "\n  ", "\r\n\t", " /* }, */ ", " // a, b ]\n", "\n\n");
const value = fc.constantFrom("1.0", '"a // b"', "[ ]", '{"x" : null}');

/** An object with members, and with space or comments wherever they may be. */
const document = fc
  .tuple(fc.array(fc.tuple(gap, value, gap), { minLength: 1, maxLength: 4 }), fc.boolean(), gap, gap)
  .map(([members, hasTrailingComma, inner, outer]) => {
    const body = members.map(([before, text, after], index) => `${before}"k${index}":${text}${after}`).join(",");
    return `${outer}{${body}${hasTrailingComma ? "," : ""}${inner}}${outer}`;
  });

const commentsIn = (text: string) => text.match(/\/\* }, \*\/|\/\/ a, b \]/g);

test("adding a member only inserts text", () => {
  fc.assert(
    fc.property(document, (text) => {
      const added = editJsonc(text, { path: ["hooks"], value: { a: [1] } });
      expect(settingsInJsonc(added)).toEqual({ ...settingsInJsonc(text), hooks: { a: [1] } });
      let matched = 0;
      for (const char of added) if (char === text[matched]) matched++;
      expect(matched).toBe(text.length);
    }),
  );
});

test("removing any member keeps the other members and every comment", () => {
  fc.assert(
    fc.property(document, fc.nat(), (text, choice) => {
      const settings = settingsInJsonc(text);
      const key = `k${choice % Object.keys(settings).length}`;
      const removed = editJsonc(text, { path: [key], value: undefined });
      expect(settingsInJsonc(removed)).toEqual({ ...settings, [key]: undefined });
      expect(commentsIn(removed)).toEqual(commentsIn(text));
    }),
  );
});

test("a new member takes the file's indentation and line ends", () => {
  expect(editJsonc('{\r\n\t"a": [\r\n\t\t1\r\n\t]\r\n}', { path: ["a", 1], value: { b: 2 } })).toBe(
    '{\r\n\t"a": [\r\n\t\t1,\r\n\t\t{\r\n\t\t\t"b": 2\r\n\t\t}\r\n\t]\r\n}',
  );
});
