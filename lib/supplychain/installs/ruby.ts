import { Arguments, grammar } from "./_arguments.ts";
import { versionedRequest } from "./_specs.ts";
import type { Install, Manager, Spec } from "./types.ts";

const RUBY = grammar(
  "v version platform i install-dir n bindir s source P trust-policy g group gemfile path git github branch ref r require j jobs with without retry",
  "h help q quiet V verbose f force no-* N user-install pre prerelease conservative explain local deployment frozen skip-install",
);

function withVersion(args: Arguments, operands: readonly Spec[]): Spec[] {
  const version = args.value("v", "version");
  return operands.map((spec) => (version === undefined ? spec : { ...spec, text: `${spec.text}:${version}` }));
}

function gem(words: readonly string[]): Install | undefined {
  // What follows `--` is for the compiler.
  const args = new Arguments(words.slice(0, words.includes("--") ? words.indexOf("--") : undefined), RUBY);
  const command = args.subcommand(/^(?:i|ins|inst|insta|instal|install|update|exec)$/);
  if (!command || args.has("h", "help", "explain")) return undefined;
  return { specs: withVersion(args, command.operands.slice(0, command.name === "exec" ? 1 : undefined)) };
}

function bundle(words: readonly string[]): Install | undefined {
  const args = new Arguments(words, RUBY);
  const isBare = args.operands.length === 0 && !words.some((word) => /^(?:-v|--version)$/.test(word));
  const { name, operands = [] } = args.subcommand(/^(?:install|add)$/) ?? {};
  if ((name === undefined && !isBare) || args.has("h", "help")) return undefined;
  const isElsewhere = args.value("git", "github", "path") !== undefined;
  return {
    specs: name === "add" && !isElsewhere ? withVersion(args, operands) : [],
    project: {
      manifests: ["Gemfile.lock", "gems.locked"],
      lockfiles: [],
      folder: args.value("gemfile")?.replace(/[^/]*$/, "."),
    },
  };
}

const request: Manager["request"] = (spec) => versionedRequest("RubyGems", spec);

export const RUBY_MANAGERS: Readonly<Record<string, Manager>> = {
  gem: { read: gem, request },
  bundle: { read: bundle, request },
  bundler: { read: bundle, request },
};
