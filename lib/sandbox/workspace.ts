import { dirname, join } from "node:path";
import { isWithin, repositoryRoot, statOf, upwards } from "../platform/paths.ts";
import type { Invocation } from "../shell/types.ts";
import { callsOf, gitCommandsOf } from "./calls.ts";
import type { LayoutBuilder } from "./layout-builder.ts";

interface WorkspaceKind {
  readonly programs: RegExp;
  /** The file that each member has. */
  readonly manifest: string;
  /** The files that list the members. */
  readonly lists: readonly string[];
  /** The subcommands that write at the root: its lockfile, and the one folder of packages or of builds. */
  readonly writes: RegExp;
}

const KINDS: readonly WorkspaceKind[] = [
  {
    programs: /^(?:np[mx]|pnp[mx]|yarn|bunx?)$/,
    manifest: "package.json",
    lists: ["pnpm-workspace.yaml", "package.json"],
    writes: /^(?:i|install|ci|clean-install|add|update|up|upgrade|uninstall|un|remove|rm|dedupe|prune|rebuild)$/,
  },
  {
    programs: /^uv$/,
    manifest: "pyproject.toml",
    lists: ["pyproject.toml"],
    writes: /^(?:add|build|lock|remove|run|sync)$/,
  },
  {
    programs: /^cargo$/,
    manifest: "Cargo.toml",
    lists: ["Cargo.toml"],
    writes: /^(?:add|b|bench|build|c|check|clippy|doc|fetch|generate-lockfile|r|remove|run|t|test|update)$/,
  },
];

/** What git does to the whole work tree from any folder. Held to one, it would stop halfway. */
const CHANGES_WORK_TREE = /^(?:am|checkout|cherry-pick|merge|pull|rebase|reset|revert|stash|switch)(?: |$)/;

/** Subcommands that fail for the project's own reasons, most of the time. */
const RUNS_CODE = /^(?:b|bench|build|c|check|clippy|r|run|t|test)$/;
/** Options whose value could be taken for the subcommand. */
const TAKES_VALUE = /^(?:-[wCF]|--(?:workspace|filter|prefix|dir|cwd|registry|loglevel|cache|project|directory))$/;

/** Finds the workspace that git or a package manager in the working directory works on, if its root lies further up. */
export async function findWorkspace(builder: LayoutBuilder): Promise<void> {
  const { request, hints } = builder;
  const { cwd } = request;
  const top = repositoryRoot(cwd);
  if (top === cwd) return;
  const { commands, isAll } = gitCommandsOf(request);
  if (top && isAll && commands.some((command) => CHANGES_WORK_TREE.test(command)) && builder.mayBeProject(top))
    builder.workspace = { root: top, isWritten: true };
  const calls = callsOf(request, /\b(?:p?np[mx]|yarn|bunx?|uv|cargo)\b/);
  const folders = [...upwards(cwd)].filter((folder) => isWithin(folder, top ?? "/"));
  for (const kind of KINDS) {
    const own = calls.filter(({ program }) => kind.programs.test(program));
    const member = own.length > 0 && folders.find((folder) => statOf(join(folder, kind.manifest)));
    if (!member) continue;
    const root = await rootOf(member, kind, folders);
    const subcommands = own.flatMap(subcommandOf);
    const isWritten = subcommands.some((subcommand) => kind.writes.test(subcommand));
    if (root !== undefined && builder.mayBeProject(root)) {
      builder.workspace = { root, isWritten };
      if (isWritten) return;
    } else if (isWritten && (root ?? member) !== cwd && !subcommands.some((each) => RUNS_CODE.test(each))) {
      const flag = `--allow-write ${builder.named(root ?? member)}`;
      hints.push(`Only this folder is writable in the sandbox. To install into the project above it, add ${flag}`);
    }
  }
}

function subcommandOf({ program, args }: Invocation): string[] {
  if (program.endsWith("x")) return [];
  const words = args.filter((word, at) => !/^[-+]/.test(word) && !TAKES_VALUE.test(args[at - 1] ?? ""));
  return words.length === 0 && program === "yarn" ? ["install"] : words.slice(0, 1);
}

/** The nearest of `folders` above `member` that lists it as one. */
async function rootOf(member: string, kind: WorkspaceKind, folders: readonly string[]): Promise<string | undefined> {
  const lists = folders
    .filter((folder) => folder.length < member.length)
    .flatMap((folder) => kind.lists.map((name) => join(folder, name)))
    // In a shared folder, anybody could have left one.
    .filter((path) => statOf(path)?.uid === statOf(member)?.uid);
  if (lists.length === 0) return undefined;
  const { takeInventory } = await import("../supplychain/inventory/scan.ts");
  const { hasMember } = await import("../supplychain/inventory/reconcile.ts");
  const list = lists.find((path) =>
    takeInventory({ trees: [{ path }], venvs: [] }).sources.some((source) => hasMember(source, member)),
  );
  return list && dirname(list);
}
