// Repairs a global install from git.
// `npm install -g GIT_URL` runs a second `npm install` in its temporary clone, because package.json has a build script.
// That one inherits --global, and so turns the package's folder into a link to the clone, which is then deleted.
import { existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./bun.mjs";

/**
 * Gives the first npm its empty folder back. Nothing else is in it yet: npm unpacks a package that has
 * `bundleDependencies` before its dependencies, which is the only reason why package.json names one.
 * @returns {void}
 */
export function undoLinkToClone() {
  const { _PACOTE_NO_PREPARE_: isSecondNpm, npm_config_global_prefix: prefix } = process.env;
  if (!isSecondNpm || !prefix) return;
  const folder = join(prefix, process.platform === "win32" ? "" : "lib", "node_modules/hermes-guard");
  if (!existsSync(folder) || !lstatSync(folder).isSymbolicLink() || realpathSync(folder) !== ROOT) return;
  unlinkSync(folder);
  mkdirSync(folder);
}
