// Finds the pinned Bun and runs the project's scripts with it. Plain JavaScript, because at first Node is all there is.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { constants } from "node:os";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = resolve(fileURLToPath(import.meta.url), "../../..");

/** Whether this is a checkout, not an installed package: npm leaves the lockfile out of those. */
export const IS_CHECKOUT = existsSync(join(ROOT, "package-lock.json"));

/**
 * Installs the dependencies and embeds the catalog if needed, then runs `script`. Exits as it did unless it succeeded.
 * @param {string | undefined} script
 * @param {string[]} args
 * @param {import("node:child_process").StdioOptions} stdio
 */
export function runWithBun(script, args, stdio) {
  if (IS_CHECKOUT && !isInstalled()) install();
  const bun = findBun();
  for (const argv of [["scripts/embed-catalog.ts"], ...(script ? [[script, ...args]] : [])]) {
    const { status, signal, error } = spawnSync(bun, argv, { cwd: ROOT, stdio });
    if (error) console.error(`Could not start Bun: ${error.message}`);
    if (status !== 0) process.exit(status ?? (signal ? 128 + constants.signals[signal] : 4));
  }
}

/** @param {string} folder */
function manifestOf(folder) {
  const path = join(folder, "package.json");
  return existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : {};
}

/** @returns {boolean} */
function isInstalled() {
  const { dependencies, devDependencies } = manifestOf(ROOT);
  return Object.entries({ ...dependencies, ...devDependencies }).every(([name, pin]) =>
    pin.endsWith(manifestOf(join(ROOT, "node_modules", name)).version ?? "missing"),
  );
}

/** @returns {void} */
function install() {
  console.error("Installing dependencies, this once…");
  const npm = process.env.npm_execpath;
  const args = ["ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"];
  const { status, error } = spawnSync(npm ? process.execPath : "npm", npm ? [npm, ...args] : args, {
    cwd: ROOT,
    stdio: ["ignore", "ignore", 2],
  });
  if (error) console.error(`Could not start npm: ${error.message}`);
  if (status !== 0) process.exit(4);
}

/**
 * The path of Bun's binary, which is in its platform package unless its install script ran and moved it.
 * @returns {string}
 */
function findBun() {
  const folder = dirname(createRequire(import.meta.url).resolve("bun/package.json"));
  const platforms = join(folder, "../@oven");
  const packaged = (existsSync(platforms) ? readdirSync(platforms).sort() : [])
    .map((name) => join(platforms, name, "bin", process.platform === "win32" ? "bun.exe" : "bun"))
    .find((path) => spawnSync(path, ["--version"]).status === 0);
  return packaged ?? join(folder, "bin/bun.exe");
}
