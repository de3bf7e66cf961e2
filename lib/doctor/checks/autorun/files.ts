// Which files can hold commands that start by themselves. Every scan loads this, so it imports no reader.

import { sep } from "node:path";

export type AutorunKind = "agent" | "tasks" | "container" | "package";

export interface AutorunFile {
  readonly path: string;
  readonly kind: AutorunKind;
  /** Whether it is the user's or the administrator's, and so belongs to no project. */
  readonly isGlobal?: boolean;
}

const NAME = /\.(?:json|toml|code-workspace)$/i;
/** In any letter case, since programs find them so on macOS and Windows. */
const PATHS: readonly (readonly [RegExp, AutorunKind])[] = [
  [/\/\.(?:claude|gemini|github\/copilot)\/settings(?:\.local)?\.json$/i, "agent"],
  [/\/(?:\.(?:codex|cursor|windsurf)|hooks)\/hooks\.json$|\/\.(?:github|copilot)\/hooks\/[^/]+\.json$/i, "agent"],
  [/\/\.codex\/config\.toml$|\/\.cursor\/(?:environment|worktrees)\.json$|\/\.\w+-plugin\/plugin\.json$/i, "agent"],
  [/\/\.vscode\/tasks\.json$|\.code-workspace$/i, "tasks"],
  [/\/\.?devcontainer\.json$/i, "container"],
];

function kindOf(path: string): AutorunKind | undefined {
  const slashed = path.replaceAll(sep, "/");
  return PATHS.find(([pattern]) => pattern.test(slashed))?.[1];
}

/** Whether a file is an agent's, an editor's or a dev container's. A package.json is found as a dependency file. */
export function isAutorunFile(path: string, name: string): boolean {
  return NAME.test(name) && kindOf(path) !== undefined;
}

/** Those of a project's files that can hold such commands. */
export function autorunFilesAmong(paths: readonly string[]): AutorunFile[] {
  return paths.flatMap((path) => {
    const kind = path.endsWith(`${sep}package.json`) ? "package" : kindOf(path);
    return kind ? [{ path, kind }] : [];
  });
}
