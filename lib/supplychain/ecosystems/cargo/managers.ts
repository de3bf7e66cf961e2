import { Arguments, grammar } from "../../installs/arguments.ts";
import { versionedRequest } from "../../installs/specs.ts";
import type { Install, Manager } from "../../installs/types.ts";
import { exactVersion } from "../semver.ts";

const CARGO = grammar(
  `version vers git branch tag rev path root index registry F features target target-dir profile bin example j jobs color
   config C Z manifest-path p package rename message-format`,
  "h help q quiet v verbose f force locked frozen offline no-* all-features bins debug dev build optional n dry-run y list",
);

function locked(folder: string | undefined): Install {
  return { specs: [], project: { manifests: ["Cargo.lock"], lockfiles: [], folder } };
}

function read(words: readonly string[]): Install | undefined {
  const args = new Arguments(words[0]?.startsWith("+") ? words.slice(1) : words, CARGO);
  const { name, operands = [] } = args.subcommand(/^(?:install|binstall|add|fetch)$/) ?? {};
  if (name === undefined || args.has("h", "help", "n", "dry-run")) return undefined;
  if (name === "fetch") return locked(args.value("manifest-path")?.replace(/Cargo\.toml$/, "."));
  const path = args.value("path");
  // Without --locked, `cargo install` ignores the lockfile.
  if (path !== undefined) return name === "install" && args.has("locked", "frozen") ? locked(path) : undefined;
  if (args.value("git", "index") || (args.value("registry") ?? "crates-io") !== "crates-io") return undefined;
  const version = args.value("version", "vers");
  return {
    specs: operands.map((spec) => (version === undefined ? spec : { ...spec, text: `${spec.text}@${version}` })),
  };
}

export const CARGO_MANAGERS: Readonly<Record<string, Manager>> = {
  cargo: { name: "cargo", read, request: (spec) => versionedRequest("crates.io", spec, exactVersion) },
};
