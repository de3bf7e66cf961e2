import { expect, test } from "bun:test";
import fc from "fast-check";
import { FormatError } from "../../lib/platform/errors.ts";
import { formatOf, readSource } from "../../lib/supplychain/inventory/formats.ts";
import { SAMPLES } from "./samples.ts";

const read = (file, text, related?) => readSource(formatOf(`/project/${file}`), `/project/${file}`, text, related);
const pom = (properties, version) =>
  `<project><properties>${properties}</properties><dependencies><dependency><groupId>g</groupId><artifactId>a</artifactId><version>${version}</version></dependency></dependencies></project>`;

test("an entity is never expanded, and what it hides is named", () => {
  const { entries, unread } = read("pom.xml", `<!DOCTYPE project [<!ENTITY v "1.0">]>${pom("", "&v;")}`);
  expect([entries[0].version, unread.length]).toEqual([null, 1]);
});

test("properties that multiply or go in a circle leave a version unpinned", () => {
  const tower = (refer) =>
    Array.from({ length: 40 }, (_, at) => `<p${at + 1}>${refer(`p${at}`).repeat(9)}</p${at + 1}>`).join("");
  const project = `<Project><PropertyGroup><p0>1</p0>${tower((name) => `$(${name})`)}</PropertyGroup>
    <ItemGroup><PackageReference Include="A" Version="$(p40)"/></ItemGroup></Project>`;
  const sources = [
    read("pom.xml", pom(`<p0>1</p0>${tower((name) => `\${${name}}`)}`, `\${p40}`)),
    read("pom.xml", pom(`<a>\${b}</a><b>\${a}</b>`, `\${a}`)),
    read("a.csproj", project),
  ];
  expect(sources.flatMap(({ entries }) => entries.map(({ version }) => version))).toEqual([null, null, null]);
});

test("parents and imports without end, or broken ones, are named as unread", () => {
  const endless = "<project><parent><relativePath>a</relativePath></parent></project>";
  const importing = '<Project><Import Project="a/b.props"/></Project>';
  expect(read("pom.xml", endless, () => endless).unread).toEqual(["parents beyond the first 32"]);
  expect(read("pom.xml", endless, () => "<html/>").unread[0]).toContain("its parent pom.xml");
  expect(read("a.csproj", importing, () => importing).unread[0]).toContain("limit of 100 imports");
});

test.each(["<html><body>404</body></html>", "", "<a>".repeat(100_000)])(
  "a pom.xml that is none is refused (%#)",
  (text) => {
    expect(() => read("pom.xml", text)).toThrow(FormatError);
  },
);

test("XML that is cut anywhere is refused", () => {
  const samples = SAMPLES.filter(([, text]) => text.startsWith("<"));
  fc.assert(
    fc.property(fc.constantFrom(...samples), fc.nat(), ([file, text], at) => {
      expect(() => read(file, text.slice(0, at % text.trimEnd().length))).toThrow(FormatError);
    }),
  );
});
