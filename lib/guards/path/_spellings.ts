import { isAbsolute } from "node:path";
import type { Env } from "../../platform/env.ts";
import { folded, isAtOrBelow } from "./places.ts";

/** Variables that move a program's folder, and where the rules expect that folder. */
const MOVED_BY: Readonly<Record<string, string>> = {
  XDG_CONFIG_HOME: "~/.config",
  XDG_DATA_HOME: "~/.local/share",
  CLAUDE_CONFIG_DIR: "~/.claude",
  CODEX_HOME: "~/.codex",
  COPILOT_HOME: "~/.copilot",
  CARGO_HOME: "~/.cargo",
  HF_HOME: "~/.cache/huggingface",
};

/** The ways to the start-up disk on macOS. Those under /System are firmlinks, which do not read as links. */
const MAC_VOLUME = /^(?:\/system\/volumes\/data|\/volumes\/macintosh hd(?: - data)?)+(?=\/)/;
const MAC_PRIVATE = /^\/private(?=\/(?:etc|var)\/)/;

/** Gives the names by which the rules know a folded path, if it is spelled in another way. */
export function usualSpellings(env: Env): (path: string) => string[] {
  const moved = Object.entries(MOVED_BY).flatMap(([variable, usual]) => {
    const folder = env[variable];
    return folder && isAbsolute(folder) ? { folder: folded(folder).replace(/\/+$/, ""), usual } : [];
  });
  return (path) => {
    const onDisk = path.replace(MAC_VOLUME, "");
    const unmoved = moved.flatMap(({ folder, usual }) =>
      isAtOrBelow(onDisk, folder) ? usual + onDisk.slice(folder.length) : [],
    );
    return [onDisk, onDisk.replace(MAC_PRIVATE, ""), ...unmoved];
  };
}
