import { Arguments, doubtfulAmong, grammar, specsOf, verbAt } from "../../installs/arguments.ts";
import { readAs } from "../../installs/specs.ts";
import type { Install, Manager, ManagerName, ProjectFiles, Spec } from "../../installs/types.ts";
import { pythonRequest } from "./request.ts";

const COMMON_SWITCHES = "h help q quiet v verbose U upgrade pre dry-run offline isolated system no-* force* compile*";

const PIP = grammar(
  `r requirem* c constrain* build-constraint e editable t target i index-url pypi-url extra-index-url f find-links C config-settings
   platform python python-version implementation abi root prefix src upgrade-strategy global-option progress-bar report
   root-user-action log proxy retries timeout exists-action trusted-host cert client-cert cache-dir use-feature
   use-deprecated keyring-provider group d dest w wheel-dir only-binary no-binary`,
  `${COMMON_SWITCHES} user I ignore-* require-* prefer-binary break-system-packages disable-* use-pep517`,
);

const UV_VALUES = `p python c constraint constraints b build-constraint build-constraints i index-url f find-links P C
  config-setting config-settings *-package r requirement requirements w with with-editable with-requirements
  with-executables-from from override overrides env-file index default-index extra-index-url index-strategy
  keyring-provider resolution prerelease fork-strategy exclude-newer link-mode upgrade-group python-platform python-version
  python-preference torch-backend cache-dir config-file directory project color allow-insecure-host preview-features
  package extra no-extra group no-group only-group optional rev tag branch marker bounds target prefix`;
const UV_SWITCHES = `${COMMON_SWITCHES} n refresh reinstall native-tls
  preview managed-python lfs dev only-dev all-* frozen locked exact inexact active check raw raw-sources workspace strict
  require-hashes break-system-packages user module gui-script`;
const UV = grammar(UV_VALUES, `${UV_SWITCHES} m s script editable`);
const UV_PIP = grammar(`${UV_VALUES} e editable only-binary no-binary`, UV_SWITCHES);

const PIPX = grammar(
  "spec with python python-args pip-args i index-url backend cooldown fetch-python suffix preinstall r requirement",
  `${COMMON_SWITCHES} f e editable global path pypackages include-* system-site-packages fetch-missing-python`,
);

const POETRY = grammar(
  "G group E extras with without only python platform source markers C directory P project p",
  `${COMMON_SWITCHES} D dev d e editable lock sync all-* allow-prereleases n ansi only-root prod`,
);

const PIPENV = grammar(
  "r requirements e editable i index python pypi-mirror categories extra-pip-args",
  `${COMMON_SWITCHES} d dev deploy ignore-pipfile skip-lock`,
);

function pip(words: readonly string[]): Install | undefined {
  const args = new Arguments(words, PIP);
  // Downloading or building a source package runs its setup.py.
  const command = args.subcommand(/^(?:install|download|wheel)$/);
  if (!command || args.has("h", "help")) return undefined;
  const lists = args.values("r", "c", ...["requirement", "constraint"].flatMap(abbreviations));
  return { specs: command.operands, lists: [...lists, ...localProjects(args, command.operands)] };
}

/** `pip install .` installs what that folder's pyproject.toml pins. */
function localProjects(args: Arguments, operands: readonly Spec[]): string[] {
  const paths = operands.map(({ text }) => text).filter((text) => /^\.|\//.test(text));
  return [...paths, ...args.values("e", "editable")].map((path) => `${path.replace(/\[[^[]*\]$/, "")}/pyproject.toml`);
}

function abbreviations(option: string): string[] {
  return [3, 2, 1, 0].map((cut) => option.slice(0, option.length - cut));
}

/** `--with a,b` is two packages, but `--with 'a[x,y]>=1,<2'` is one. */
function extras(args: Arguments): Spec[] {
  const lists = args.values("w", "with", "with-executables-from", "preinstall");
  return specsOf(lists.flatMap((list) => list.split(/,(?=\s*[A-Za-z\d])(?![^[]{0,200}\])/)));
}

function uvLists(args: Arguments): string[] {
  return args.values(
    "r",
    "requirement",
    "requirements",
    "with-requirements",
    "c",
    "constraint",
    "constraints",
    "override",
    "overrides",
  );
}

function indexOptions(args: Arguments): string[] {
  const names = [
    "index",
    "default-index",
    "extra-index-url",
    "index-strategy",
    "prerelease",
    "exclude-newer",
    "config-file",
  ];
  return [
    ...args.repeated("i", "index-url"),
    ...args.repeated("f", "find-links"),
    ...names.flatMap((name) => args.repeated(name)),
  ];
}

/** uvx and `pipx run`: the first operand is the package, unless an option names it. */
function runs(args: Arguments, option: "from" | "spec"): Install {
  const named = specsOf(args.values(option));
  // `uvx python` starts an interpreter.
  const operands = args.operands.filter(({ text }) => !/^(?:python|pypy)[\d.]*(?:@.*)?$|\.py$/.test(text));
  const specs = [...(named.length > 0 ? [...named, ...doubtfulAmong(operands)] : operands), ...extras(args)];
  return {
    specs,
    lists: uvLists(args),
    folder: args.value("directory"),
    isRunner: true,
    registryOptions: indexOptions(args),
  };
}

function uvx(words: readonly string[]): Install {
  return runs(new Arguments(words, UV, "stop"), "from");
}

function uv(words: readonly string[]): Install | undefined {
  const outer = new Arguments(words, UV, "stop");
  const { name, rest = [] } = outer.subcommand(/^(?:add|sync|run|tool|pip)$/) ?? {};
  if (name === undefined) return undefined;
  const inner = new Arguments(rest, UV, "stop").subcommand(/^(?:run|uvx|install|sync|upgrade|update)$/);
  const before = words.slice(0, words.length - rest.length - 1);
  if (name === "tool" && (inner?.name === "run" || inner?.name === "uvx")) return uvx([...before, ...inner.rest]);

  const isNested = name === "tool" || name === "pip";
  if (isNested && !inner) return undefined;
  const own = isNested ? (inner?.rest ?? []) : rest;
  const args = new Arguments([...before, ...own], name === "pip" ? UV_PIP : UV, name === "run" ? "stop" : "any");
  if (args.has("dry-run", "check", "h", "help")) return undefined;
  const common = { lists: uvLists(args), folder: args.value("directory") };
  if (name === "tool")
    return { ...common, specs: [...args.operands, ...specsOf(args.values("from")), ...extras(args)] };
  if (name === "pip" && inner?.name === "sync")
    return { ...common, specs: [], lists: [...common.lists, ...args.operands.map(({ text }) => text)] };
  if (name === "pip")
    return { ...common, specs: args.operands, lists: [...common.lists, ...localProjects(args, args.operands)] };

  const lockfiles = args.has("U", "upgrade") && !args.has("frozen", "locked") ? [] : ["uv.lock"];
  const renewed = specsOf(args.values("P", "upgrade-package"));
  const skipsProject = args.has("no-sync", "no-project", "script", "s") || (name === "add" && args.has("frozen"));
  const project = skipsProject ? undefined : pyproject(lockfiles, renewed, args.value("project"));
  if (name === "run")
    return { ...common, project, specs: extras(args), isRunner: true, registryOptions: indexOptions(args) };
  return { ...common, project, specs: args.operands };
}

function pyproject(lockfiles: readonly string[], renewed: readonly Spec[], folder: string | undefined): ProjectFiles {
  return { manifests: ["pyproject.toml"], lockfiles, renewed, folder };
}

function pipx(words: readonly string[]): Install | undefined {
  const { name, rest = [] } =
    new Arguments(words, PIPX, "stop").subcommand(/^(?:run|install|upgrade|reinstall|inject|runpip)$/) ?? {};
  if (name === undefined) return undefined;
  if (name === "run") return runs(new Arguments(rest, PIPX, "stop"), "spec");
  if (name === "runpip") return pip(rest.slice(1));
  const args = new Arguments(rest, PIPX);
  return {
    specs: [...args.operands.slice(name === "inject" ? 1 : 0), ...extras(args)],
    lists: args.values("r", "requirement"),
  };
}

/** Poetry and PDM. */
function projectManager(lockfile: string): Manager["read"] {
  return (words) => {
    const args = new Arguments(words, POETRY);
    const { name, operands = [] } = args.subcommand(/^(?:add|install|sync|update|self)$/) ?? {};
    if (name === undefined || args.has("dry-run", "h", "help")) return undefined;
    if (name === "self") {
      const at = verbAt(operands, /^add$/);
      return operands[at]?.text === "add" ? { specs: operands.slice(at + 1) } : undefined;
    }
    const renewsAll = name === "update" && operands.length === 0;
    const lockfiles = renewsAll || args.has("lock", "no-sync") ? [] : [lockfile];
    const folder = args.value("C", "directory", "P", "project", "p");
    // Poetry also takes `name=1.0`, `name:1.0` and `name 1.0`.
    const specs = operands.map((spec) => ({ ...spec, text: spec.text.replace(/^([\w.-]+)[=: ](?=[\d^])/, "$1@") }));
    return { specs, project: pyproject(lockfiles, name === "update" ? specs : [], folder) };
  };
}

function pipenv(words: readonly string[]): Install | undefined {
  const args = new Arguments(words, PIPENV);
  const command = args.subcommand(/^(?:install|sync|update)$/);
  if (!command || args.has("dry-run", "h", "help")) return undefined;
  const renewed = command.name === "update" ? command.operands : undefined;
  const project = { manifests: ["Pipfile"], lockfiles: renewed?.length === 0 ? [] : ["Pipfile.lock"], renewed };
  return { specs: command.operands, lists: args.values("r", "requirements"), project };
}

const manager = (name: ManagerName, read: Manager["read"]): Manager => ({ name, read, request: pythonRequest });

/** The managers that can also be started as a module. */
const MODULES: Readonly<Record<string, Manager>> = {
  pip: manager("pip", pip),
  uv: manager("uv", uv),
  uvx: manager("uv", uvx),
  pipx: manager("pipx", pipx),
  pipenv: manager("pipenv", pipenv),
  poetry: manager("poetry", projectManager("poetry.lock")),
  pdm: manager("pdm", projectManager("pdm.lock")),
};

/** `python -m pip install …`, also as `-Im pip` and `-mpip`. */
function python(words: readonly string[]): Install | undefined {
  for (let index = 0; words[index]?.startsWith("-"); index++) {
    const word = words[index] ?? "";
    const attached = /^-[bBdEiIOPqsSuvx]*m(.*)$/.exec(word)?.[1];
    if (attached !== undefined) {
      const module = (attached || words[++index] || "").replace(/\.(?:__main__|_internal)$/, "");
      return Object.hasOwn(MODULES, module) ? readAs(MODULES[module], words.slice(index + 1)) : undefined;
    }
    if (/^-[bBdEiIOPqsSuvx]*[WX]$|^--check-hash-based-pycs$/.test(word)) index++;
  }
  return undefined;
}

export const PYTHON_MANAGERS: Readonly<Record<string, Manager>> = {
  ...MODULES,
  ...Object.fromEntries(["python", "py", "pypy"].map((program) => [program, manager("pip", python)])),
};
