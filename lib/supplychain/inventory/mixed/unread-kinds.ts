// Dependency files that hermes knows by name, but does not read. A report must not look as if they were clean.
import { basename, dirname, join } from "node:path";
import { NOTHING } from "../soundness.ts";
import type { Format } from "../types.ts";

/** Each tool's files. Of several in one folder only the first is named, since it settles the others. */
const KINDS: Readonly<Record<string, readonly string[]>> = {
  Bazel: ["maven_install.json"],
  Bower: ["bower.json"],
  Cabal: ["cabal.project.freeze"],
  Carthage: ["Cartfile.resolved", "Cartfile"],
  Carton: ["cpanfile.snapshot", "cpanfile"],
  Clojure: ["deps.edn", "project.clj"],
  CocoaPods: ["Podfile.lock", "Podfile"],
  Conan: ["conan.lock", "conanfile.txt"],
  Dart: ["pubspec.lock", "pubspec.yaml"],
  dep: ["Gopkg.lock"],
  Elm: ["elm.json"],
  Gleam: ["gleam.toml"],
  Glide: ["glide.lock"],
  Gradle: ["build.gradle", "build.gradle.kts"],
  Ivy: ["ivy.xml"],
  Julia: ["Manifest.toml"],
  Mix: ["mix.lock", "mix.exs"],
  Paket: ["paket.lock", "paket.dependencies"],
  "pnpm 2": ["shrinkwrap.yaml"],
  rebar3: ["rebar.lock", "rebar.config"],
  renv: ["renv.lock"],
  sbt: ["build.sbt.lock", "build.sbt"],
  Shards: ["shard.lock", "shard.yml"],
  Stack: ["stack.yaml.lock"],
  Swift: ["Package.resolved", "Package.swift"],
  vcpkg: ["vcpkg.json"],
};

const BILLS: readonly string[] = ["bom.xml", ".cdx.xml", ".spdx", ".spdx.yaml", ".spdx.yml", ".spdx.xml", ".spdx.rdf"];
const TOOLS: ReadonlyMap<string, string> = new Map(
  Object.entries(KINDS).flatMap(([tool, names]) => names.map((name) => [name, tool] as const)),
);

export const unreadKinds: Format = {
  name: "unread",
  role: "list",
  endings: [...TOOLS.keys(), ...BILLS],
  fileName: {
    test: (name) => TOOLS.has(name) || /^s?bom\.xml$/.test(name) || BILLS.slice(1).some((end) => name.endsWith(end)),
  },
  // With a mark, a file that cannot be read is no problem.
  mark: /\S/,
  read(_, path, related) {
    const name = basename(path);
    const tool = TOOLS.get(name);
    if (tool === undefined) return { ...NOTHING, unread: ["a bill of materials is read only as JSON"] };
    const names = KINDS[tool] ?? [];
    const settling = tool === "Gradle" ? ["gradle.lockfile"] : names.slice(0, names.indexOf(name));
    if (settling.some((each) => related(join(dirname(path), each)) !== undefined)) return NOTHING;
    const cure = tool === "Gradle" ? "build scripts, but does read a gradle.lockfile" : "files";
    return { ...NOTHING, unread: [`hermes does not read ${tool}'s ${cure}`] };
  },
};
