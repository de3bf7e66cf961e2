// The rules of docs/architecture.md.
import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { ROOT } from "./support/machine.ts";

const read = (file: string) => readFileSync(join(ROOT, file), "utf8");
const filesIn = (glob: string) =>
  [...new Bun.Glob(glob).scanSync(ROOT)].filter((file) => !file.includes(".generated."));
const SOURCE = filesIn("{cmd,lib}/**/*.ts");
const EVERYTHING = [...SOURCE, ...filesIn("{scripts,bench,test}/**/*.{ts,mjs}")];

/** What docs/deps.md offers to other programs. */
const LIBRARY_ENTRY = "lib/lazydeps/mod.ts";

const LAYERS = [...read("docs/architecture.md").matchAll(/^\| `([\w/]+)\/` \|/gm)].map(([, folder]) => folder);
const layerOf = (file: string) => LAYERS.findIndex((layer) => file.startsWith(`${layer}/`));

const namesIn = (list = "") => [...list.matchAll(/(?:type )?(\w+)(?: as \w+|: \w+)?/g)].map(([, name]) => name);

/** Every import of one of the project's files, with the names that it takes. */
function importsOf(file: string) {
  const text = read(file);
  const eager = text.matchAll(
    /^(?<verb>import|export) (?:type )?(?:\{(?<list>[^}]*)\}|\*[^"]*) from "(?<from>\.[^"]+)"/gm,
  );
  const lazy = text.matchAll(
    /(?:\{(?<list>[^{}]*)\} =\s+await )?import\("(?<from>\.[^"]+)"\)(?:\)?\s*\.(?<one>\w+))?/g,
  );
  return [...eager, ...lazy].map(({ groups: { verb, list, one, from } }) => ({
    file,
    target: join(dirname(file), from),
    names: namesIn(list ?? one),
    isLazy: verb === undefined,
    isPassedOn: verb === "export",
  }));
}
const IMPORTS = EVERYTHING.flatMap(importsOf).filter(({ target }) => target !== "package.json");
const OF_SOURCE = IMPORTS.filter(({ file }) => SOURCE.includes(file));
const described = (imports) => imports.map(({ file, target }) => `${file} -> ${target}`);

test("every folder is on the page, and imports point down it", () => {
  expect(SOURCE.filter((file) => layerOf(file) < 0)).toEqual([]);
  expect(described(OF_SOURCE.filter(({ file, target }) => layerOf(target) < layerOf(file)))).toEqual([]);
});

test("an import names the file that declares what it takes", () => {
  expect(OF_SOURCE.length).toBeGreaterThan(1000);
  expect(described(OF_SOURCE.filter(({ target }) => target === LIBRARY_ENTRY))).toEqual([]);
  expect(described(OF_SOURCE.filter(({ file, isPassedOn }) => isPassedOn && file !== LIBRARY_ENTRY))).toEqual([]);
});

test("no file depends on itself through others, even for a type or lazily", () => {
  const importsBy = Map.groupBy(OF_SOURCE, ({ file }) => file);
  const done = new Set();
  const circlesFrom = (file, trail) => {
    if (trail.includes(file)) return [[...trail.slice(trail.indexOf(file)), file].join(" -> ")];
    if (done.has(file)) return [];
    const circles = (importsBy.get(file) ?? []).flatMap(({ target }) => circlesFrom(target, [...trail, file]));
    done.add(file);
    return circles;
  };
  expect(SOURCE.flatMap((file) => circlesFrom(file, []))).toEqual([]);
});

test("a file that starts with _ is private to its folder", () => {
  const privates = OF_SOURCE.filter(({ target }) => basename(target).startsWith("_"));
  expect(described(privates.filter(({ file, target }) => !file.startsWith(`${dirname(target)}/`)))).toEqual([]);
});

test("lib neither prints nor exits, and only shell/ knows the parser", () => {
  const breaks = (rule: RegExp) => SOURCE.filter((file) => file.startsWith("lib/") && rule.test(read(file)));
  expect(breaks(/\bconsole\.\w+\(|\bprocess\.(?:exit\(|stdout\.|stderr\.)/)).toEqual([]);
  expect(breaks(/from "unbash/).filter((file) => !file.startsWith("lib/shell/"))).toEqual([]);
});

test("lib takes the catalog as an argument, but for the default of ensure()", () => {
  const takers = OF_SOURCE.filter(({ target }) => target === "lib/supplychain/advisories/built-in.ts");
  expect(takers.map(({ file }) => file).filter((file) => file.startsWith("lib/"))).toEqual(["lib/lazydeps/_vet.ts"]);
  expect(OF_SOURCE.filter(({ target }) => target.endsWith("/_catalog.generated.ts"))).toHaveLength(1);
});

test("every export is imported somewhere", () => {
  const taken = new Set(IMPORTS.flatMap(({ target, names }) => names.map((name) => `${target}: ${name}`)));
  // That script holds the text of a module.
  const dead = EVERYTHING.filter((file) => file !== "scripts/embed-catalog.ts")
    .flatMap((file) =>
      [...read(file).matchAll(/^export (?:async )?(?:const|function\*?|class|type|interface) (\w+)/gm)].map(
        ([, name]) => `${file}: ${name}`,
      ),
    )
    .filter((each) => !taken.has(each));
  expect(dead).toEqual([]);
});
