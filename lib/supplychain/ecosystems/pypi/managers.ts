import { Arguments, grammar, verbAt } from "../../installs/arguments.ts";
import { RESOLVES, readAs } from "../../installs/specs.ts";
import type { Install, Manager, ManagerName } from "../../installs/types.ts";
import { COMMON_SWITCHES, pythonProject } from "./commands/options.ts";
import { readPip, readPipx } from "./commands/pip.ts";
import { readUv, readUvx } from "./commands/uv.ts";
import { pythonRequest } from "./request.ts";

const POETRY = grammar(
  "G group E extras with without only python platform source markers C directory P project p",
  `${COMMON_SWITCHES} D dev d e editable lock sync all-* allow-prereleases n ansi only-root prod`,
);

const PIPENV = grammar(
  "r requirements e editable i index python pypi-mirror categories extra-pip-args",
  `${COMMON_SWITCHES} d dev deploy ignore-pipfile skip-lock`,
);

/** `pdm run` and `hatch run` install what a script's inline metadata asks for. */
function runsScript(words: readonly string[]): Install | undefined {
  const { rest } = new Arguments(words, POETRY, "stop").subcommand(/^run$/) ?? {};
  const script = rest && new Arguments(rest, POETRY, "stop").operands.find(({ text }) => text.endsWith(".py"));
  return script && { specs: [], script: script.text, isRunner: true };
}

/** Poetry and PDM. */
function projectManager(lockfile: string): Manager["read"] {
  return (words) => {
    const args = new Arguments(words, POETRY);
    const { name, operands = [] } =
      args.subcommand(/^(?:add|install|sync|update|self|plugin|lock|remove|build|run)$/) ?? {};
    if (name === "run") return lockfile === "pdm.lock" ? runsScript(words) : undefined;
    if (name === undefined || args.has("h", "help")) return undefined;
    if (/^(?:lock|remove|build)$/.test(name) || args.has("dry-run")) return RESOLVES;
    if (name === "self" || name === "plugin") {
      const changes = /^(?:add|install|sync|update|lock|remove)$/;
      const at = verbAt(operands, changes);
      const verb = operands[at]?.text ?? "";
      return changes.test(verb) ? { specs: verb === "add" ? operands.slice(at + 1) : [] } : undefined;
    }
    const renewsAll = name === "update" && operands.length === 0;
    const lockfiles = renewsAll || args.has("lock", "no-sync") ? [] : [lockfile];
    const folder = args.value("C", "directory", "P", "project", "p");
    // Poetry also takes `name=1.0`, `name:1.0` and `name 1.0`.
    const specs = operands.map((spec) => ({ ...spec, text: spec.text.replace(/^([\w.-]+)[=: ](?=[\d^])/, "$1@") }));
    return { specs, project: pythonProject(lockfiles, name === "update" ? specs : [], folder) };
  };
}

function pipenv(words: readonly string[]): Install | undefined {
  const args = new Arguments(words, PIPENV);
  const command = args.subcommand(/^(?:install|sync|update|lock|upgrade|uninstall)$/);
  if (!command || args.has("h", "help")) return undefined;
  if (/^(?:lock|upgrade|uninstall)$/.test(command.name) || args.has("dry-run")) return RESOLVES;
  const renewed = command.name === "update" ? command.operands : undefined;
  const project = { manifests: ["Pipfile"], lockfiles: renewed?.length === 0 ? [] : ["Pipfile.lock"], renewed };
  return { specs: command.operands, lists: args.values("r", "requirements"), project };
}

const manager = (name: ManagerName, read: Manager["read"]): Manager => ({ name, read, request: pythonRequest });

/** The managers that can also be started as a module. */
const MODULES: Readonly<Record<string, Manager>> = {
  pip: manager("pip", readPip),
  uv: manager("uv", readUv),
  uvx: manager("uv", readUvx),
  pipx: manager("pipx", readPipx),
  pipenv: manager("pipenv", pipenv),
  poetry: manager("poetry", projectManager("poetry.lock")),
  pdm: manager("pdm", projectManager("pdm.lock")),
  hatch: manager("pip", runsScript),
};

/** `python -m build` has pip fetch the build's requirements into an environment of its own. */
function builds(words: readonly string[]): Install | undefined {
  return words.some((word) => /^-(?:[swx]*[nhV][swx]*|-no-isolation|-help|-version)$/.test(word))
    ? undefined
    : RESOLVES;
}

/** `python -m pip install …`, also as `-Im pip` and `-mpip`. */
function python(words: readonly string[]): Install | undefined {
  for (let index = 0; words[index]?.startsWith("-"); index++) {
    const word = words[index] ?? "";
    const attached = /^-[bBdEiIOPqsSuvx]*m(.*)$/.exec(word)?.[1];
    if (attached !== undefined) {
      const module = (attached || words[++index] || "").replace(/\.(?:__main__|_internal)$/, "");
      if (module === "build") return builds(words.slice(index + 1));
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
