import { Arguments, anyWord, grammar } from "../../installs/arguments.ts";
import { RESOLVES, versionedRequest } from "../../installs/specs.ts";
import type { Install, Manager } from "../../installs/types.ts";
import { exactVersion } from "../semver.ts";

const CARGO = grammar(
  `version vers git branch tag rev path root index registry F features target target-dir profile bin example j jobs color
   config C Z manifest-path p package rename message-format`,
  "h help q quiet v verbose f force locked frozen offline no-* all-features bins debug dev build optional n dry-run y list",
);

/** These build or download what Cargo.lock lists. */
const BUILDS = "build b check c clippy doc d fix rustc rustdoc fetch vendor package";
/** These do too, but then run the user's code or publish it. */
const RUNS = "run r test t bench nextest miri publish";
/** These build nothing, and are how a bad version is found and replaced. */
const LOCKS = "update generate-lockfile remove rm tree metadata info upgrade";

const COMMANDS = anyWord(`install binstall add ${BUILDS} ${RUNS} ${LOCKS}`);

function locked(args: Arguments, folder: string | undefined): Install {
  const isFrozen = args.has("locked", "frozen");
  const project = {
    manifests: ["Cargo.toml"],
    lockfiles: ["Cargo.lock"],
    workspaceMark: /^\s*\[workspace[\].]/m,
    folder,
    isFrozen,
  };
  return { specs: [], project, folder: args.value("C") };
}

function read(all: readonly string[]): Install | undefined {
  const words = all[0]?.startsWith("+") ? all.slice(1) : all;
  const { name, operands = [] } = new Arguments(words, CARGO).subcommand(COMMANDS) ?? {};
  if (name === undefined) return undefined;
  // What follows `cargo run`'s first operand is the program's.
  const isRun = anyWord(RUNS).test(name);
  const args = new Arguments(words.toSpliced(words.indexOf(name), 1), CARGO, /^r(?:un)?$/.test(name) ? "stop" : "any");
  if (args.has("h", "help", "list") || (name === "metadata" && args.has("no-deps"))) return undefined;
  if (isRun || anyWord(BUILDS).test(name))
    return {
      ...locked(args, args.value("manifest-path")?.replace(/Cargo\.toml$/, ".")),
      needs: isRun ? "lockfile" : undefined,
    };
  if (anyWord(LOCKS).test(name) || args.has("n", "dry-run")) return RESOLVES;
  const path = args.value("path");
  // Without --locked, `cargo install` ignores the lockfile.
  if (path !== undefined) return name === "install" && args.has("locked", "frozen") ? locked(args, path) : RESOLVES;
  if (args.value("git", "index") || (args.value("registry") ?? "crates-io") !== "crates-io") return RESOLVES;
  const version = args.value("version", "vers");
  return {
    specs: operands.map((spec) => (version === undefined ? spec : { ...spec, text: `${spec.text}@${version}` })),
  };
}

export const CARGO_MANAGERS: Readonly<Record<string, Manager>> = {
  cargo: { name: "cargo", read, request: (spec) => versionedRequest("crates.io", spec, exactVersion) },
};
