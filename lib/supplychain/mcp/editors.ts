// Where desktop programs keep a user's settings.
import { join } from "node:path";
import type { UserContext } from "../../config/home.ts";

/** The folders that hold one folder for each program: Linux's, macOS's and Windows'. */
export function applicationFolders({ home, env }: UserContext): string[] {
  const config = env.XDG_CONFIG_HOME || join(home.user, ".config");
  return [config, join(home.user, "Library", "Application Support"), ...(env.APPDATA ? [env.APPDATA] : [])];
}

/** The `User` folder of each edition of VS Code, and of its server on a remote machine. Not all of them exist. */
export function vscodeUserFolders(where: UserContext): string[] {
  return [
    ...applicationFolders(where).flatMap((folder) =>
      ["Code", "Code - Insiders", "VSCodium"].map((edition) => join(folder, edition, "User")),
    ),
    ...[".vscode-server", ".vscode-server-insiders"].map((name) => join(where.home.user, name, "data", "User")),
  ];
}
