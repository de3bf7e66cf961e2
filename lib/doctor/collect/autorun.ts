import { dirname } from "node:path";
import type { RunContext } from "../../config/home.ts";
import type { Settings } from "../../config/schema.ts";
import type { Danger } from "../../guards/command/unattended.ts";
import { causeOf, isMissing, quietly } from "../../platform/errors.ts";
import { displayPath, repositoryRoot } from "../../platform/paths.ts";
import { MIB, readText } from "../../platform/read.ts";
import type { Entry, Located } from "../../supplychain/inventory/types.ts";
import { AUTORUN_CHECKS } from "../checks/autorun/checks.ts";
import { type AutorunFile, autorunFilesAmong } from "../checks/autorun/files.ts";
import type { PlacedCommand } from "../checks/autorun/read.ts";
import type { FailedCheck } from "../types.ts";
import type { PartialSurvey } from "./types.ts";

type Host = RunContext & { readonly settings: Settings };

/** The files as the next commit has them. */
interface Commit {
  readonly read: typeof readText;
  readonly isTouched: (path: string) => boolean;
}

const MAX_BYTES = 16 * MIB;
const SHELL_SCRIPT = /\.(?:ba|z)?sh$/;

/** Judges the commands that these files start by themselves. The shell's parser is loaded only if there is one. */
export async function surveyAutorun(
  files: readonly AutorunFile[],
  host: Host,
  commit?: Commit,
): Promise<PartialSurvey> {
  const sources: Located[] = [];
  const failedChecks: FailedCheck[] = [];
  const listed = await listCommands(files, host, commit, failedChecks);
  if (listed.length === 0) return { sources, failedChecks, problems: [] };

  const { judgeCommand } = await import("../checks/autorun/judge.ts");
  const guard = (await import("../../supplychain/mcp/launch.ts")).guardFor(host);
  for (const { path, commands } of listed) {
    const entries: Entry[] = [];
    for (const [index, command] of commands.entries()) {
      const started = [path];
      const stagedText = (script: string): string | undefined => {
        started.push(script);
        return quietly(() => commit?.read(script, MIB).replaceAll("\r\n", "\n"));
      };
      const { dangers, packages } = judgeCommand(command, guard, commit && stagedText);
      if (commit && !started.some(commit.isTouched)) continue;
      failedChecks.push(...dangers.map((danger) => failure(danger, path, command.lineNumber(), host)));
      for (const { ecosystem, name, version, origin } of packages)
        entries.push({ ecosystem, name, version, origin, key: String(index) });
    }
    if (entries.length > 0) sources.push({ path, format: "autorun", entries, lines: () => linesOf(commands) });
  }
  return { sources, failedChecks, problems: [] };
}

/** Surveys the files that a commit changes. If it changes a shell script, an unchanged file may be what starts that. */
export function surveyStagedAutorun(
  known: readonly string[],
  changed: ReadonlySet<string>,
  host: Host,
  commit: Commit,
): Promise<PartialSurvey> {
  const changesScript = changed.values().some((path) => SHELL_SCRIPT.test(path));
  const own = known.filter((path) => (changesScript || commit.isTouched(path)) && !/[\\/]node_modules[\\/]/.test(path));
  return surveyAutorun(autorunFilesAmong(own), host, commit);
}

/** The files that have commands. One that cannot be read is added to `failedChecks`. */
async function listCommands(
  files: readonly AutorunFile[],
  host: Host,
  commit: Commit | undefined,
  failedChecks: FailedCheck[],
): Promise<{ path: string; commands: PlacedCommand[] }[]> {
  if (files.length === 0) return [];
  const { commandsIn } = await import("../checks/autorun/read.ts");
  return [...new Map(files.map((file) => [file.path, file])).values()].flatMap((file) => {
    const { path, kind } = file;
    try {
      const commands = commandsIn(file, (commit?.read ?? readText)(path, MAX_BYTES));
      return commands.length > 0 ? [{ path, commands }] : [];
    } catch (error) {
      // A broken package.json is already reported as a dependency file.
      if (kind !== "package" && !isMissing(error) && (commit?.isTouched(path) ?? true))
        failedChecks.push(
          failure({ kind: "unreadable", message: `could not be read: ${causeOf(error)}` }, path, null, host),
        );
      return [];
    }
  });
}

function failure({ kind, message }: Danger, path: string, line: number | null, { cwd }: Host): FailedCheck {
  // From the repository's root, so that an acknowledgement holds wherever hermes is started.
  const about = displayPath(path, repositoryRoot(dirname(path)) ?? cwd);
  return { check: AUTORUN_CHECKS[kind], kind: "autorun", about, detail: message, path, line };
}

function linesOf(commands: readonly PlacedCommand[]): Map<string, number> {
  return new Map(
    commands.flatMap(({ lineNumber }, index) => {
      const line = lineNumber();
      return line === null ? [] : [[String(index), line]];
    }),
  );
}
