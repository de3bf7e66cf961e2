import { expect } from "bun:test";
import fc from "fast-check";
import { fnmatch } from "../../lib/platform/fnmatch.ts";
import { Machine } from "../support/machine.ts";
import { testWith, tool } from "../support/tools.ts";

testWith(["python3"], "fnmatch agrees with Python's", async () => {
  const text = (units: string, maxLength: number) => fc.string({ unit: fc.constantFrom(...units), maxLength });
  const cases = fc.sample(fc.tuple(text("ab/**?[]!-😀", 7), text("ab/]!-\n😀", 4)), 20_000);
  const script =
    "import fnmatch, json, sys; print(json.dumps([fnmatch.fnmatchcase(t, p) for p, t in json.load(sys.stdin.buffer)]))";
  const expected = JSON.parse(
    await new Machine().must([...tool("python3"), "-c", script], { stdin: JSON.stringify(cases) }),
  );
  // Python turns a backwards range, such as [b-!a], into a negation by accident.
  const differing = cases.filter(
    ([pattern, subject], index) => fnmatch(pattern)(subject) !== expected[index] && !/\[.*-.*!/.test(pattern),
  );
  expect(differing).toEqual([]);
  expect(expected.filter(Boolean).length).toBeGreaterThan(500);
});
