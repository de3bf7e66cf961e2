// The caches and stores in which package managers keep what they have downloaded.
import { delimiter } from "node:path";
import type { RunContext } from "../../../config/home.ts";
import { noting, quietly } from "../../../platform/errors.ts";
import { distinctFiles } from "../../../platform/paths.ts";
import { MIB, readText } from "../../../platform/read.ts";
import type { CacheReader } from "../../../supplychain/ecosystems/cache.ts";
import { readCargoRegistry } from "../../../supplychain/ecosystems/cargo/cache.ts";
import { readModuleCache } from "../../../supplychain/ecosystems/go/cache.ts";
import { readLocalRepository } from "../../../supplychain/ecosystems/maven/cache.ts";
import { readNpmCache } from "../../../supplychain/ecosystems/npm/cache.ts";
import { readGlobalPackages } from "../../../supplychain/ecosystems/nuget/cache.ts";
import { readGemHome } from "../../../supplychain/ecosystems/rubygems/cache.ts";
import type { Entry, Located, Problem } from "../../../supplychain/inventory/types.ts";
import { type Ecosystem, spelled } from "../../../supplychain/package.ts";
import type { Survey } from "../types.ts";
import { npmCaches, type Search, searchFrom } from "./_search.ts";

interface CacheKind {
  /** What reports call it. */
  readonly format: string;
  readonly ecosystem: Ecosystem;
  readonly places: (search: Search) => string[];
  readonly read: CacheReader;
}

const KINDS: readonly CacheKind[] = [
  {
    format: "npm-cache",
    ecosystem: "npm",
    places: (search) => search.under(npmCaches(search), "_cacache/index-v5"),
    read: readNpmCache,
  },
  { format: "gems", ecosystem: "RubyGems", places: gemHomes, read: readGemHome },
  { format: "go-module-cache", ecosystem: "Go", places: moduleCaches, read: readModuleCache },
  {
    format: "cargo-registry",
    ecosystem: "crates.io",
    places: ({ env, under }) => under([env.CARGO_HOME, "~/.cargo", "/usr/local/cargo"], "registry"),
    read: readCargoRegistry,
  },
  {
    format: "maven-repository",
    ecosystem: "Maven",
    places: ({ under }) => under(["~/.m2"], "repository"),
    read: readLocalRepository,
  },
  {
    format: "nuget-packages",
    ecosystem: "NuGet",
    places: ({ env, under }) => under([env.NUGET_PACKAGES, "~/.nuget/packages"], "."),
    read: readGlobalPackages,
  },
];

/** Lists the releases in every cache of this account. No package manager is asked. */
export function surveyCaches(where: RunContext): Pick<Survey, "sources" | "problems"> {
  const search = searchFrom(where);
  const problems: Problem[] = [];
  const sources = KINDS.flatMap(({ format, ecosystem, places, read }) =>
    distinctFiles(places(search)).flatMap((path): Located[] => {
      const entries = new Map<string, Entry>();
      for (const each of read(path, (at, work) => noting(problems, at, work)))
        entries.getOrInsert(spelled(each), { ...each, ecosystem, origin: "registry", key: each.path });
      return entries.size > 0 ? [{ path, format, entries: [...entries.values()], lines: () => new Map() }] : [];
    }),
  );
  return { sources, problems };
}

function gemHomes({ env, under, data, prefixes }: Search): string[] {
  const rubies = [
    ...prefixes,
    ...under([env.RBENV_ROOT, "~/.rbenv"], "versions/*"),
    ...under(["~/.rubies", "/opt/rubies", "~/.rvm/rubies"], "*"),
  ];
  return [
    ...under([env.GEM_HOME, ...(env.GEM_PATH?.split(delimiter) ?? []), "~/.gem", "/usr/local/bundle"], "."),
    ...under([env.BUNDLE_PATH, "~/.gem", "~/.bundle", ...under(data, "gem")], "ruby/*", "jruby/*"),
    ...under(rubies, "lib/ruby/gems/*", "share/gems", "share/rubygems-integration/*"),
    ...under(["~/.rvm/gems", "/usr/local/rvm/gems", "/var/lib/gems", "/Library/Ruby/Gems"], "*"),
  ];
}

function moduleCaches({ env, under, configs }: Search): string[] {
  // `go env -w` keeps its settings as lines of NAME=VALUE.
  const files = [...under([env.GOENV], "."), ...under(configs, "go/env")];
  const lines = files.flatMap((path) => quietly(() => readText(path, MIB).split(/\r?\n/)) ?? []);
  const setting = (name: string): string[] =>
    [env[name], ...lines.map((line) => (line.startsWith(`${name}=`) ? line.slice(name.length + 1) : ""))].flatMap(
      (value) => value?.split(delimiter) ?? [],
    );
  return [...under(setting("GOMODCACHE"), "."), ...under([...setting("GOPATH"), "~/go", "/go"], "pkg/mod")];
}
