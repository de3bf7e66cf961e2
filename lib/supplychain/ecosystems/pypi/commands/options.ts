// The options that several of Python's installers share.
import { type Arguments, doubtfulAmong, specsOf } from "../../../installs/arguments.ts";
import type { Group, Install, ProjectFiles, Spec } from "../../../installs/types.ts";

export const COMMON_SWITCHES: string =
  "h help q quiet v verbose U upgrade pre dry-run offline isolated system no-* force* compile*";

/** `pip install .` installs what that folder's pyproject.toml pins. */
export function localProjects(args: Arguments, operands: readonly Spec[]): string[] {
  const paths = operands.map(({ text }) => text).filter((text) => /^\.|\//.test(text));
  return [...paths, ...args.values("e", "editable")].map((path) => `${path.replace(/\[[^[]*\]$/, "")}/pyproject.toml`);
}

/** `--with a,b` is two packages, but `--with 'a[x,y]>=1,<2'` is one. */
export function extras(args: Arguments): Spec[] {
  const lists = args.values("w", "with", "with-executables-from", "preinstall");
  return specsOf(lists.flatMap((list) => list.split(/,(?=\s*[A-Za-z\d])(?![^[]{0,200}\])/)));
}

/** The files of requirements and of constraints, as uv's options name them. */
export function listsOf(args: Arguments): Pick<Install, "lists" | "constraints"> {
  return {
    lists: args.values("r", "requirement", "requirements", "with-requirements", "override", "overrides"),
    constraints: args.values("c", "constraint", "constraints"),
  };
}

/** The values of `--group`, each `NAME` or `PATH:NAME`. */
export function groupOptions(args: Arguments): Group[] {
  return args.values("group").map((value) => {
    const at = value.lastIndexOf(":");
    return {
      path: at < 0 ? `${args.value("project") ?? "."}/pyproject.toml` : value.slice(0, at),
      name: value.slice(at + 1),
    };
  });
}

export function indexOptions(args: Arguments): string[] {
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
export function runsTool(args: Arguments, option: "from" | "spec"): Install {
  const named = specsOf(args.values(option));
  // `uvx python` starts an interpreter.
  const operands = args.operands.filter(({ text }) => !/^(?:python|pypy)[\d.]*(?:@.*)?$|\.py$/.test(text));
  const specs = [...(named.length > 0 ? [...named, ...doubtfulAmong(operands)] : operands), ...extras(args)];
  return {
    specs,
    ...listsOf(args),
    folder: args.value("directory"),
    isRunner: true,
    registryOptions: indexOptions(args),
  };
}

export function pythonProject(
  lockfiles: readonly string[],
  renewed: readonly Spec[],
  folder: string | undefined,
): ProjectFiles {
  return { manifests: ["pyproject.toml"], lockfiles, renewed, folder };
}
