// Which program a shim stands for.

import { realpathSync } from "node:fs";
import { basename, delimiter, resolve } from "node:path";
import type { Env } from "../../platform/env.ts";
import { ExecError, quietly } from "../../platform/errors.ts";
import { SHIM_SCRIPT } from "../../platform/programs.ts";
import { MIB, readText } from "../../platform/read.ts";

/** The next program of a shim's name, and the environment to start it with. */
interface RealProgram {
  readonly path: string;
  readonly env: Env;
  /** Whether this very call has been through a shim already, and was handed back by a version manager. */
  readonly isHandedBack: boolean;
}

/**
 * A version manager's own shim may fall back on the first program on PATH that is not itself, which is ours again.
 * So only such a shim is told, in this variable, which call it got and which folders have been tried for it.
 */
const TRIED = "HERMES_SHIM_TRIED";

/** Finds it on PATH as the shell would have. Throws an ExecError if there is none. */
export function realProgram(name: string, args: readonly string[], env: Env, cwd: string): RealProgram {
  const call = Bun.hash([name, cwd, ...args].join("\0")).toString(36);
  const [triedFor, ...folders] = env[TRIED]?.split(delimiter) ?? [];
  const tried = triedFor === call ? folders : [];
  for (const folder of (env.PATH ?? "").split(delimiter).map((each) => resolve(cwd, each))) {
    const path = tried.includes(folder) ? null : Bun.which(name, { PATH: folder });
    const target = path && realpathSync(path);
    if (!path || !target || basename(target) === SHIM_SCRIPT) continue;
    const marked = mayHandBack(folder, target) ? { ...env, [TRIED]: [call, ...tried, folder].join(delimiter) } : env;
    return { path, env: marked, isHandedBack: tried.length > 0 };
  }
  throw new ExecError(name, "ENOENT");
}

/** Whether a program is a version manager's shim, or a shell script that searches PATH. */
function mayHandBack(folder: string, target: string): boolean {
  if (/[\\/](?:shims|\.volta[\\/]bin)$/.test(folder) || /^(?:mise|asdf|.*-shim)$/.test(basename(target))) return true;
  const text = quietly(() => readText(target, MIB / 16)) ?? "";
  return /^#!.*sh\b/.test(text) && /\bIFS=|\bPATH=|\$\{PATH[/#%]|\b(?:command -v|which|type -\w*[ap]) /.test(text);
}
