import { expect, test } from "bun:test";
import fc from "fast-check";
import { printable, printableJson } from "../../lib/platform/terminal.ts";

const hostile = fc.string({
  unit: fc.oneof(
    fc.string({ unit: "binary", maxLength: 1 }),
    fc.constantFrom("\x1b", "\x9b", "\u202e", "\r", "::", "##", "[", " "),
  ),
});
const HAZARD = /[\p{Cc}\p{Cf}]|##\[|^\s*::/u;

test("printable text holds no control character and no workflow command", () => {
  fc.assert(fc.property(hostile, (text) => !HAZARD.test(printable(text))));
  expect(printable("naïve 日本語/a b.txt")).toBe("naïve 日本語/a b.txt");
});

test("printable JSON is as inert, and loses nothing", () => {
  fc.assert(
    fc.property(hostile, (text) => !HAZARD.test(printableJson(text)) && JSON.parse(printableJson(text)) === text),
  );
});
