import type { Package } from "../package.ts";

/** A registry package that a command names. */
export interface RequestedPackage extends Package {
  /** The range or tag that is asked for, if no exact version is. */
  readonly range: string;
  /** An unknown option comes before it, so it may only be that option's value. */
  readonly isDoubtful?: boolean;
  /** A variable stands in its version. */
  readonly isUnresolved?: boolean;
}

/** How a package manager finds the files of its project, from the working directory upwards. */
export interface ProjectFiles {
  /** The first folder with one of these is the project's. */
  readonly manifests: readonly string[];
  /** The first that exists, there or in a workspace above, is used. */
  readonly lockfiles: readonly string[];
  /** The packages that an update names. Only these leave their locked versions. */
  readonly renewed?: readonly Spec[];
  /** Where the search starts, if an option says. */
  readonly folder?: string | undefined;
  /** What shows a manifest to be a workspace's root, for a manager whose lists of members are not read. */
  readonly workspaceMark?: RegExp;
  /** An option forbids any change to the lockfile. */
  readonly isFrozen?: boolean;
}

/** A dependency group of a pyproject.toml. */
export interface Group {
  readonly path: string;
  readonly name: string;
}

/** A package manager, whichever of its programs is started: npx is npm, and uvx is uv. */
export type ManagerName =
  "npm" | "pnpm" | "yarn" | "bun" | "deno" | "pip" | "uv" | "pipx" | "pipenv" | "poetry" | "pdm" | "cargo" | "gem";

/** What one package manager's command line would install or run. */
export interface Install {
  /** The manager that does the work, if the program only starts one, as `python -m pip` does. */
  readonly manager?: ManagerName | undefined;
  /** Specifiers as they were written, which become {@link Request}s. */
  readonly specs: readonly Spec[];
  readonly project?: ProjectFiles | undefined;
  /** The files that `-r` and its like name. */
  readonly lists?: readonly string[];
  /** The files that `-c` names, whose pins hold for whatever else brings those packages in. */
  readonly constraints?: readonly string[];
  /** It leaves out the dependencies of what it is asked for. */
  readonly skipsDependencies?: boolean;
  readonly groups?: readonly Group[];
  /** A Python file whose inline metadata, if it has any, stands in for the project. */
  readonly script?: string | undefined;
  /** The JavaScript file that it runs. Outside a project, the packages that this imports are fetched. */
  readonly entry?: string | undefined;
  /** It runs the user's program, and fetches the project's packages only if this is missing or out of date. */
  readonly needs?: "node_modules" | ".venv" | "lockfile" | undefined;
  /** Where relative paths start, if an option says. */
  readonly folder?: string | undefined;
  /** It fetches a package to run it at once, as npx does. */
  readonly isRunner?: boolean;
  /** It runs a copy in node_modules, if there is one, and fetches nothing. */
  readonly prefersLocal?: boolean;
  /** The registry options, as `npm view` or `uv pip compile` takes them. */
  readonly registryOptions?: readonly string[];
}

export interface Spec {
  readonly text: string;
  readonly isDoubtful?: boolean;
}

/** One package manager. */
export interface Manager {
  readonly name: ManagerName;
  /** Undefined if these arguments neither resolve nor fetch packages. */
  readonly read: (args: readonly string[], cwd?: string) => Install | undefined;
  /** Undefined if the specifier names no registry package. */
  readonly request: (spec: string) => RequestedPackage | undefined;
}
