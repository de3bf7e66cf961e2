import { expect, test } from "bun:test";
import fc from "fast-check";
import { FormatError } from "../../lib/platform/errors.ts";
import { formatOf, readSource } from "../../lib/supplychain/inventory/formats.ts";
import { locatorFor } from "../../lib/supplychain/inventory/locate.ts";
import { problemsOf } from "../../lib/supplychain/inventory/soundness.ts";
import { LOCKED, LOCKS } from "./locks.ts";
import { SAMPLES } from "./samples.ts";

/** Undefined if the file is reported as unreadable. Any other error is thrown. */
function namesIn(file: string, text: string) {
  try {
    const source = readSource(formatOf(`/project/${file}`), `/project/${file}`, text);
    const locator = locatorFor(source);
    for (const entry of source.entries) [locator.via(entry), locator.place(entry)];
    return problemsOf(source, new Set()).length > 0 ? undefined : source.entries.map(({ name }) => name);
  } catch (error) {
    if (error instanceof FormatError) return undefined;
    throw error;
  }
}

/** Every slip of one line that a merge or an editor makes. */
function* slipsOf(text: string) {
  const lines = text.split("\n");
  for (const [at, line] of lines.entries()) {
    yield lines.toSpliced(at, 1);
    yield lines.toSpliced(at, 2, line + (lines[at + 1] ?? ""));
    for (const shifted of [` ${line}`, `  ${line}`, line.replace(/^ {1,2}/, "")]) yield lines.with(at, shifted);
    for (const other of lines) yield lines.toSpliced(at, 0, other);
  }
}

test.each(LOCKS)("no slip makes %s lose a package in silence (%#)", (file, text) => {
  expect(namesIn(file, text)).toEqual(["alpha", "beta"]);
  const source = readSource(formatOf(`/project/${file}`), `/project/${file}`, text);
  if (source.graph?.().direct.length) expect(locatorFor(source).via(source.entries[1])).toEqual(["alpha"]);
  const silent = [...slipsOf(text)]
    .map((lines) => lines.join("\n"))
    .filter((damaged) => {
      const names = namesIn(file, damaged);
      return LOCKED.some(([name, version]) => {
        const stated = new RegExp(
          `^[^#\\n]*\\b${name}(?:@(?:npm:)?|-|==| \\(| v|"\\nversion = ")${version}(?!: \\{\\})`,
          "m",
        );
        return names && !names.includes(name) && stated.test(damaged.replace(/\nsnapshots:.*/s, ""));
      });
    });
  expect(silent).toEqual([]);
});

test.each([
  [
    "pnpm-lock.yaml",
    "lockfileVersion: '6.0'\npackages:\n  /a@1.0.0:\n    resolution: {integrity: A}\n    dependencies:\n      resolution: 1.0.0\n",
  ],
  [
    "yarn.lock",
    '__metadata:\n  version: 8\n"a@npm:1":\n  resolution: "a@npm:1.0.0"\n  dependencies:\n    resolution: "npm:b@1"\n',
  ],
  ["yarn.lock", 'a@1:\n  version "1.0.0"\n  version "1.0.0"\n'],
  ["Cargo.lock", '[[package]]\nname = "a"\nversion = "1.0.0"\n\n[[patch.unused]]\nname = "b"\nversion = "1.0.0"\n'],
  ["uv.lock", 'version = 1\n[[package]]\n\nname = "a"\nversion = "1"\nsource = { registry = "r" }\n'],
  ["requirements.txt", 'a==1 ; python_version=="3.9" --config-settings=k==1\n'],
])("what only looks like a lost entry in %s passes (%#)", (file, text) => {
  expect(namesIn(file, text)).toEqual(["a"]);
});

test("a value of any shape, anywhere, is read or refused", () => {
  const odd = fc.constantFrom(null, 1, true, "", [], [[]], {}, { toString: 1 }, [{ toString: 1 }], { version: {} });
  const replaced = (value, [step, ...steps]: number[], by) => {
    const keys = typeof value === "object" && value !== null ? Object.keys(value) : [];
    if (step === undefined || keys.length === 0) return by;
    const key = keys[step % keys.length];
    return Object.assign(structuredClone(value), { [key]: replaced(value[key], steps, by) });
  };
  // JSON is YAML too, but Yarn's format is told by a line of its own.
  const trees = [...LOCKS, ...SAMPLES]
    .filter(([file, text]) => text.startsWith("{") || file.endsWith(".yaml") || text.startsWith("__metadata"))
    .map(([file, text]) => [file, Bun.YAML.parse(text)]);
  fc.assert(
    fc.property(fc.constantFrom(...trees), fc.array(fc.nat(20), { maxLength: 6 }), odd, ([file, tree], path, by) => {
      const value = replaced(tree, path, by);
      namesIn(file, file === "yarn.lock" ? Bun.YAML.stringify(value, null, 2) : JSON.stringify(value));
    }),
    { numRuns: 20 * fc.readConfigureGlobal().numRuns },
  );
});

test("a gem that is listed many times does not multiply the graph", () => {
  const text = `GEM\n  specs:\n${"    a (1.0)\n      a (>= 1)\n".repeat(100)}\nDEPENDENCIES\n  a\n`;
  const { dependencies } = readSource(formatOf("/Gemfile.lock"), "/Gemfile.lock", text).graph();
  expect([...dependencies.values()].flat().length).toBeLessThan(1000);
});

test("YAML aliases that multiply are not expanded", () => {
  const tower = (wrap: (items: string[]) => string) =>
    Array.from({ length: 6 }, (_, at) => `l${at + 1}: &l${at + 1} ${wrap(Array(9).fill(`*l${at}`))}\n`).join("");
  const maps = tower((items) => `{${items.map((item, at) => `k${at}: ${item} `)}}`);
  expect(namesIn("pnpm-workspace.yaml", `l0: &l0 {a: 1.0.0}\n${maps}overrides: *l6\n`)).toEqual(["a"]);
  const lists = `l0: &l0 x\n${tower((items) => `[${items.join(" , ")} ]`)}`;
  const lock = `lockfileVersion: '6.0'\n${lists}packages:\n  /a@1.0.0:\n    dependencies:\n      b: *l6\n`;
  expect(namesIn("pnpm-lock.yaml", lock)).toEqual(["a"]);
});
