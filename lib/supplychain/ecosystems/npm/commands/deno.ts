import { dirname } from "node:path";
import { Arguments, anyWord, grammar, wordsBefore } from "../../../installs/arguments.ts";
import { RESOLVES } from "../../../installs/specs.ts";
import type { Install, ProjectFiles, Spec } from "../../../installs/types.ts";
import { creates } from "./actions.ts";

const DENO = grammar(
  "c config import-map cert root n name cwd L log-level",
  "A y r q g f D e allow-* deny-* no-* unstable* quiet global dev npm jsr frozen entrypoint lockfile-only save-exact h help",
);

const ADDS = anyWord("add i install ci");
const RUNS = anyWord("run serve task test bench check compile bundle cache");
const UPDATES = anyWord("update outdated remove rm uninstall");
const FILE = /\.[cm]?[jt]sx?$/;
const COMMANDS = new RegExp(
  [ADDS, RUNS, UPDATES, /^(?:x|create|init|npm:.*)$/, FILE].map(({ source }) => source).join("|"),
);

/** The npm packages among some operands. Where a name may be bare, it means npm unless it says `jsr:`. */
function packagesAmong(operands: readonly Spec[], mayBeBare: boolean): Spec[] {
  return operands.flatMap((spec) => {
    // A path inside the package may follow its version, and an alias may come before it.
    const text = /^(?:[^:]+@)?npm:\/?((?:@[^/]+\/)?[^/]+)/.exec(spec.text)?.[1];
    if (text !== undefined) return [{ ...spec, text }];
    return mayBeBare && !spec.text.includes(":") ? [spec] : [];
  });
}

function denoProject(args: Arguments): ProjectFiles {
  const config = args.value("c", "config");
  return {
    manifests: ["deno.json", "deno.jsonc", "package.json"],
    lockfiles: args.has("no-lock", "lockfile-only") ? [] : ["deno.lock"],
    folder: config === undefined ? args.value("cwd") : dirname(config),
    isFrozen: args.has("frozen"),
  };
}

export function readDeno(words: readonly string[]): Install | undefined {
  const { name, rest = [] } = new Arguments(words, DENO, "stop").subcommand(COMMANDS) ?? {};
  if (name === undefined) return undefined;
  // `deno main.ts` is `deno run main.ts`.
  const isImplied = name.startsWith("npm:") || FILE.test(name);
  const own = isImplied ? words : [...wordsBefore(words, rest), ...rest];
  const args = new Arguments(own, DENO, ADDS.test(name) || UPDATES.test(name) || name === "cache" ? "any" : "stop");
  const { operands } = args;
  if (args.has("h", "help")) return undefined;
  if (name === "outdated" && !args.has("u", "update")) return undefined;
  if (UPDATES.test(name)) return { specs: /^(?:update|outdated)$/.test(name) ? packagesAmong(operands, true) : [] };
  if (name === "create" || name === "init") {
    const specs = packagesAmong(operands, args.has("npm"));
    return specs.length > 0 ? creates(args, specs) : undefined;
  }
  if (name === "x") return operands.length > 0 ? runsPackage(packagesAmong(operands, !args.has("jsr"))) : undefined;
  if (ADDS.test(name)) {
    const isGlobal = args.has("g", "global");
    const specs = packagesAmong(operands, !args.has("jsr", "e", "entrypoint"));
    return isGlobal ? { specs } : { specs, project: denoProject(args) };
  }
  const specs = packagesAmong(operands, false);
  if (specs.length > 0) return runsPackage(specs);
  const isRemote = operands.some(({ text }) => /^(?:jsr|https?):/.test(text));
  const entry = operands.find(({ text }) => FILE.test(text))?.text;
  return { specs, entry, project: denoProject(args), needs: name === "cache" || isRemote ? undefined : "lockfile" };
}

/** A package from JSR is not checked, but may depend on npm's. */
function runsPackage(specs: readonly Spec[]): Install {
  return specs.length > 0 ? { specs, isRunner: true } : RESOLVES;
}
