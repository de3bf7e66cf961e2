import { expect, test } from "bun:test";
import fc from "fast-check";
import { readList } from "../../lib/supplychain/lists/read.ts";
import { extentOf } from "../../lib/supplychain/osv/affects.ts";
import { mistakeOf } from "../../lib/supplychain/osv/sense.ts";

const rowsOf = ({ affected }) =>
  affected.map((each) => `${each.package.ecosystem} ${each.package.name} ${extentOf([each])}`);
const read = (text: string, ecosystem?) => {
  const list = readList(text, { ecosystem });
  return {
    rows: rowsOf(list),
    unread: list.unread.map(({ line }) => line),
    undecided: list.undecided.map(({ line }) => line),
  };
};
const understood = (...rows: string[]) => ({ rows, unread: [], undecided: [] });

test.each([
  "demo@1.2.3\ndemo@1.2.4",
  "demo@1.2.3, demo@1.2.4",
  "demo@1.2.3 demo@1.2.4",
  "demo@1.2.3, 1.2.4",
  "demo@1.2.3, @1.2.4",
  "demo==1.2.3\r\ndemo == 1.2.4\r\n",
  "pkg:npm/demo@1.2.3\rpkg:npm/demo@1.2.4",
  "- `demo@1.2.3`\n* **demo**@1.2.4",
  "1. demo v1.2.3\n2) demo: v1.2.4",
  "_demo_ 1.2.3\n__demo@1.2.4__",
  "• demo (1.2.3, 1.2.4)",
  "demo (versions 1.2.3 and 1.2.4)",
  "demo – 1.2.3 & 1.2.4.",
  "demo - 1.2.3 / 1.2.4",
  "“demo@1.2.3”,\n‘demo’\u00a01.2.4\u200b",
  "[demo](https://registry.example/demo) 1.2.3, 1.2.4",
  "demo@1.2.3 (2 million weekly downloads)\ndemo@1.2.4 # from the chat",
  '["demo@1.2.3", "demo@1.2.4"]',
  '{\n  "demo": ["1.2.3", "1.2.4"]\n}',
  "Incident of Monday\n\nAffected packages:\n```\ndemo@1.2.3\ndemo@1.2.4\n```",
  "demo,1.2.3\ndemo;1.2.4;",
  'demo,"1.2.3, 1.2.4"',
  "npm,demo,1.2.3\ndemo\t1.2.4\tnpm",
  "Package,Version\ndemo,= 1.2.3 || = 1.2.4",
  "Package,Version\ndemo,1.2.3,1.2.4",
  "Package\ndemo@1.2.3\ndemo@1.2.4",
  "Worm 2.0;;\nExported 2027-01-15\n;;\nVERSIONS;Notes;PACKAGE_NAME\n1.2.3, 1.2.4;x;demo",
  'sep=,\n"name","affected versions","fixed version"\n"demo","1.2.3\n1.2.4","1.2.5"',
  "| Package | Bad versions | Safe |\n|---|:-:|---|\n| `demo` | 1.2.3<br>1.2.4 | 1.2.5 |",
  "| # | Package | Version | Date |\n|-|-|-|-|\n| 1 | demo | = 1.2.3 || = 1.2.4 | 2027-01-15 |",
  "Package | Version\n--- | ---\ndemo | 1.2.3 \\|\\| 1.2.4",
  "Package    Version   Patched\ndemo       1.2.3     2.0.0\ndemo       1.2.4     2.0.0",
  "Package Version\ndemo 1.2.3\ndemo 1.2.4",
  "Paket;Version\ndemo;1.2.3\nPaket;Version\ndemo;1.2.4",
])("%j names two releases", (text) => {
  expect(read(text, "npm")).toEqual(understood("npm demo 1.2.3, 1.2.4"));
});

test.each([
  ["demo@*", "every version"],
  ["demo *", "every version"],
  ["demo (all versions)", "every version"],
  ["demo: ALL", "every version"],
  ["- demo - all versions", "every version"],
  ["name,version\ndemo,>= 0", "every version"],
  ["name,version\ndemo,*", "every version"],
  ["demo >=1.0.0, <1.2.0", ">=1.0.0 <1.2.0"],
  ["demo ≤ 1.2.0", ">=0 <=1.2.0"],
  ["demo 1.0.0 - 1.0.5, 2.0.0", ">=1.0.0 <=1.0.5, 2.0.0"],
  ["demo@1.0.0-beta.1", "1.0.0-beta.1"],
])("%j means %s", (text, extent) => {
  expect(read(text, "npm")).toEqual(understood(`npm demo ${extent}`));
});

test.each([
  "demo",
  "demo, other",
  "pkg:npm/demo",
  "demo@latest",
  "demo@^1.2.3",
  "demo@1.x",
  "demo@1.2",
  "demo@1.2.*",
  "demo-*@1.0.0",
  "demo 1.2.3 and later",
  "demo 1.2.3+",
  "demo 1.0.0-1.0.5",
  "demo@1.2.3 (fixed in 1.2.4)",
  "demo@1.2.3 (not affected)",
  "demo,1.2.3,2027-01-15",
  "# demo@1.2.3",
  "Also look out for demo",
  "pkg:hex/demo@1.0.0",
])("%j is named, and not guessed at", (line) => {
  expect(read(`first@1.0.0\n${line}`, "npm")).toEqual({ rows: ["npm first 1.0.0"], unread: [2], undecided: [] });
});

test.each(["demo,", ",1.0", 'demo,"1,2"', "demo,2027-01-15", "demo,9/8/2027", "demo,1.0,what", 'demo,"1.0'])(
  "the row %j is named, and the next still read",
  (row) => {
    expect(read(`name,version\n${row}\nnext,2.0`, "PyPI")).toEqual({
      rows: ["PyPI next 2.0"],
      unread: [2],
      undecided: [],
    });
  },
);

test.each([
  ["@acme/log@2.0.1\nDemo_Py[extra]==1.0", ["npm @acme/log 2.0.1", "PyPI Demo_Py 1.0"]],
  ["## npm packages\na@1.0.0\n\nPython:\nb 2.0", ["npm a 1.0.0", "PyPI b 2.0"]],
  ["cargo:a@1.0.0\nb@v1.0 (RubyGems)\n[pypi] c 1.0", ["crates.io a 1.0.0", "RubyGems b 1.0", "PyPI c 1.0"]],
  ["Ecosystem,Namespace,Name,Version\nnpm,acme,log,1.0.0\nPYPI,,b,2", ["npm @acme/log 1.0.0", "PyPI b 2"]],
  ["npm package,version\nnpm,1.0.0\npackage,2.0.0", ["npm npm 1.0.0", "npm package 2.0.0"]],
  ["Worm 2.0\nname,version,registry\na_b_,1.0,pip", ["PyPI a_b_ 1.0"]],
  ["npm package,version\n-x,1.0.0\n404,1.0.0", ["npm -x 1.0.0", "npm 404 1.0.0"]],
  ["purl,note\npkg:gem/a@1.0,bad", ["RubyGems a 1.0"]],
  ["code.example/acme/log v1.2.3", ["Go code.example/acme/log 1.2.3"]],
  ["GitHub Actions:\nacme/build@v4", ["GitHub Actions acme/build v4"]],
])("%j states its ecosystems", (text, rows) => {
  expect(read(text)).toEqual(understood(...rows));
});

test("an ecosystem is not guessed from the neighbours, nor carried past another heading", () => {
  expect(read("@acme/log@2.0.1\ndemo@1.0.0").undecided).toEqual([2]);
  expect(read("npm:\na@1.0.0\n## Wheels\nb@1.0.0").undecided).toEqual([4]);
  expect(read("Hackage:\na@1.0.0\n\ntype,name,version\nhex,b,1.0.0", "npm")).toMatchObject({
    rows: [],
    unread: [2, 5],
  });
});

const Name = fc
  .stringMatching(/^(@[a-z]{1,5}\/)?[a-z0-9]{1,6}[-._]x[a-z0-9]{0,4}$/)
  .filter((name) => !/^v?\d+\./.test(name));
const Version = fc.stringMatching(/^[1-9]\d?\.\d\.[1-9]\d?(-(rc|beta)\.\d)?$/);
const Packages = fc.uniqueArray(fc.tuple(Name, fc.uniqueArray(Version, { minLength: 1, maxLength: 3 })), {
  minLength: 1,
  maxLength: 6,
  selector: ([name]) => name,
});
const LAYOUTS: [string, (name: string, versions: string[]) => string][] = [
  ["", (name, versions) => versions.map((each) => `${name}@${each}`).join(", ")],
  ["# Affected", (name, versions) => `- \`${name}\` (${versions.join(", ")})`],
  ["", (name, versions) => `12.\u00a0${name}: v${versions.join(" and v")}`],
  ["", (name, versions) => versions.map((each) => `pkg:npm/${name.replace("@", "%40")}@${each}`).join("\n")],
  ["| Package | Versions |\n|---|---|", (name, versions) => `| ${name} | = ${versions.join(" || = ")} |`],
  ...[",", ";", "\t", "|"].map((mark): (typeof LAYOUTS)[number] => [
    `Our export\n\nVERSION${mark}Seen${mark}name`,
    (name, versions) => `"${versions.join(", ")}"${mark}2027-01-15${mark}${name}`,
  ]),
];

test("any packages come back from any layout", () => {
  fc.assert(
    fc.property(
      Packages,
      fc.constantFrom(...LAYOUTS),
      fc.constantFrom("\n", "\r\n", "\n\n"),
      (packages, [head, row], end) => {
        const text = [head, ...packages.map(([name, versions]) => row(name, versions))].join(end);
        expect(read(text, "npm")).toEqual(
          understood(...packages.map(([name, versions]) => `npm ${name} ${versions.join(", ")}`)),
        );
      },
    ),
  );
});

test("no line with a release is lost in silence, and nothing stored could fail a scan", () => {
  const piece = fc.constantFrom(
    ...'demo @a/b npm 1.2.3 @ == , ; | " ( ) * - # : all v < >= Name version'.split(" "),
    " ",
    "\t",
  );
  const noise = fc.array(piece, { maxLength: 4 }).map((pieces) => pieces.join(""));
  fc.assert(
    fc.property(noise, noise, noise, (above, before, after) => {
      const list = readList(`${above}\n${before} needle@9.8.7 ${after}`, { ecosystem: "npm" });
      expect(list.affected.flatMap((each) => mistakeOf(each) ?? [])).toEqual([]);
      expect(JSON.stringify([list.affected, list.unread])).toContain("needle");
    }),
  );
});

test("a table without names makes none up from another column", () => {
  expect(read("Version,Finder\n1.0.0,sam", "npm").rows).toEqual([]);
  expect(read("Published,Version\n2027-01-15,1.0.0", "npm").rows).toEqual([]);
});

test.each([
  ["org.demo:core:jar:1.2.3:compile", undefined, "Maven org.demo:core 1.2.3"],
  ["org.demo:4j:1.0, org.demo:all-in:2", undefined, "Maven org.demo:4j 1.0", "Maven org.demo:all-in 2"],
  ["groupId,artifactId,version\norg.demo,core,1.2.3", undefined, "Maven org.demo:core 1.2.3"],
  ["Registry,Name,Version\nMaven Central,a:b,1.0\nnuget.org,A.B,1.0", undefined, "Maven a:b 1.0", "NuGet A.B 1.0"],
  ["Dem\u043E.Core 1.0.0", "NuGet", "NuGet Dem\u043E.Core 1.0.0"],
  ["demo@1.2.3 (2.6m downloads a week)", "npm", "npm demo 1.2.3"],
  ["a@1.0.0\nb==1.0\ngit.example/c/d v1.0.0", "npm", "npm a 1.0.0", "PyPI b 1.0", "Go git.example/c/d 1.0.0"],
])("%j is read in its own ecosystem", (text, ecosystem, ...rows) => {
  expect(read(text, ecosystem)).toEqual(understood(...rows));
});

test("an interval is a range or is named, and never only its two ends", () => {
  for (const [interval, range] of [
    ["[1.0,2.0)", ">=1.0 <2.0"],
    ["(,1.5]", "<=1.5"],
    ["[1.0,)", ">=1.0"],
  ])
    expect(read(`Demo ${interval}`, "NuGet")).toEqual(understood(...read(`Demo ${range}`, "NuGet").rows));
  expect(read("Demo [1.0,2.0]\nDemo (1.0,2.0]", "NuGet")).toMatchObject({ rows: [], unread: [1, 2] });
});

test.each(["Demo.Core 1.0 and later", "Demo ^1.0", "Demo 1.x", "Demo 4.2+"])("%s at the top is no title", (line) => {
  expect(read(`${line}\nOther 1.0`, "NuGet").unread).toEqual([1]);
});

test("a file's name is not a package of which every version is malicious", () => {
  const list = readList("Demo.1.0.0.nupkg\nDemo/1.0.0", { ecosystem: "NuGet", isEveryVersion: true });
  expect([list.affected.length, list.unread.length]).toEqual([0, 2]);
});
