import { Arguments, anyWord, grammar, specsOf, wordsBefore } from "../../../installs/arguments.ts";
import { RESOLVES } from "../../../installs/specs.ts";
import type { Install, ProjectFiles, Spec } from "../../../installs/types.ts";
import {
  COMMON_SWITCHES,
  extras,
  groupOptions,
  indexOptions,
  listsOf,
  localProjects,
  pythonProject,
  runsTool,
} from "./options.ts";

const UV_VALUES = `p python c constraint constraints b build-constraint build-constraints i index-url f find-links P C
  config-setting config-settings *-package r requirement requirements w with with-editable with-requirements
  with-executables-from from override overrides env-file index default-index extra-index-url index-strategy
  keyring-provider resolution prerelease fork-strategy exclude-newer link-mode upgrade-group python-platform python-version
  python-preference torch-backend cache-dir config-file directory project color allow-insecure-host preview-features
  package extra no-extra group no-group only-group optional rev tag branch marker bounds target prefix`;
const UV_SWITCHES = `${COMMON_SWITCHES} n refresh reinstall native-tls
  preview managed-python lfs dev only-dev all-* frozen locked exact inexact active check raw raw-sources workspace strict
  require-hashes break-system-packages user module gui-script`;
/** `--script` is a switch to `uv run`, and names the file everywhere else. */
const UV_RUN = grammar(UV_VALUES, `${UV_SWITCHES} m s script editable`);
const UV = grammar(`${UV_VALUES} script bump output-format`, `${UV_SWITCHES} editable short`);
const UV_PIP = grammar(`${UV_VALUES} e editable only-binary no-binary`, UV_SWITCHES);

/** With these, `uv run` may install although the environment is up to date. */
const CHANGES_ENVIRONMENT =
  `U upgrade P upgrade-package isolated active reinstall reinstall-package refresh extra all-extras group
  only-group all-groups package all-packages p python with-editable`.split(/\s+/);

export function readUvx(words: readonly string[]): Install {
  return runsTool(new Arguments(words, UV_RUN, "stop"), "from");
}

function synced(args: Arguments): ProjectFiles {
  const isFrozen = args.has("frozen", "locked");
  const lockfiles = args.has("U", "upgrade") && !isFrozen ? [] : ["uv.lock"];
  return { ...pythonProject(lockfiles, specsOf(args.values("P", "upgrade-package")), args.value("project")), isFrozen };
}

function run(args: Arguments): Install {
  const isScript = ({ text }: Spec): boolean =>
    args.has("s", "script", "gui-script") || /\.pyw?$|^-$|^https?:/i.test(text);
  return {
    ...listsOf(args),
    specs: extras(args),
    project: args.has("no-sync", "no-project", "script", "s") ? undefined : synced(args),
    script: args.has("m", "module") ? undefined : args.operands.find(isScript)?.text,
    needs: CHANGES_ENVIRONMENT.some((name) => args.has(name)) ? undefined : ".venv",
    isRunner: true,
    registryOptions: indexOptions(args),
  };
}

function sync(args: Arguments, specs: readonly Spec[] = []): Install {
  const script = args.value("script");
  const project = args.has("no-sync", "no-project") ? undefined : synced(args);
  // A script has no project, but its own lockfile is renewed in the same way.
  return {
    ...listsOf(args),
    specs,
    script,
    project: project && script !== undefined ? { ...project, manifests: [] } : project,
  };
}

function pipInstall(args: Arguments, specs: readonly Spec[], files: readonly string[]): Install {
  const { lists = [], constraints } = listsOf(args);
  const skipsDependencies = args.has("no-deps", "require-hashes");
  return { specs, lists: [...lists, ...files], constraints, skipsDependencies, groups: groupOptions(args) };
}

const toolInstall = (args: Arguments): Install => ({
  ...listsOf(args),
  specs: [...args.operands, ...specsOf(args.values("from")), ...extras(args)],
});

const SUBCOMMANDS: Readonly<Record<string, (args: Arguments) => Install | undefined>> = {
  run,
  sync: (args) => sync(args),
  check: (args) => sync(args),
  add: (args) =>
    args.has("frozen", "script") ? { ...listsOf(args), specs: args.operands } : sync(args, args.operands),
  version: (args) => ((args.has("bump") || args.operands.length > 0) && !args.has("frozen") ? sync(args) : undefined),
  venv: (args) => (args.has("seed") ? RESOLVES : undefined),
  ...Object.fromEntries(
    ["lock", "remove", "export", "tree", "build", "audit", "pip compile"].map((name) => [name, () => RESOLVES]),
  ),
  "pip install": (args) => pipInstall(args, args.operands, localProjects(args, args.operands)),
  "pip sync": (args) => ({
    ...pipInstall(
      args,
      [],
      args.operands.map(({ text }) => text),
    ),
    skipsDependencies: true,
  }),
  "tool install": toolInstall,
  "tool upgrade": toolInstall,
  "tool update": toolInstall,
};
const OUTER = anyWord(
  Object.keys(SUBCOMMANDS)
    .map((name) => name.replace(/ .*/, ""))
    .join(" "),
);
const INNER = anyWord("run uvx install sync compile upgrade update");

export function readUv(words: readonly string[]): Install | undefined {
  const outer = new Arguments(words, UV_RUN, "stop").subcommand(OUTER);
  if (!outer) return undefined;
  const inner = /^(?:tool|pip)$/.test(outer.name)
    ? new Arguments(outer.rest, UV_RUN, "stop").subcommand(INNER)
    : undefined;
  const name = inner ? `${outer.name} ${inner.name}` : outer.name;
  const own = [...wordsBefore(words, outer.rest), ...(inner ?? outer).rest];
  if (name === "tool run" || name === "tool uvx") return readUvx(own);
  const args =
    name === "run" ? new Arguments(own, UV_RUN, "stop") : new Arguments(own, outer.name === "pip" ? UV_PIP : UV);
  const install = args.has("h", "help") ? undefined : SUBCOMMANDS[name]?.(args);
  return install && (args.has("dry-run", "check") ? RESOLVES : { ...install, folder: args.value("directory") });
}
