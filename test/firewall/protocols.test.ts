import { expect, test } from "bun:test";
import fc from "fast-check";
import { spanMs } from "../../lib/config/values.ts";
import { CARGO_PROTOCOL } from "../../lib/firewall/protocols/cargo.ts";
import { NPM_PROTOCOL } from "../../lib/firewall/protocols/npm.ts";
import { PYPI_PROTOCOL } from "../../lib/firewall/protocols/pypi.ts";
import { releaseFileAt } from "../../lib/firewall/protocols/table.ts";

test.each([
  ["/left/-/left-1.0.0.tgz", "npm left 1.0.0"],
  ["/api/npm/all/@corp%2fleft/-/@corp/left-1.0.0-rc.1.tgz?sig=1", "npm @corp/left 1.0.0-rc.1"],
  ["/%6ceft/-/left-1.0.0%2Etgz", "npm left 1.0.0"],
  ["/download/@corp/left/1.0.0/0a1b", "npm @corp/left 1.0.0"],
  ["/packages/ab/Left_Pad-1.0%2Blocal-1-py3-none-any.whl", "PyPI left-pad 1.0+local"],
  ["/packages/ab/left_pad-1.0-py3-none-any.whl.metadata", "PyPI left-pad 1.0"],
  ["/packages/ab/left-2pad-1.0.tar.gz", "PyPI left-2pad 1.0"],
  ["/simple/left/left-1.0-1.zip", "PyPI left 1.0-1"],
  ["/crates/left-pad/1.0.0+a/download", "crates.io left-pad 1.0.0+a"],
  ["/crates/left-2/left-2-1.0.0-rc.1.crate", "crates.io left-2 1.0.0-rc.1"],
  ["/left", undefined],
  ["/simple/left/", undefined],
  ["/tool-linux.tar.gz", undefined],
])("the file at %s is %s", (path, expected) => {
  const offer = releaseFileAt(new URL(path, "https://registry.example"))?.offer;
  expect(offer && `${offer.ecosystem} ${offer.name} ${offer.version}`).toBe(expected);
});

/** Filters an index, and gives what is left and the versions that it was seen to offer. */
async function filter(protocol, text, contentType, hidden) {
  const offered = [];
  const hiddenAmong = async (offers) => {
    offered.push(...offers.map(({ version }) => version));
    return new Set(offers.filter(({ version }) => hidden.includes(version)));
  };
  const url = new URL("https://registry.example/left/");
  const left = await protocol.filter(text, {
    name: "left",
    isCertain: true,
    url,
    contentType,
    hiddenAmong,
    noteDependency() {},
  });
  return { left, offered };
}

const wheel = (version) => `left-${version.replace("-rc.", "rc")}-py3-none-any.whl`;
const packument = (versions, latest = versions.at(-1)) =>
  JSON.stringify(
    { name: "left", "dist-tags": { latest }, versions: Object.fromEntries(versions.map((each) => [each, {}])) },
    null,
    1,
  );
const INDEXES = [
  ["a packument", NPM_PROTOCOL, "application/json", packument],
  [
    "a JSON page",
    PYPI_PROTOCOL,
    "application/json",
    (versions) => JSON.stringify({ files: versions.map((each) => ({ filename: wheel(each), url: "x" })) }, null, 1),
  ],
  [
    "an HTML page",
    PYPI_PROTOCOL,
    "text/html",
    (versions) => versions.map((each) => `<A HREF='../f/${wheel(each)}#sha256=0'>x<br>`).join("\n"),
  ],
  [
    "a crate's index",
    CARGO_PROTOCOL,
    "text/plain",
    (versions) => versions.map((vers) => JSON.stringify({ name: "left", vers })).join("\r\n"),
  ],
];
const small = fc.integer({ min: 0, max: 3 });
const version = fc.tuple(small, small, fc.constantFrom("", "", "-rc.1")).map(([a, b, rest]) => `${a}.${b}.0${rest}`);
const versions = fc.uniqueArray(version, { minLength: 1 });

test.each(INDEXES)("%s loses exactly what is hidden, and is otherwise the same text", (_, protocol, type, write) =>
  fc.assert(
    fc.asyncProperty(versions, fc.array(fc.nat()), async (all, picks) => {
      const text = write(all);
      const { left: same, offered } = await filter(protocol, text, type, []);
      expect([same, offered.length]).toEqual([text, all.length]);
      const hidden = picks.map((pick) => offered[pick % offered.length]);
      const { left } = await filter(protocol, text, type, hidden);
      expect((await filter(protocol, left, type, [])).offered).toEqual(
        offered.filter((each) => !hidden.includes(each)),
      );
    }),
  ),
);

test("a repaired latest is the highest stable version below the hidden one", () =>
  fc.assert(
    fc.asyncProperty(versions, async (others) => {
      const { left } = await filter(NPM_PROTOCOL, packument([...others, "2.1.5"]), "application/json", ["2.1.5"]);
      const below = others.filter((each) => Bun.semver.satisfies(each, "<2.1.5"));
      expect(JSON.parse(left)["dist-tags"].latest).toBe(below.sort(Bun.semver.order).at(-1));
    }),
  ));

test("a span needs its unit", () => {
  expect(["0", 0, "30m", "48H", " 7 days ", "1.5h", "2w"].map(spanMs)).toEqual([
    0, 0, 18e5, 1728e5, 6048e5, 54e5, 12096e5,
  ]);
  for (const span of [48, "", "-1h", "1mo", "1ms", "h", "1h30m"]) expect(spanMs(span)).toBeNaN();
});
