import { expect, test } from "bun:test";
import fc from "fast-check";
import { affects } from "../../lib/supplychain/osv/affects.ts";
import { groupsOf } from "../../lib/supplychain/osv/merge.ts";
import { recordFrom } from "../../lib/supplychain/osv/record.ts";
import { severityOf } from "../../lib/supplychain/osv/severity.ts";

/** Events are written `i:1.0 f:2.0`, for introduced, fixed, last_affected and limit (`x`). */
function covers(ecosystem, events: string, version, type = "ECOSYSTEM") {
  const kinds = { i: "introduced", f: "fixed", l: "last_affected", x: "limit" };
  const range = { type, events: events.split(" ").map((event) => ({ [kinds[event[0]]]: event.slice(2) })) };
  const record = recordFrom({ id: "T-1", affected: [{ package: { ecosystem, name: "demo" }, ranges: [range] }] });
  return affects(record, { ecosystem, name: "demo", version });
}

test.each([
  ["npm", "i:0", "0.0.0-alpha 99.0.0", ""],
  ["npm", "i:1.0.16", "1.0.16 1.0.100 2.0.0-rc.1", "1.0.9 1.0.16-rc.1"],
  ["npm", "i:0 f:1.2.0", "0.0.1-a 1.2.0-rc.1", "1.2.0 1.10.0"],
  ["npm", "f:4.0.0 i:3.0.0 f:2.0.0 i:1.0.0", "1.5.0 3.0.0", "0.9.0 2.0.0 2.9.9 4.0.0"],
  ["npm", "i:1.0.0 l:1.0.0", "1.0.0 1.0.0+build", "1.0.1"],
  ["npm", "i:0 x:2.0.0", "1.9.9", "2.0.0"],
  ["npm", "i:1.0.0-beta.2 f:1.0.0-beta.11", "1.0.0-beta.10", "1.0.0-beta.1 1.0.0"],
  ["PyPI", "i:1.0 f:1.1", "1.0.0 1.0.post1 1.1rc1 1.1.dev0 1.0+local", "1.0rc1 1.1.0 1!1.0"],
  ["PyPI", "i:2.0a1 l:2.0", "2.0b1 2.0.0", "2.0.dev1 2.0.post1"],
  ["RubyGems", "i:1.0.0 f:1.0.10", "1.0 1.0.9.1 1.0.10.rc1", "1.0.0.beta 1.0.10"],
  ["Packagist", "i:1.0.0-beta1 f:1.0.0-p2", "v1.0.0-RC1 1.0.0 1.0.0-p1", "1.0.0-alpha9 1.0.1"],
  ["Maven", "i:2.0-beta9 f:2.15.0", "2.0-rc1 2.0 2.14.1 2.15.0-SNAPSHOT", "2.0-alpha1 2.15 2.15.0.Final 2.15-sp1"],
  ["NuGet", "i:1.0 f:1.0.0.10", "1.0.0 1.0.0.9 1.0.0.10-RC.1", "1.0.0-beta 1.0.0.10+abc 1.0.1"],
  ["Go", "i:0 f:1.3.0", "v1.2.9 v0.0.0-20200101000000-abcdef123456", "v1.3.0 v2.0.0+incompatible"],
  ["GitHub Actions", "i:0 f:46.0.1", "v45 v46.0.0", "v46 main"],
])("%s range %s", (ecosystem, events, inside, outside) => {
  const all = `${inside} ${outside}`.trim().split(" ");
  expect(all.filter((version) => covers(ecosystem, events, version))).toEqual(inside.split(" "));
});

test("without a version, only a range over everything matches, and a GIT range never does", () => {
  expect([
    covers("npm", "i:0", null),
    covers("npm", "i:0 f:2.0.0", null),
    covers("npm", "i:0", "1.0.0", "GIT"),
  ]).toEqual([true, false, false]);
});

test("a range agrees with plain arithmetic, in any order of its events", () => {
  const bounds = fc.uniqueArray(fc.integer({ min: 1, max: 400 }), { minLength: 1, maxLength: 7 });
  const text = (n: number) => `${Math.floor(n / 144)}.${Math.floor(n / 12) % 12}.${n % 12}`;
  fc.assert(
    fc.property(
      fc.constantFrom("npm", "PyPI", "RubyGems", "Packagist", "Maven", "NuGet"),
      bounds,
      fc.nat(420),
      (ecosystem, shuffled, version) => {
        const sorted = shuffled.toSorted((a, b) => a - b);
        const events = shuffled.map((bound) => `${sorted.indexOf(bound) % 2 ? "f" : "i"}:${text(bound)}`).join(" ");
        expect(covers(ecosystem, events, text(version))).toBe(
          sorted.filter((bound) => bound <= version).length % 2 === 1,
        );
      },
    ),
    { seed: 5, numRuns: 500 },
  );
});

test("no text in a range or a version throws", () => {
  const version = fc
    .oneof(fc.string(), fc.stringMatching(/^[v\d][\d.a-z+!-]{0,12}$/))
    .map((text) => text.replaceAll(" ", ""));
  fc.assert(
    fc.property(
      fc.constantFrom("npm", "PyPI", "RubyGems", "Packagist", "Go", "Maven", "NuGet"),
      version,
      version,
      version,
      (ecosystem, a, b, c) => {
        expect(covers(ecosystem, `i:${a} f:${b}`, c)).toBeBoolean();
      },
    ),
    { seed: 5, numRuns: 3000 },
  );
});

test("aliases join records however indirectly, and malware's own id leads", () => {
  const each = (id, ...aliases) => ({ source: "osv", record: recordFrom({ id, aliases }) });
  const groups = groupsOf([each("PYSEC-1", "CVE-1"), each("MAL-2"), each("MAL-1", "GHSA-1"), each("GHSA-1", "CVE-1")]);
  expect(groups.map((group) => group.map(({ record }) => record.id))).toEqual([
    ["MAL-1", "GHSA-1", "PYSEC-1"],
    ["MAL-2"],
  ]);
});

test.each([
  ["CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H", "critical"],
  ["CVSS:3.0/AV:N/AC:L/PR:N/UI:N/S:U/C:N/I:N/A:H", "high"],
  ["CVSS:3.1/AV:N/AC:L/PR:N/UI:R/S:C/C:L/I:L/A:N", "moderate"],
  ["CVSS:4.0/AV:N/AC:L/AT:N/PR:N/UI:N/VC:H/VI:H/VA:H/SC:N/SI:N/SA:N", "critical"],
  ["CVSS:4.0/AV:L/AC:H/AT:P/PR:H/UI:A/VC:L/VI:N/VA:N/SC:N/SI:N/SA:N", "low"],
  ["AV:N/AC:L/Au:N/C:P/I:P/A:P", "high"],
  ["CVSS:3.1/AV:N", undefined],
  ["nonsense", undefined],
])("the severity of %s is %s", async (score, severity) => {
  expect(await severityOf(recordFrom({ id: "T-1", severity: [{ score }] }))).toBe(severity);
});
