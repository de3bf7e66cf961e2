import { expect, test } from "bun:test";
import { readFileSync, writeFileSync } from "node:fs";
import fc from "fast-check";
import { findHome } from "../../lib/config/home.ts";
import { feedPath } from "../../lib/supplychain/feed/feed.ts";
import { Feeds } from "../../lib/supplychain/feed/feeds.ts";
import { recordOf, rowsOf } from "../../lib/supplychain/feed/rows.ts";
import { packSnapshot, unpackSnapshot } from "../../lib/supplychain/feed/snapshot.ts";
import { affects } from "../../lib/supplychain/osv/affects.ts";
import { recordFrom } from "../../lib/supplychain/osv/record.ts";
import { Machine } from "../support/machine.ts";
import { exportOf, record } from "../support/osv.ts";

test("no flipped bit, zeroed sector or cut in a feed lets a listed package pass unremarked", async () => {
  const packages = Array.from({ length: 60 }, (_, n) => ({ ecosystem: "npm", name: `demo-${n}` }));
  const machine = new Machine({ "all.zip": exportOf(...packages.map(({ name }, n) => record(`MAL-1-${n}`, name))) });
  await machine.hermes("advisories update --from all.zip");
  const home = findHome(machine.env, machine.project);
  const whole = readFileSync(feedPath(home));
  const outcomeOf = (bytes: Uint8Array) => {
    writeFileSync(feedPath(home), bytes);
    const feeds = new Feeds(home);
    const count = feeds.recordsFor(packages).length;
    feeds.close();
    return feeds.problems.length > 0 ? "noticed" : count;
  };
  expect(outcomeOf(whole)).toBe(60);
  for (let at = 0; at < whole.length; at += at < 600 ? 1 : 7)
    expect(outcomeOf(whole.with(at, whole[at] ^ (1 << (at % 8))))).toBe("noticed");
  for (let at = 0; at < whole.length; at += 512) {
    expect(outcomeOf(Buffer.from(whole).fill(0, at, Math.min(at + 512, whole.length)))).toBe("noticed");
    expect(outcomeOf(whole.subarray(0, at))).toBe("noticed");
  }
});

test("a record names the same releases after it has been through a snapshot", () => {
  const version = fc.tuple(fc.nat(2), fc.nat(2)).map(([major, minor]) => `${major}.${minor}.0`);
  const event = fc.oneof(
    fc.constant({ introduced: "0" }),
    ...["introduced", "fixed", "last_affected"].map((kind) => version.map((at) => ({ [kind]: at }))),
  );
  const subject = fc.record({
    ecosystem: fc.constantFrom("npm", "PyPI", "GitHub Actions"),
    name: fc.constantFrom("a", "A_b", 'c "d"\n'),
  });
  const range = fc.record({ type: fc.constantFrom("SEMVER", "ECOSYSTEM", "GIT"), events: fc.array(event) });
  const entry = fc.record({ package: subject, versions: fc.array(version), ranges: fc.array(range, { maxLength: 2 }) });
  const property = fc.property(fc.array(entry), subject, version, (affected, named, at) => {
    const original = recordFrom({ id: "MAL-1", affected });
    const { rows } = unpackSnapshot(packSnapshot({ created: 0, parts: [], team: [], rows: rowsOf(original) }));
    const release = { ...named, version: at };
    expect([...rows].some((row) => affects(recordOf(row), release))).toBe(affects(original, release));
  });
  fc.assert(property);
});

test("a snapshot that unpacks past its limit is refused", () => {
  const packed = Bun.zstdCompressSync(new Uint8Array(257 << 20));
  const bytes = Buffer.concat([Buffer.from(`hermes-snapshot 1 ${Bun.SHA256.hash(packed, "hex")}\n`), packed]);
  expect(() => unpackSnapshot(bytes)).toThrow("it unpacks to over");
});
