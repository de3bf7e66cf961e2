import { expect, test } from "bun:test";
import fc from "fast-check";
import { parse, parseDocument, stringify } from "yaml";
import { editYaml } from "../../lib/config/_yaml-edit.ts";
import { mayRepeatKey, parseYamlFile } from "../../lib/config/yaml-file.ts";

const edit = async (text: string, key: string, value: unknown) =>
  editYaml(await parseYamlFile("f", text), key.split("."), value);

test.each([
  ["# only a comment\n", "a", 1, "# only a comment\n\na: 1\n"],
  ["a: 1", "b.c", "no", 'a: 1\nb:\n  c: "no"\n'],
  ["a:\r\n  b: 1 # c\r\n", "a.d", 2, "a:\r\n  b: 1 # c\r\n  d: 2\r\n"],
  ["l:\n- a # first\n- b\nz:    1\n", "l", ["a", "c"], "l:\n- a # first\n- c\nz:    1\n"],
  ["l: [a,  b]\n\n\nm: []\n", "m", ["c"], "l: [a,  b]\n\n\nm:\n  - c\n"],
  ["s: # section\nt: 1\n", "s.k", 1, "s:\n  # section\n  k: 1\nt: 1\n"],
  ["a: 1\n\n# about b\nb: 2\nc: 3\n", "b", undefined, "a: 1\n\n# about b\nc: 3\n"],
  [
    "s:\n  l:\n    - a\n  # about k\n  k: 1\n  # last\n\n# next\nt: 010\n",
    "s.l",
    ["a", "b"],
    "s:\n  l:\n    - a\n    - b\n  # about k\n  k: 1\n  # last\n\n# next\nt: 010\n",
  ],
  ["s:\n  k: 1\n  # last\n\n# next\nt: 1\n", "s.k", 2, "s:\n  k: 2\n  # last\n\n# next\nt: 1\n"],
  ["s:\n  k: 1\n\n# next\nt: 1\n", "s.j", 2, "s:\n  k: 1\n  j: 2\n\n# next\nt: 1\n"],
  ["s:\n  # k: 0\n\nt: 1\n", "s.k", 2, "s:\n  k: 2\n  # k: 0\n\nt: 1\n"],
  ["s:\n  # why\n  k: 1\nt: 1\n", "s.k", undefined, "s:\n  # why\n  {}\nt: 1\n"],
  ["s: {a: no, b: 010, c: 1234567890123456789}\n", "s.d", "=", 's: {a: no, b: 010, c: 1234567890123456789, d: "="}\n'],
  ["# header\nmode: x\n", "mode", undefined, "# header\n"],
  ["p: one\n  two\nq: 1\n", "q", 2, "p: one\n  two\nq: 2\n"],
])("%j with %s = %j", async (before, key, value, after) => {
  expect(await edit(before, key, value)).toBe(after);
});

test("an edit that would reach another key through an anchor is refused", async () => {
  await expect(edit("a: &x\n  k: 1\nb: *x\n", "a.k", 2)).rejects.toThrow("anchor");
});

const key = fc.constantFrom("a", "b", "c", "on");
const scalar = fc.oneof(
  fc.string(),
  fc.integer(),
  fc.boolean(),
  fc.constantFrom("off", "1:30", "010", "2027-01-31", "a\nb", "~"),
);
const section = fc.dictionary(key, fc.oneof(scalar, fc.array(scalar, { maxLength: 3 })), { noNullPrototype: true });

test("any edit changes that key alone, keeps the comments, and reads the same as YAML 1.1", () =>
  fc.assert(
    fc.asyncProperty(
      fc.dictionary(key, section, { noNullPrototype: true }),
      key,
      key,
      scalar,
      async (data, outer, inner, value) => {
        const text = await edit(
          `# head\n\n${stringify(data, { compat: "yaml-1.1" })}\n# foot\n`,
          `${outer}.${inner}`,
          value,
        );
        expect(parse(text, { version: "1.1" })).toEqual({ ...data, [outer]: { ...data[outer], [inner]: value } });
        expect(text).toMatch(/^# head\n[\s\S]*# foot\n$/);
      },
    ),
  ));

test("the quick check never misses a repeated key", () => {
  const content = fc.constantFrom(
    "a:",
    "a: 1",
    "b:",
    "b : 2",
    "- a: 1",
    "- b:",
    "-",
    "- x",
    '"a": 1',
    "? a",
    "# a:",
    "",
    "a: {b: 1, b: 2}",
    "b: [",
    "]",
    "a: |",
  );
  const line = fc.tuple(fc.constantFrom("", "", "  ", "    "), content).map((parts) => parts.join(""));
  fc.assert(
    fc.property(fc.array(line, { maxLength: 6 }), (lines) => {
      const { errors } = parseDocument(lines.join("\n"));
      const repeats = errors.length > 0 && errors.every(({ code }) => code === "DUPLICATE_KEY");
      return !repeats || mayRepeatKey(lines.join("\n"));
    }),
    { numRuns: 5000 },
  );
  expect(mayRepeatKey("# c: d\na:\n  - k: 1\n    j: [x]\n  - k: 2\n  - 'git: *'\nb:\n  k: {}\n")).toBe(false);
});
