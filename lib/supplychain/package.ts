/** OSV's names for the ecosystems that hermes knows. */
export const ECOSYSTEMS = [
  "npm",
  "PyPI",
  "crates.io",
  "Go",
  "RubyGems",
  "Packagist",
  "GitHub Actions",
  "VSCode",
  "Maven",
  "NuGet",
] as const;

export type Ecosystem = (typeof ECOSYSTEMS)[number];

/** Where a package's code comes from. Advisories speak only of `registry`, which includes any mirror. */
export type Origin = "registry" | "git" | "url" | "local";

export interface Package {
  readonly ecosystem: Ecosystem;
  readonly name: string;
  /** Null where the file does not pin one. */
  readonly version: string | null;
  readonly origin: Origin;
}

/** Splits `name@rest` at the first `@` that does not open a scope. */
export function splitAtVersion(spec: string): [name: string, rest: string | undefined] {
  const at = spec.indexOf("@", 1);
  return at < 0 ? [spec, undefined] : [spec.slice(0, at), spec.slice(at + 1)];
}

/** `name@version`, or the name alone. */
export function spelled({ name, version }: Pick<Package, "name" | "version">): string {
  return version === null ? name : `${name}@${version}`;
}

/** The ecosystem that a name means, in any case, and without a suffix that names a registry, as in `VSCode:https://…`. */
export function ecosystemNamed(name: string): Ecosystem | undefined {
  const wanted = name.toLowerCase().replace(/:.*/, "");
  return ECOSYSTEMS.find((ecosystem) => ecosystem.toLowerCase() === wanted);
}

/** In place of a version, asks the advisory sources about all of a package's releases at once. */
export const EVERY_VERSION = "*";
