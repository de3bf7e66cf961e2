// What people call an ecosystem, and what the spelling of a package tells of it.
import { UsageError } from "../../platform/errors.ts";
import { DEFINITIONS, isPackageName } from "../ecosystems/table.ts";
import { OTHER_ECOSYSTEM } from "../osv/sense.ts";
import { ECOSYSTEMS, type Ecosystem, ecosystemNamed, type Package } from "../package.ts";
import { packageFromPurl } from "../purl.ts";

/** Other words for a purl type. One whose type no ecosystem has means nothing. */
const NICKNAMES: Readonly<Record<string, string>> = {
  npm: "node nodejs node.js npmjs npmjs.com javascript js",
  pypi: "python pypi.org",
  cargo: "rust crate crates",
  gem: "ruby gems rubygems.org",
  composer: "php",
  githubactions: "actions",
  "vscode-extension": "openvsx",
  maven: "java mavencentral gradle",
  nuget: ".net dotnet nuget.org",
};

const squeezed = (word: string): string => word.toLowerCase().replace(/[\s_-]/g, "");

const ECOSYSTEM_CALLED: ReadonlyMap<string, Ecosystem> = new Map(
  ECOSYSTEMS.flatMap((ecosystem) => {
    const { purl, managers } = DEFINITIONS[ecosystem];
    const nicknames = purl.types.flatMap((type) => NICKNAMES[type]?.split(" ") ?? []);
    return [ecosystem, ...purl.types, ...Object.keys(managers()), ...nicknames].map((word) => [
      squeezed(word),
      ecosystem,
    ]);
  }),
);

/** The ecosystem that goes by this word: its name, its purl type, its language or a package manager. */
export function ecosystemCalled(word: string): Ecosystem | undefined {
  return ECOSYSTEM_CALLED.get(squeezed(word));
}

const OTHER_IN_ANY_CASE = new RegExp(`${OTHER_ECOSYSTEM.source}$`, "i");

/** Whether a word means an ecosystem, even one in which hermes reads no packages. */
export function isEcosystemWord(word: string): boolean {
  return ecosystemCalled(word) !== undefined || OTHER_IN_ANY_CASE.test(word);
}

/** The ecosystems that could have a package of this name, where `joint` stood between it and its version. */
export function ecosystemsSpelling(name: string, joint: string): Ecosystem[] {
  const telling = name.startsWith("@") ? "npm" : /^[\w-]+\.[\w.-]+\/.+\//.test(name) ? "Go" : joint === "==" && "PyPI";
  const only = telling ? ecosystemNamed(telling) : undefined;
  return (only ? [only] : ECOSYSTEMS).filter((ecosystem) => isPackageName(ecosystem, name));
}

/** The releases that a purl, `name@version` or `name==version` can mean: one for each ecosystem that spells it so. */
export function packagesMeantBy(text: string): Package[] {
  if (/^\s*pkg:/i.test(text)) return [packageFromPurl(text)];
  const [, name, joint = "", version = ""] = /^(@?[^\s@=[]+)(?:\[[\w, -]*\])? ?(@|==)=? ?(.+)$/.exec(text.trim()) ?? [];
  const ecosystems = name === undefined ? [] : ecosystemsSpelling(name, joint);
  if (name === undefined || ecosystems.length === 0)
    throw new UsageError("a package is named as in chalk@5.6.1, mistralai==2.4.6 or pkg:npm/chalk@5.6.1");
  // To npm, a name without a slash and fewer than three numbers is a range, which nothing here could clear.
  const isPartial = joint === "@" && !name.includes("/") && /^v?\d+(?:\.\d+)?$/.test(version);
  const isExact = /^(?:v?\d[\w.+!-]*|[\da-f]{40})$/.test(version) && !/\.x$/i.test(version) && !isPartial;
  const possible = ecosystems.filter((ecosystem) => isExact && DEFINITIONS[ecosystem].isRelease(version));
  if (possible.length === 0)
    throw new UsageError(`"${version}" is not one exact version; give one${isPartial ? ", or a purl" : ""}`);
  return possible.map((ecosystem) => ({ ecosystem, name, version, origin: "registry" }));
}
