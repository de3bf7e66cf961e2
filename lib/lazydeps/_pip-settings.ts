// pip takes any of its options from a file or a variable, even `target` and `requirement`. So its settings are read
// here, and only those that say where packages come from are passed on.
import { existsSync } from "node:fs";
import { devNull } from "node:os";
import { delimiter, isAbsolute, join } from "node:path";
import type { Env } from "../platform/env.ts";
import { MIB, readTextIfPresent } from "../platform/read.ts";
import type { Job } from "./_installer.ts";

const PASSED_ON =
  /^PIP_(?:(?:EXTRA_)?INDEX_URL|NO_INDEX|FIND_LINKS|TRUSTED_HOST|(?:CLIENT_)?CERT|PROXY|KEYRING_PROVIDER|(?:DEFAULT_)?TIMEOUT|(?:NO_)?CACHE_DIR|(?:BUILD_)?CONSTRAINT|UPLOADED_PRIOR_TO)$/;

type Setting = [variable: string, value: string];

/** The operator's settings for pip that may have a say, as the variables that stand for them. */
export function pipSettings(job: Job): Env {
  const texts = settingsFiles(job).map((path) => readTextIfPresent(path, MIB) ?? "");
  const inFiles = ["global", "install"].flatMap((section) => texts.flatMap((text) => settingsIn(text, section)));
  return Object.fromEntries(
    [...inFiles, ...Object.entries(job.env)].filter(([name, value]) => value && PASSED_ON.test(name)),
  );
}

/** The weakest comes first. A relative path is passed over, since it would name a file in the current folder. */
function settingsFiles({ env, userHome, venv }: Job): string[] {
  const named = env.PIP_CONFIG_FILE ?? "";
  if (named === devNull) return [];
  const name = process.platform === "win32" ? "pip.ini" : "pip.conf";
  const below = (...folders: (string | undefined)[]): string[] =>
    folders.flatMap((folder) => (folder ? [join(folder, "pip", name)] : []));
  const shared = (env.XDG_CONFIG_DIRS || "/etc/xdg").split(delimiter);
  const system = [...below(...shared, "/Library/Application Support", env.ProgramData), "/etc/pip.conf"];
  const config = env.XDG_CONFIG_HOME || join(userHome, ".config");
  const user = [
    join(userHome, ".pip", name),
    ...below(config, join(userHome, "Library", "Application Support"), env.APPDATA),
  ];
  const replacesUser = isAbsolute(named) && existsSync(named);
  return [...system, ...(replacesUser ? [] : user), join(venv.root, name), named].filter(isAbsolute);
}

/** One section of an INI file. A line that is indented more deeply than its key continues the value. */
function settingsIn(text: string, wanted: string): Setting[] {
  const settings: Setting[] = [];
  let section = "";
  let keyIndent = Number.POSITIVE_INFINITY;
  for (const line of text.split(/\r?\n/).filter((each) => /^\s*[^\s#;]/.test(each))) {
    const indent = line.search(/\S/);
    const [, header] = /^\s*\[(.+)\]/.exec(line) ?? [];
    const [, key, value = ""] = /^\s*(?:--)?([\w-]+)\s*[=:](.*)$/.exec(line) ?? [];
    if (indent > keyIndent) {
      const last = section === wanted ? settings.at(-1) : undefined;
      if (last) last[1] = `${last[1]} ${line.trim()}`.trim();
    } else if (header !== undefined) {
      section = header;
      keyIndent = Number.POSITIVE_INFINITY;
    } else if (key !== undefined) {
      keyIndent = indent;
      if (section === wanted) settings.push([`PIP_${key.toUpperCase().replaceAll("-", "_")}`, value.trim()]);
    }
  }
  return settings;
}
