import { expect, test } from "bun:test";
import fc from "fast-check";
import { packageLock, pnpmLock, uvLock, yarnLock } from "../../bench/lockfiles.ts";
import { FormatError } from "../../lib/platform/errors.ts";
import { FORMATS, formatOf, readSource } from "../../lib/supplychain/inventory/formats.ts";
import { locatorFor } from "../../lib/supplychain/inventory/locate.ts";
import { problemsOf } from "../../lib/supplychain/inventory/soundness.ts";
import { SAMPLES } from "./samples.ts";

function read(file: string, text: string) {
  const source = readSource(formatOf(`/project/${file}`), `/project/${file}`, text);
  const [problem] = problemsOf(source, new Set());
  if (problem) throw new FormatError(problem);
  const locator = locatorFor(source);
  for (const entry of source.entries) locator.via(entry);
  return source.entries.map((entry) => `${entry.name} ${entry.version} ${entry.origin} ${locator.place(entry).line}`);
}

test.each(SAMPLES)("%s (%#)", (file, text, expected) => {
  expect(read(file, text)).toEqual(expected);
  expect(read(file, text.replaceAll("\n", "\r\n"))).toEqual(expected);
  expect(read(file, text.trimEnd())).toEqual(expected);
  expect(() => read(file, `<<<<<<< HEAD\n${text}\n=======\n>>>>>>> theirs\n`)).toThrow(
    "unresolved merge conflict at line 1",
  );
});

test("every format that is read has a sample", () => {
  const sampled = new Set(SAMPLES.map(([file]) => formatOf(`/project/${file}`)));
  expect(new Set(FORMATS).symmetricDifference(sampled)).toEqual(new Set([formatOf("/project/mix.lock")]));
});

test("the endings that --history asks git about cover every sample", () => {
  const missed = SAMPLES.filter(
    ([file]) => !formatOf(`/project/${file}`).endings.some((end) => new Bun.Glob(`**/*${end}`).match(file)),
  );
  expect(missed.map(([file]) => file)).toEqual([]);
});

test.each([
  ["package-lock.json", '{"lockfileVersion": 4}'],
  ["yarn.lock", "__metadata:\n  version: 99\n"],
  ["yarn.lock", "# yarn lockfile v2\n"],
  ["pnpm-lock.yaml", "lockfileVersion: '10.0'\n"],
  ["bun.lock", '{"lockfileVersion": 99}'],
  ["deno.lock", '{"version": "6"}'],
  ["uv.lock", "version = 2\n"],
  ["poetry.lock", '[metadata]\nlock-version = "3.0"\n'],
  ["pdm.lock", '[metadata]\nlock_version = "5.0"\n'],
  ["pylock.toml", 'lock-version = "2.0"\n'],
  ["Pipfile.lock", '{"_meta": {"pipfile-spec": 7}}'],
  ["Cargo.lock", "version = 5\n"],
])("a newer %s is refused", (file, text) => {
  expect(() => read(file, text)).toThrow("is newer than this hermes reads");
});

test.each([
  ["package-lock.json", "[]"],
  ["package-lock.json", '{"packages": {"node_modules/a": {"version": 1}}}'],
  ["package-lock.json", `${'{"dependencies":{"a":'.repeat(200)}{}${"}}".repeat(200)}`],
  ["bun.lock", '{"lockfileVersion": 1} trailing'],
  ["yarn.lock", "not a lockfile"],
  ["pnpm-lock.yaml", "[".repeat(100_000)],
  ["Gemfile.lock", "GEM\n  specs:\n    a (1.0)\n"],
  ["Gemfile", "<!DOCTYPE html>\n"],
  ["Gemfile", '"\\'.repeat(10_000)],
  ["gradle.lockfile", ""],
  ["gradle.lockfile", "g:a:1.0=compileClasspathg:b:2.0=compileClasspath\n"],
  ["a.csproj", `<Project><ItemGroup>${'<PackageVersion Include="A" Version="1"/>'.repeat(201)}</ItemGroup></Project>`],
  ["go.mod", "require (\n\ta v1.0.0\n"],
  ["requirements.txt", "mistralai=2.4.6\n"],
  ["requirements.txt", "mistralai==2.4.6\u200b\n"],
  ["requirements.txt", "mistralai 2.4.6\n"],
  ["requirements.txt", "six==1.0 mistralai==2.4.6\n"],
])("a malformed %s is refused (%#)", (file, text) => {
  expect(() => read(file, text)).toThrow(FormatError);
});

test.each([
  ["package-lock.json", packageLock(40)],
  ["pnpm-lock.yaml", pnpmLock(40)],
])("%s cut anywhere is refused or has lost nothing", (file, text) => {
  fc.assert(
    fc.property(fc.integer({ min: 150, max: text.length }), (length) => {
      try {
        return read(file, text.slice(0, length)).length === 40;
      } catch (error) {
        return error instanceof FormatError;
      }
    }),
  );
});

test("a yarn.lock or uv.lock cut between entries is refused if it needs what it lost", () => {
  const entry = (name: string) => `${name}@^1:\n  version "1.0.0"\n  dependencies:\n    zed "^1"\n`;
  expect(() => read("yarn.lock", [..."abcdefghij"].map(entry).join("\n"))).toThrow("ends before zed");
  expect(() => read("yarn.lock", yarnLock(1).slice(0, -9))).toThrow("looks truncated");
  expect(() => read("uv.lock", uvLock(2))).not.toThrow();
  expect(() => read("uv.lock", uvLock(3).replace(/\[\[package\]\]\nname = "some-package-2"[\s\S]*/, ""))).toThrow(
    "no entry for some-package-2",
  );
});

test("a damaged file is read or refused, and never crashes a reader", () => {
  const junk = fc.constantFrom("", "\n", '"', "null", "[]", "{}", "@", ":", "%", "\\", "__proto__", " ", "1", "#");
  const damage = fc.array(fc.tuple(fc.nat(), fc.nat(12), junk), { minLength: 1, maxLength: 3 });
  fc.assert(
    fc.property(fc.constantFrom(...SAMPLES), damage, ([file, text], edits) => {
      const damaged = edits.reduce(
        (whole, [at, length, piece]) =>
          whole.slice(0, at % text.length) + piece + whole.slice((at % text.length) + length),
        text,
      );
      try {
        read(file, damaged);
      } catch (error) {
        expect(error).toBeInstanceOf(FormatError);
      }
    }),
    { numRuns: 10 * fc.readConfigureGlobal().numRuns },
  );
});
