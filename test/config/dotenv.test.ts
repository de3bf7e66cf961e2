import { expect, test } from "bun:test";
import fc from "fast-check";
import { assignmentsIn } from "../../lib/config/dotenv.ts";

test.each([
  ["A=ann#1,2 # mine\r\nexport B = 'x y' #z", { A: "ann#1,2", B: "x y" }],
  ["A=#1\nB= # none\n#C=1\n'D'=", { A: "#1", B: "", D: "" }],
  ['A="1\nB=2"\nC="say \\"hi\\""', { A: "1\nB=2", C: 'say "hi"' }],
  ["A=`1\nB=2\nC=`", { A: "`1", B: "2", C: "`" }],
  ['A: 1\nsome words\nB=\'open\nC="1"2\nD=4', { D: "4" }],
])("%j", (text, values) => {
  expect(Object.fromEntries(assignmentsIn(text).map(({ name, value }) => [name, value]))).toEqual(values);
});

test("an assignment's parts spell the text at its place", () => {
  const pieces = fc.constantFrom("A", "A=", " ", "#", '"', "'", "\\", "\n", "\r\n", "export ");
  fc.assert(
    fc.property(fc.string({ unit: pieces, maxLength: 20 }), (text) =>
      assignmentsIn(text).every(({ index, head, quote, raw, tail }) =>
        text.startsWith(head + quote + raw + quote + tail, index),
      ),
    ),
  );
});
