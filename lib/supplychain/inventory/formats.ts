import { basename, sep } from "node:path";
import { FormatError } from "../../platform/mod.ts";
import { conflictIn } from "./_soundness.ts";
import { cargoLock } from "./cargo-lock.ts";
import { composerLock } from "./composer-lock.ts";
import { gemfileLock } from "./gemfile-lock.ts";
import { action, workflow } from "./github-actions.ts";
import { goMod } from "./go-mod.ts";
import { bunLock } from "./npm/bun-lock.ts";
import { denoJson } from "./npm/deno-json.ts";
import { denoLock } from "./npm/deno-lock.ts";
import { packageJson } from "./npm/package-json.ts";
import { packageLock } from "./npm/package-lock.ts";
import { pnpmLock } from "./npm/pnpm-lock.ts";
import { pnpmWorkspace } from "./npm/pnpm-workspace.ts";
import { yarnLock } from "./npm/yarn-lock.ts";
import { pdmLock } from "./python/pdm-lock.ts";
import { pipfile } from "./python/pipfile.ts";
import { pipfileLock } from "./python/pipfile-lock.ts";
import { poetryLock } from "./python/poetry-lock.ts";
import { pylock } from "./python/pylock.ts";
import { pyproject } from "./python/pyproject.ts";
import { requirements } from "./python/requirements.ts";
import { uvLock } from "./python/uv-lock.ts";
import type { Format, Source } from "./types.ts";

/** Every kind of dependency file. The first that fits a path reads it. */
export const FORMATS: readonly Format[] = [
  packageLock,
  yarnLock,
  pnpmLock,
  bunLock,
  denoLock,
  packageJson,
  pnpmWorkspace,
  denoJson,
  uvLock,
  poetryLock,
  pdmLock,
  pipfileLock,
  pylock,
  pyproject,
  pipfile,
  cargoLock,
  goMod,
  gemfileLock,
  composerLock,
  requirements,
  workflow,
  action,
];

/** The format of the file at an absolute path, judged by its name. */
export function formatOf(path: string, name: string = basename(path)): Format | undefined {
  return FORMATS.find((format) => format.fileName.test(name) && (format.path?.test(path.replaceAll(sep, "/")) ?? true));
}

/** Reads a file's text as `format`. Throws a FormatError if it cannot be trusted. */
export function readSource(format: Format, path: string, text: string): Source {
  const normalised = text.includes("\r") ? text.replace(/\r\r?\n|\r/g, "\n") : text;
  const conflict = conflictIn(normalised);
  // Only a requirements file still makes sense line by line.
  if (conflict && format.name !== requirements.name) throw new FormatError(conflict);
  const listing = { ...format.read(normalised, path), ...(conflict && { problems: [conflict] }) };
  return { ...listing, path, format: format.name, ecosystem: format.ecosystem, role: format.role };
}
