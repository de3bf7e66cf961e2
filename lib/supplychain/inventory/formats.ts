import { basename, sep } from "node:path";
import { FormatError } from "../../platform/errors.ts";
import { action, workflow } from "../ecosystems/actions/workflows.ts";
import { cargoLock } from "../ecosystems/cargo/cargo-lock.ts";
import { goMod } from "../ecosystems/go/go-mod.ts";
import { bunLock } from "../ecosystems/npm/formats/bun-lock.ts";
import { denoJson } from "../ecosystems/npm/formats/deno-json.ts";
import { denoLock } from "../ecosystems/npm/formats/deno-lock.ts";
import { packageJson } from "../ecosystems/npm/formats/package-json.ts";
import { packageLock } from "../ecosystems/npm/formats/package-lock.ts";
import { pnpmLock } from "../ecosystems/npm/formats/pnpm-lock.ts";
import { pnpmWorkspace } from "../ecosystems/npm/formats/pnpm-workspace.ts";
import { yarnLock } from "../ecosystems/npm/formats/yarn-lock.ts";
import { composerLock } from "../ecosystems/packagist/composer-lock.ts";
import { pdmLock } from "../ecosystems/pypi/formats/pdm-lock.ts";
import { pipfile } from "../ecosystems/pypi/formats/pipfile.ts";
import { pipfileLock } from "../ecosystems/pypi/formats/pipfile-lock.ts";
import { poetryLock } from "../ecosystems/pypi/formats/poetry-lock.ts";
import { pylock } from "../ecosystems/pypi/formats/pylock.ts";
import { pyproject } from "../ecosystems/pypi/formats/pyproject.ts";
import { requirements } from "../ecosystems/pypi/formats/requirements.ts";
import { uvLock } from "../ecosystems/pypi/formats/uv-lock.ts";
import { gemfileLock } from "../ecosystems/rubygems/gemfile-lock.ts";
import { conflictIn } from "./soundness.ts";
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
