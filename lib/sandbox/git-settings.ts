// The user's git settings, cut down to who commits and to what decides a commit's content.

import { join, resolve } from "node:path";
import { expandTilde } from "../config/home.ts";
import { causeOf } from "../platform/errors.ts";
import { isWithin, statOf } from "../platform/paths.ts";
import { describeExit, findProgram, runProgram } from "../platform/programs.ts";
import { textOf } from "./_files.ts";
import { projectRoot } from "./checkout.ts";
import { withoutCredentials } from "./credentials.ts";
import { MASK_FILTERS, type Patterns } from "./git-overlay.ts";
import { trace } from "./layout.ts";
import type { LayoutBuilder } from "./layout-builder.ts";
import { GIT_TIMEOUT_MS, hostGitEnvironment, repositoryAt } from "./repository.ts";

/** Where the sandbox has the files that hermes makes for git. */
export const GIT_FILES = "/run/hermes-git";

const IDENTITY = /^(?:(?:user|author|committer)\.(?:name|email)|user\.useconfigonly)$/;
const IDENTITY_VARIABLES = /^(?:GIT_(?:AUTHOR|COMMITTER)_(?:NAME|EMAIL|DATE)|EMAIL)$/;
const PREFERENCES = new RegExp(
  `^(?:${[
    String.raw`core\.(?:autocrlf|eol|safecrlf|whitespace|quotepath|abbrev|commentchar|precomposeunicode)`,
    String.raw`(?:advice|color|column|i18n|log|rebase|rerere|stash|status)\.[^\n]+`,
    String.raw`commit\.(?:cleanup|status|verbose)|init\.defaultbranch|pull\.(?:ff|rebase)|(?:branch|tag)\.sort`,
    String.raw`diff\.(?:algorithm|colormoved|renames)|merge\.(?:autostash|conflictstyle|ff|log)|safe\.directory`,
  ].join("|")})$`,
);
const FILTER = /^(filter\..+)\.(?:clean|smudge|process|required)$/;
/** A filter that encrypts may carry its key in its command. */
const MAY_HOLD_KEY = /crypt|openssl|gpg|pass|key|secret|token/i;
/** An editor that needs nothing but the terminal. */
const EDITOR = /^(?:\S*\/)?(?:vi|n?vim|nano|micro|hx|kak|emacs)(?: [-+]\w+)*$/;
const SIGNING = /^(?:commit|tag)\.gpgsign$/;
/** The settings that name a file, and the name that git looks for by default. */
const FILES = { "core.excludesfile": "ignore", "core.attributesfile": "attributes", "commit.template": "template" };

const BASE: readonly string[] = [
  entry("include.path", "/etc/gitconfig"),
  // Housekeeping in the background would be killed with the sandbox, and leave its locks behind.
  entry("gc.auto", "0"),
  entry("maintenance.auto", "false"),
];

const NO_REPOSITORY = "/dev/null";

export interface Setting {
  readonly key: string;
  readonly value: string;
  /** Whether the repository sets it, and not the user or the system. */
  readonly isLocal: boolean;
  readonly file: string;
}

/**
 * Gives the sandbox these settings as the system's, so that the repository's own win and `git config --global` still
 * works. Returns whether commits are signed outside.
 */
export function supplyGitSettings(builder: LayoutBuilder, settings: readonly Setting[], anywhere: Patterns): boolean {
  const { request, layout, made, variables } = builder;
  const own = settings.filter(({ isLocal }) => !isLocal);
  const lines = settings.flatMap((setting) => linesFor(builder, setting));
  const added: Readonly<Record<string, readonly string[]>> = {
    ignore: anywhere.ignored,
    attributes: anywhere.attributes,
  };
  for (const [key, name] of Object.entries(FILES)) {
    const text = [userFile(builder, own.findLast((each) => each.key === key)?.value, name), ...(added[name] ?? [])];
    if (text.join("") === "") continue;
    made.set(name, text.join("\n"));
    lines.push(entry(key, join(GIT_FILES, name)));
  }
  made.set("config", [...BASE, ...lines, MASK_FILTERS].join("\n"));
  layout.add({ kind: "made", path: GIT_FILES, files: made });
  variables.GIT_CONFIG_SYSTEM = join(GIT_FILES, "config");
  for (const [name, value = ""] of Object.entries(request.env))
    if (IDENTITY_VARIABLES.test(name) || (/^(?:GIT_EDITOR|VISUAL|EDITOR)$/.test(name) && EDITOR.test(value)))
      variables[name] = value;

  // No key is inside, so signing could only fail.
  const signing = new Map(settings.flatMap(({ key, value }) => (SIGNING.test(key) ? [[key, value]] : [])));
  const signed = [...signing.keys()].filter((key) => !/^(?:false|no|off|0|)$/i.test(signing.get(key) ?? ""));
  for (const [at, key] of signed.entries()) {
    variables[`GIT_CONFIG_KEY_${at}`] = key;
    variables[`GIT_CONFIG_VALUE_${at}`] = "false";
    variables.GIT_CONFIG_COUNT = `${at + 1}`;
  }
  return signed.length > 0;
}

/** The settings in force in the project, as git itself resolves their includes and conditions. It runs meanwhile. */
export async function readGitSettings(builder: LayoutBuilder): Promise<Setting[]> {
  const env = hostGitEnvironment(builder);
  const git = findProgram("git", env);
  if (!git) return [];
  const root = projectRoot(builder.request);
  const ask = async (GIT_DIR: string): Promise<string[]> => {
    const argv = [git, "config", "--list", "-z", "--show-scope", "--show-origin"];
    const ran = await runProgram(argv, { env: { ...env, GIT_DIR }, cwd: root ?? "/", timeoutMs: GIT_TIMEOUT_MS });
    if (ran.code !== 0) throw new Error(`git ${describeExit(ran)}`);
    return ran.stdout.split("\0").slice(0, -1);
  };
  const own = root && repositoryAt(root)?.own;
  const fields = await (own ? ask(own).catch(() => ask(NO_REPOSITORY)) : ask(NO_REPOSITORY)).catch((error: unknown) => {
    builder.request.warn(`your git settings do not pass into the sandbox: ${causeOf(error)}`);
    return [];
  });
  return Array.from({ length: fields.length / 3 }, (_, at) => {
    const [scope, origin = "", pair = ""] = fields.slice(at * 3, at * 3 + 3);
    const [key = "", value = "true"] = pair.split(/\n(.*)/s);
    const isLocal = scope === "local" || scope === "worktree";
    return { key, value, isLocal, file: resolve(root ?? "/", origin.replace(/^file:/, "")) };
  });
}

function linesFor({ layout }: LayoutBuilder, { key, value, isLocal, file }: Setting): string[] {
  // A repository's settings may include a file from the home.
  if (IDENTITY.test(key)) return isLocal && layout.shows(trace(file).landing) ? [] : [entry(key, value)];
  if (isLocal) return [];
  const isPlain = withoutCredentials(value) === value;
  const [, filter] = FILTER.exec(key) ?? [];
  // Without its filter, git would commit a file as it lies there. It has to fail instead.
  if (filter) return [isPlain && !MAY_HOLD_KEY.test(value) ? entry(key, value) : entry(`${filter}.required`, "true")];
  const isHarmless =
    PREFERENCES.test(key) ||
    (key === "core.editor" && EDITOR.test(value)) ||
    (key.startsWith("alias.") && !/^\s*!|(?:^|\s)-c\s/.test(value));
  return isHarmless && isPlain ? [entry(key, value)] : [];
}

function userFile(builder: LayoutBuilder, given: string | undefined, name: string): string {
  const { env, home, cwd } = builder.request;
  const usual = join(env.XDG_CONFIG_HOME || join(home.user, ".config"), "git", name);
  if (given === undefined && name === "template") return "";
  const project = projectRoot(builder.request) ?? cwd;
  const { landing: path, links } = trace(resolve(project, expandTilde(given ?? usual, home.user)));
  // A link in the project must not choose which of the host's files is copied.
  const isPlanted = links.some((link) => isWithin(link.path, project) || builder.layout.isWritable(link.path));
  return statOf(path) && !isPlanted && !builder.isSecret(path) ? textOf(path) : "";
}

/** One setting, as a git config spells it. */
function entry(key: string, value: string): string {
  const quoted = (text: string): string => `"${text.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`;
  const [, section, subsection, name] = /^([^.]+)\.(?:(.*)\.)?([^.]+)$/s.exec(key) ?? [];
  return `[${section}${subsection === undefined ? "" : ` ${quoted(subsection)}`}]\n\t${name} = ${quoted(value)}`;
}
