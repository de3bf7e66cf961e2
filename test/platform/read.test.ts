import { expect, test } from "bun:test";
import { decodeText, textFrom } from "../../lib/platform/read.ts";

const TEXT = "a: 日本語 🙂\r\n";

test.each(["", "\uFEFF", "\uFEFF\uFEFF"])("UTF-8 and both UTF-16s are read after the marks %j", (marks) => {
  const little = Buffer.from(marks + TEXT, "utf16le");
  for (const bytes of [Buffer.from(marks + TEXT), little, Buffer.from(little).swap16()])
    expect(decodeText(bytes)).toBe(TEXT);
});

test("only decodeText refuses binary data and UTF-16 that is cut short", () => {
  const [binary, cut] = [Buffer.from("ab\0"), Buffer.from("ab", "utf16le").subarray(0, 3)];
  expect(() => decodeText(binary)).toThrow("not UTF-8 or UTF-16 text");
  expect(() => decodeText(cut)).toThrow("cut short");
  expect([textFrom(binary), textFrom(cut)]).toEqual(["ab\0", "a\uFFFD"]);
});
