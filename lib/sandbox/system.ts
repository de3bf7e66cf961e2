import { accessSync, constants, readFileSync } from "node:fs";
import { quietly } from "../platform/errors.ts";
import { linkTarget, statOf } from "../platform/paths.ts";
import { entriesOf } from "./_files.ts";
import type { Layout } from "./layout.ts";
import { type LayoutBuilder, SYSTEM_FOLDERS } from "./layout-builder.ts";

export function showSystem(layout: Layout): void {
  for (const path of SYSTEM_FOLDERS.filter(statOf)) {
    const target = linkTarget(path);
    layout.add(target === undefined ? { kind: "read", path } : { kind: "link", path, target });
  }
  for (const path of ["/tmp", "/var/tmp"]) layout.add({ kind: "private", path });
}

/** Hides the secrets in /etc, and files closed to others: their owner, root, needs no capability to read them. */
export function hideSystemSecrets(builder: LayoutBuilder, folder = "/etc"): void {
  for (const entry of entriesOf(folder)) {
    if (entry.isSymbolicLink()) continue;
    const path = `${folder}/${entry.name}`;
    const stats = statOf(path);
    const isClosed = stats !== undefined && (stats.mode & 0o004) === 0 && stats.size > 0;
    // What this user cannot open anyway is not worth a mount.
    if (isClosed && !mayOpen(path)) continue;
    if (isClosed || (builder.paths.hasUnreadableName(path) && builder.isSecret(path))) builder.hide(path);
    else if (entry.isDirectory()) hideSystemSecrets(builder, path);
  }
}

function mayOpen(path: string): boolean {
  return [constants.R_OK, constants.X_OK].some((mode) =>
    quietly(() => {
      accessSync(path, mode);
      return true;
    }),
  );
}

/** Hides every socket that the kernel knows by a path, since a read-only mount does not stop a connection. */
export function hideSockets(builder: LayoutBuilder): void {
  const named = readFileSync("/proc/net/unix", "utf8").match(/(?<= )\/.*/g) ?? [];
  for (const path of new Set(named)) if (statOf(path)?.isSocket()) builder.hide(path);
}
