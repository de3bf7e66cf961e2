import { dirname } from "node:path";
import { Arguments, abbreviated, grammar } from "../../installs/arguments.ts";
import { versionedRequest } from "../../installs/specs.ts";
import type { Install, Manager, ProjectFiles, Spec } from "../../installs/types.ts";

const SWITCHES = "h help q quiet V verbose f force no-* pre prerelease conservative local";
const GEM = grammar(
  "v version platform i install-dir n bindir s source P trust-policy without",
  `${SWITCHES} N user-install explain r remote l b both g file`,
);
const BUNDLER = grammar(
  "v version s source g group gemfile path git github branch ref r require j jobs with without retry",
  `${SWITCHES} deployment frozen skip-install`,
);
const GEM_COMMANDS = abbreviated("i ins|tall up|date exec");

function lockedBy(gemfile: string | undefined): ProjectFiles {
  return { manifests: ["Gemfile.lock", "gems.locked"], lockfiles: [], folder: gemfile && dirname(gemfile) };
}

function withVersion(args: Arguments, operands: readonly Spec[]): Spec[] {
  const version = args.value("v", "version");
  return operands.map((spec) => (version === undefined ? spec : { ...spec, text: `${spec.text}:${version}` }));
}

function gem(words: readonly string[]): Install | undefined {
  // What follows `--` is for the compiler.
  const args = new Arguments(words.slice(0, words.includes("--") ? words.indexOf("--") : undefined), GEM);
  const command = args.subcommand(GEM_COMMANDS);
  if (!command || args.has("h", "help", "explain")) return undefined;
  if (args.has("g", "file")) return { specs: [], project: lockedBy(args.value("file") ?? command.operands[0]?.text) };
  return { specs: withVersion(args, command.operands.slice(0, command.name === "exec" ? 1 : undefined)) };
}

function bundle(words: readonly string[]): Install | undefined {
  const args = new Arguments(words, BUNDLER);
  const isBare = args.operands.length === 0 && !words.some((word) => /^(?:-v|--version)$/.test(word));
  const { name, operands = [] } = args.subcommand(/^(?:install|add)$/) ?? {};
  if ((name === undefined && !isBare) || args.has("h", "help")) return undefined;
  const isElsewhere = args.value("git", "github", "path") !== undefined;
  return {
    specs: name === "add" && !isElsewhere ? withVersion(args, operands) : [],
    project: lockedBy(args.value("gemfile")),
  };
}

const request: Manager["request"] = (spec) =>
  /^[^@:]*\.gem(?:$|[@:])/.test(spec)
    ? undefined
    : versionedRequest("RubyGems", spec, (range) => /^\s*=?\s*(\d[\w.]*)\s*$/.exec(range)?.[1]);

export const RUBY_MANAGERS: Readonly<Record<string, Manager>> = {
  gem: { name: "gem", read: gem, request },
  bundle: { name: "gem", read: bundle, request },
  bundler: { name: "gem", read: bundle, request },
};
