// Gemini CLI mends a path after its hooks have answered, so each file that it may then open is judged.

import { readdirSync } from "node:fs";
import { basename, isAbsolute, join, resolve } from "node:path";
import { noteEffort } from "../../platform/effort.ts";
import { quietly } from "../../platform/errors.ts";
import { isPresent } from "../../platform/paths.ts";
import { percentDecoded } from "../../platform/percent.ts";
import type { ReadCall } from "./agent.ts";
import { type Action, pathInUrl } from "./tools.ts";

/** Gemini CLI searches 50 folders, but passes over the ignored ones, which hermes counts. */
const MAX_FOLDERS = 1000;
const NEVER_SEARCHED = /^(?:\.git|node_modules)$/;

export function withMendedPaths(call: ReadCall): ReadCall {
  const { tool, cwd } = call;
  const mended = (action: Action): Action[] => {
    if (action.kind === "url") return [action];
    if (action.kind === "command")
      return action.folder ? spellingsOf(action.folder).map((folder) => ({ ...action, folder })) : [action];
    const paths = spellingsOf(action.path);
    const found = tool === "replace" ? paths.flatMap((path) => filesEndingIn(path, cwd)) : [];
    return [...paths, ...found].map((path) => ({ ...action, path }));
  };
  return { ...call, actions: call.actions.flatMap(mended) };
}

/** A path as written, without the `@` that mentions a file in a prompt, and with its %-escapes undone. */
function spellingsOf(path: string): string[] {
  const rest = path.replace(/^@/, "");
  // `@/lib/a.ts` is the project's, unless it names a file that is there.
  const bare = rest === path ? [] : [rest.replace(/^[\\/]+/, ""), ...(isPresent(rest) ? [rest] : [])];
  const decoded = (text: string): string => quietly(() => decodeURIComponent(text)) ?? percentDecoded(text);
  const others = [path, ...bare].flatMap((each) => [each, decoded(pathInUrl(each))]);
  return [...new Set([path, ...others.filter(Boolean)])];
}

/** The files below `cwd` that a relative path could be short for, if nothing is at that path itself. */
function filesEndingIn(path: string, cwd: string): string[] {
  if (isAbsolute(path) || isPresent(resolve(cwd, path))) return [];
  noteEffort();
  const ending = path.replaceAll("\\", "/");
  const name = basename(ending);
  const [folders, found]: [string[], string[]] = [[cwd], []];
  for (const folder of folders) {
    for (const entry of quietly(() => readdirSync(folder, { withFileTypes: true })) ?? []) {
      const inner = join(folder, entry.name);
      if (entry.name === name && inner.endsWith(ending)) found.push(inner);
      if (entry.isDirectory() && folders.length < MAX_FOLDERS && !NEVER_SEARCHED.test(entry.name)) folders.push(inner);
    }
  }
  return found;
}
