import { expect, test } from "bun:test";
import fc from "fast-check";
import { Failure } from "../../lib/platform/errors.ts";
import { listedIn } from "../../lib/supplychain/tools/_release.ts";

const [OWN, OTHER] = ["a1".repeat(32), "b2".repeat(32)];
const digestIn = (text: string) =>
  listedIn({ url: "https://dl.example/sums", bytes: Buffer.from(text) }, ["https://dl.example/demo.tgz"]).sha256;

test("two lines that ran together list neither file", () => {
  expect(() => digestIn(`${OTHER}  dist/other.tgz${OWN}  dist/demo.tgz\n`)).toThrow("has no SHA-256");
});

test("a damaged checksums file never gives a file its neighbour's digest", () => {
  const form = fc.constantFrom(
    (digest: string, name: string) => `${digest}  ${name}\n`,
    (digest: string, name: string) => `${digest.toUpperCase()} *./dist/${name}\r\n`,
    (digest: string, name: string) => `SHA256 (${name}) = ${digest}\n`,
  );
  const junk = fc.constantFrom("", "\n", " ", "\0", "*", "\\", "(", ") = ", "\ufeff", "\u2028");
  fc.assert(
    fc.property(form, fc.nat(250), fc.nat(3), junk, (line, at, length, piece) => {
      const text = line(OTHER, "other-demo.tgz") + line(OWN, "demo.tgz") + line(OTHER, "demo.tgz.sbom.json");
      expect(digestIn(text)).toBe(OWN);
      try {
        expect(digestIn(text.slice(0, at) + piece + text.slice(at + length))).toBe(OWN);
      } catch (error) {
        if (!(error instanceof Failure)) throw error;
      }
    }),
  );
});
