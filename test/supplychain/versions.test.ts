import { expect, test } from "bun:test";
import fc from "fast-check";
import { canonicalVersion, DEFINITIONS } from "../../lib/supplychain/ecosystems/table.ts";
import { packageFromPurl, purlOf } from "../../lib/supplychain/purl.ts";

function order(ecosystem, a: string, b: string) {
  const { read, compare } = DEFINITIONS[ecosystem].order;
  return Math.sign(compare(read(a), read(b)));
}

/** Versions rise from left to right; those joined by `=` are one release. */
test.each([
  ["Maven", "3-alpha-2=3.0-a2=3.0.0.ALPHA2 3-alpha-10 3-b1 3-M1=3-milestone-1 3-rc1=3.0.CR1 3-SNAPSHOT 3"],
  ["Maven", "0=0.0 3=3.0=3.0.0=03.0.Final=3-ga=3.0.RELEASE 3-sp1 3-a 3-android 3-jre=3.0.JRE 3-1 3-2 3.0.1 3.9 3.10"],
  ["Maven", "1.99999999999999999998 1.99999999999999999999 2"],
  ["NuGet", "3.0.0-2 3.0.0-10 3.0-Beta=3.0.0.0-beta 3.0.0-beta.2 3.0.0-beta.10 3.0.0-beta.x 3.0.0-beta10 3.0.0-beta2"],
  ["NuGet", "3.0.0-rc 3=3.0=3.0.0.0=03.00.0=3.0.0+abc 3.0.0.1-a-b 3.0.0.1 3.0.0.10 3.0.1 3.9 3.10"],
])("%s orders %s", (ecosystem, line) => {
  const ranked = line.split(" ").flatMap((same, rank) => same.split("=").map((version) => ({ version, rank })));
  for (const a of ranked)
    for (const b of ranked) {
      const isSame = canonicalVersion(ecosystem, a.version) === canonicalVersion(ecosystem, b.version);
      expect([a, b, order(ecosystem, a.version, b.version), isSame]).toEqual([
        a,
        b,
        Math.sign(a.rank - b.rank),
        a.rank === b.rank,
      ]);
    }
});

const numbers = (minLength: number, maxLength: number) =>
  fc.array(fc.constantFrom(0, 0, 1, 2, 10), { minLength, maxLength }).map((each) => each.join("."));
const joined = (...parts) => fc.tuple(...parts).map((each) => each.join(""));
const labels = fc.constantFrom("", "-0", "-2", "-10", "-a", "-a.1", "-a.b", "-a1", "-rc.2", "-rc.10");
const qualifiers = fc.constantFrom("", "-a1", "-beta-2", ".M3", ".RC1", "-SNAPSHOT", ".Final", "-sp1", "-jre", "-1");

test.each([
  ["Maven", joined(numbers(1, 4), qualifiers)],
  ["NuGet", joined(numbers(1, 4), labels, fc.constantFrom("", "+x"))],
])("%s's order is total, ignores case, and agrees with the canonical spelling", (ecosystem, version) => {
  fc.assert(
    fc.property(version, version, version, (a, b, c) => {
      const [ab, bc] = [order(ecosystem, a, b), order(ecosystem, b, c)];
      expect(ab + order(ecosystem, b.toUpperCase(), a)).toBe(0);
      if (ab * bc >= 0) expect(order(ecosystem, a, c)).toBe(Math.sign(ab + bc));
      expect(canonicalVersion(ecosystem, a) === canonicalVersion(ecosystem, b)).toBe(ab === 0);
      expect(order(ecosystem, a, canonicalVersion(ecosystem, a))).toBe(0);
    }),
    { seed: 5, numRuns: 3000 },
  );
});

test("NuGet orders three numbers as SemVer does", () => {
  const version = joined(numbers(3, 3), labels);
  fc.assert(
    fc.property(version, version, (a, b) => order("NuGet", a, b) === Bun.semver.order(a, b)),
    { seed: 5, numRuns: 3000 },
  );
});

test.each([
  ["pkg:maven/org.example/demo-core@1.0.Final", "Maven", "org.example:demo-core", "1.0.Final"],
  ["pkg:nuget/Demo.Core@1.0.0%2Babc", "NuGet", "Demo.Core", "1.0.0+abc"],
  ["pkg:nuget/D%D0%B5mo", "NuGet", "D\u0435mo", null],
])("%s is read and written", (purl, ecosystem, name, version) => {
  const subject = { ecosystem, name, version, origin: "registry" };
  expect([packageFromPurl(purl), purlOf(subject)]).toEqual([subject, purl]);
});

test.each([
  ["pkg:maven/demo@1", "group/artifact"],
  ["pkg:maven/org/example/demo@1", "group/artifact"],
  ["pkg:maven/org.example/demo@1.+", "exact version"],
  ["pkg:maven/org.example/demo@LATEST", "exact version"],
  ["pkg:nuget/Demo@[1.0]", "exact version"],
  ["pkg:nuget/acme/Demo@1.0", "no NuGet package"],
])("%s is refused", (purl, message) => {
  expect(() => packageFromPurl(purl)).toThrow(message);
});
