// An agent's settings file: a JSON file of its own, or Hermes Agent's config.yaml.

import { rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { lockFolder } from "../../config/home.ts";
import { rewriteConfig, updateConfig } from "../../config/write.ts";
import { writeAtomically } from "../../platform/atomic.ts";
import { check, parseYaml, type Table, TableSchema } from "../../platform/data.ts";
import { Failure, FormatError, UsageError } from "../../platform/errors.ts";
import { withFileLock } from "../../platform/lock.ts";
import { landingPath } from "../../platform/paths.ts";
import type { HookSite } from "../target.ts";
import type { FileText } from "../undo.ts";
import { contentOf } from "../undo.ts";
import { type Edit, edited } from "./_entries.ts";
import { editJsonc, settingsInJsonc } from "./_jsonc.ts";
import { projectRoot } from "./_switches.ts";
import type { Agent } from "./agent.ts";

/** Names the next edit that some settings need, until they need none. */
type NextEdit = (settings: Table) => Edit | undefined;

export interface Store {
  readonly path: string;
  readonly parse: (content: FileText) => Table;
  /** Carries out a plan under the file's lock, in one atomic write. */
  readonly apply: (plan: NextEdit) => Promise<{ before: FileText; after: FileText }>;
  /** Puts other content in, unless the file no longer holds what is expected. */
  readonly swap: (expected: FileText, content: FileText) => Promise<unknown>;
}

export function storeFor(agent: Agent, site: HookSite): Store {
  if (!site.isProject) {
    const path = agent.userFile(site);
    return path.endsWith(".yaml") ? configStore(path, site) : jsonStore(path, site, 0o600);
  }
  if (!agent.projectFile) throw new UsageError(`${agent.title} has no settings in a project; leave out --project`);
  const path = join(landingPath(projectRoot(site)), agent.projectFile);
  if (landingPath(path) !== path)
    throw new Failure(`${path} leads through a symbolic link, and a checkout may not redirect hermes to another file`);
  return jsonStore(path, site, 0o644);
}

/** Runs work on a settings file. What is wrong with its content becomes an error that names it. */
export async function naming<T>(path: string, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof FormatError) throw new UsageError(`${path}: ${error.message}; nothing was changed`);
    throw error;
  }
}

function jsonStore(path: string, { home }: HookSite, modeIfNew: number): Store {
  const parse = (content: FileText): Table => settingsInJsonc(content ?? "");
  const save = (content: FileText): void => {
    const mode = statSync(path, { throwIfNoEntry: false })?.mode ?? modeIfNew;
    if (content === null) rmSync(landingPath(path), { force: true });
    else writeAtomically(path, content, mode & 0o777);
  };
  return {
    path,
    parse,
    apply: (plan) =>
      withFileLock(path, lockFolder(home), () => {
        const before = contentOf(path);
        let after = before;
        for (let edit = plan(parse(after)); edit; edit = plan(parse(after))) after = editJsonc(after ?? "", edit);
        if (after !== before) save(after);
        return { before, after };
      }),
    swap: (expected, content) =>
      withFileLock(path, lockFolder(home), () => contentOf(path) === expected && save(content)),
  };
}

function configStore(path: string, { home, env }: HookSite): Store {
  const parse = (content: FileText): Table =>
    check(TableSchema, parseYaml(content?.replace(/^\uFEFF/, "") ?? "") ?? {});
  return {
    path,
    parse,
    async apply(plan) {
      let before: FileText = null;
      const changed = await updateConfig(home, env, {
        hooks: (hooks) => {
          before = contentOf(path);
          let settings: Table = { hooks };
          for (let edit = plan(settings); edit; edit = plan(settings))
            settings = check(TableSchema, edited(settings, edit));
          return settings.hooks;
        },
      });
      return { before, after: changed ? contentOf(path) : before };
    },
    // An empty config.yaml means the same as none.
    swap: (expected, content) => rewriteConfig(home, env, (text) => (text === expected ? (content ?? "") : text)),
  };
}
