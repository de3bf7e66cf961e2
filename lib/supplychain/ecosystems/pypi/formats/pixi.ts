import * as v from "valibot";
import { check, checkRows, parseToml, parseYaml, TableSchema } from "../../../../platform/data.ts";
import { refuseNewerFormat } from "../../../inventory/soundness.ts";
import type { Entry, Format } from "../../../inventory/types.ts";
import { addressOrigin, pythonPackage } from "../requirement.ts";
import { releaseLines, withQuotedVersions } from "./conda.ts";
import { tableEntries, tomlLines } from "./toml-table.ts";

const Section = v.optional(TableSchema, {});
const Target = v.object({ "pypi-dependencies": Section });
const Feature = v.object({ ...Target.entries, target: Section });
const Manifest = v.object({ ...Feature.entries, feature: Section });

/** The PyPI packages of a pixi.toml or of `[tool.pixi]`, for every feature and platform. */
export function pixiEntries(data: unknown): Entry[] {
  const manifest = check(Manifest, data);
  return [manifest, ...checkRows(Feature, manifest.feature).map(([, feature]) => feature)]
    .flatMap((feature) => [feature, ...checkRows(Target, feature.target).map(([, target]) => target)])
    .flatMap((target) => tableEntries(target["pypi-dependencies"]))
    .map((entry) => ({ ...entry, key: `pypi ${entry.key}` }));
}

/** Like {@link tomlLines}, with the keys of {@link pixiEntries}: conda may have a package of the same name. */
export function linesWithPixi(text: string): Map<string, number> {
  const lines = tomlLines(text);
  const own = new Map<string, number>();
  let table = "";
  for (const [index, line] of text.split("\n").entries()) {
    if (/^\s*\[/.test(line)) table = line;
    const name =
      /pypi-dependencies\.["']?([\w.-]+)/.exec(line)?.[1] ??
      (table.includes("pypi-dependencies") ? /^\s*["']?([\w.-]+)["']?\s*=/.exec(line)?.[1] : undefined);
    if (name && !own.has(`pypi ${name}=`)) own.set(`pypi ${name}=`, index + 1);
  }
  return new Map([...lines, ...own]);
}

export const pixiToml: Format = {
  name: "pixi",
  ecosystem: "PyPI",
  role: "manifest",
  endings: ["pixi.toml"],
  read: (text) => ({ entries: pixiEntries(parseToml(text)), lines: () => linesWithPixi(text) }),
};

const Rows = v.array(TableSchema);
const Lock = v.object({ version: v.number(), packages: v.optional(Rows), package: v.optional(Rows) });
/** Version 6 brought `pypi`. Before it came `url` or `path`. */
const Locked = v.object({
  name: v.string(),
  version: v.nullish(v.string()),
  pypi: v.optional(v.string()),
  url: v.optional(v.string()),
  path: v.optional(v.string()),
});

export const pixiLock: Format = {
  name: "pixi-lock",
  ecosystem: "PyPI",
  role: "lock",
  endings: ["pixi.lock"],
  read(text) {
    const file = check(Lock, parseYaml(withQuotedVersions(text)));
    refuseNewerFormat(file.version, 7);
    const rows = (file.packages ?? file.package ?? [])
      .filter((row) => "pypi" in row || row.kind === "pypi" || row.manager === "pip" || row.manager === "pypi")
      .map((row) => check(Locked, row, "packages"))
      .map(({ name, version, pypi, url, path }) => ({ name, version, address: pypi ?? url ?? path ?? "" }));
    const entries = rows.map(({ name, version, address }) => {
      // An address that the project gave itself starts with `direct+`. Any other is an index's.
      const origin = /^https?:/.test(address) ? "registry" : addressOrigin(address.replace(/^direct\+/, ""));
      return { ...pythonPackage(name, version, origin), key: `${name} ${version}` };
    });
    const described = new Set(rows.map(({ address }) => address));
    const isCut = [...text.matchAll(/^ {6}- pypi: (http\S+)/gm)].some(([, address = ""]) => !described.has(address));
    return {
      entries: [...new Map(entries.map((entry) => [`${entry.key} ${entry.origin}`, entry])).values()],
      cut: isCut ? "an environment has a package with no entry" : undefined,
      lines: () => releaseLines(text),
    };
  },
};
