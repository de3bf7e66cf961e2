// The path guard's globs and a project's `ignore` globs, against a model that is too simple to be wrong.
import { expect, test } from "bun:test";
import fc from "fast-check";
import { ignoredBy } from "../../lib/config/project.ts";
import { userGlobMatcher } from "../../lib/guards/path/user-globs.ts";

const places = { homeOf: () => "/home/me", landingOrSelf: (path: string) => path };
const ignoring = (glob: string) => ignoredBy({ folder: "/project", ignore: [glob] }, "/project");

const nameOf = (...units: string[]) =>
  fc
    .string({ unit: fc.constantFrom(...units), minLength: 1, maxLength: 3 })
    .filter((name) => !/^\.\.?$|\*\*/.test(name));
const LETTERS = [..."aaab.é"];
const globs = fc.array(fc.oneof(nameOf(...LETTERS, "*", "*", "?"), fc.constantFrom("**", "*", "a")), {
  minLength: 1,
  maxLength: 3,
});
const paths = fc.array(nameOf(...LETTERS), { minLength: 1, maxLength: 4 });
const runs = { numRuns: 5 * fc.readConfigureGlobal().numRuns };

/** Whether a glob's parts match the start of a path. A folder takes its tree with it. */
function covers([part, ...parts]: string[], names: string[]): boolean {
  if (part === undefined) return true;
  if (parts.join() === "**,**") return covers([part, "**"], names);
  // After a wildcard, a final `**` asks for something below it.
  if (parts.join() === "**" && part.endsWith("*")) return covers([part, "*"], names);
  if (part === "**") return covers(parts, names) || (names.length > 0 && covers([part, ...parts], names.slice(1)));
  const pattern = new RegExp(`^${part.replaceAll(".", "\\.").replaceAll("?", ".").replaceAll("*", ".*")}$`);
  return names.length > 0 && pattern.test(names[0]) && covers(parts, names.slice(1));
}

test("a denied glob covers what the model says", () => {
  fc.assert(
    fc.property(globs, paths, (glob, path) => {
      const isDenied = userGlobMatcher([`/x/${glob.join("/")}`], places)(`/x/${path.join("/")}`) !== undefined;
      expect(isDenied).toBe(covers(glob, path));
    }),
    runs,
  );
});

test("an ignore glob leaves out what the model says", () => {
  fc.assert(
    fc.property(globs, paths, (glob, path) => {
      const isIgnored = path.some((_, at) => ignoring(glob.join("/"))(`/project/${path.slice(0, at + 1).join("/")}`));
      expect(isIgnored).toBe(covers(glob, path));
    }),
    runs,
  );
});

test("a denied name with no wildcard covers itself, whatever is in it", () => {
  const name = fc.string({ unit: fc.constantFrom(..."a()[]{}|+@!^$,-. \"':#"), maxLength: 6 });
  fc.assert(
    fc.property(name, (middle) => {
      const path = `/x/a${middle}a`;
      expect(userGlobMatcher([path], places)(`${path}/file`)).toBe(path);
    }),
    runs,
  );
});

test.each([
  ["/x/@(a|b).pem", "/x/b.pem"],
  ["/x/[[:digit:]]", "/x/7/a"],
  ["/x/{1..3}", "/x/2"],
  ["/x/[a-c]*.{pem,key}", "/x/b\n.key"],
  ["/x/a\\*", "/x/a*"],
])("the denied glob %s covers %j", (glob, path) => {
  expect([path, "/x/z"].map(userGlobMatcher([glob], places))).toEqual([glob, undefined]);
});

test("the longest path is matched without backtracking", () => {
  const matches = userGlobMatcher(["*secret*key*.pem", "a/**/b/**/c"], places);
  expect([`/${"secretkey".repeat(3600)}`, "/a/b".repeat(8000)].map(matches)).toEqual([undefined, undefined]);
});

test("no glob makes a matcher throw", () => {
  const glob = fc.string({ unit: fc.constantFrom(...'az/*?()[]{}|+@!^\\,-."\n\0', "**", "..", "[:alpha:]") });
  fc.assert(
    fc.property(glob, (text) => {
      userGlobMatcher([text], places)("/a/z");
      ignoring(text)("/project/a/z");
    }),
    runs,
  );
});
