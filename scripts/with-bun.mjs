// Runs a project script with the pinned Bun, after installing the dependencies and embedding the catalog if needed.
// Plain JavaScript, because on a fresh clone Node is all there is.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { constants } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const modules = join(root, "node_modules");

/** @param {string} folder */
function manifestOf(folder) {
  const path = join(folder, "package.json");
  return existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : {};
}

/** @returns {boolean} */
function isInstalled() {
  const { dependencies, devDependencies } = manifestOf(root);
  return Object.entries({ ...dependencies, ...devDependencies }).every(([name, pin]) =>
    pin.endsWith(manifestOf(join(modules, name)).version ?? "missing"),
  );
}

/** @returns {void} */
function install() {
  console.error("Installing dependencies with npm ci…");
  const npm = process.env.npm_execpath;
  const args = ["ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"];
  // npm's chatter goes to stderr, so that the script's stdout stays its own.
  const { status } = spawnSync(npm ? process.execPath : "npm", npm ? [npm, ...args] : args, {
    cwd: root,
    stdio: ["ignore", 2, 2],
  });
  if (status !== 0) process.exit(4);
}

/**
 * Bun's binary stays in its platform package unless its install script ran and moved it.
 * @returns {string}
 */
function findBun() {
  const platforms = join(modules, "@oven");
  const packaged = (existsSync(platforms) ? readdirSync(platforms).sort() : [])
    .map((name) => join(platforms, name, "bin", process.platform === "win32" ? "bun.exe" : "bun"))
    .find((path) => spawnSync(path, ["--version"]).status === 0);
  return packaged ?? join(modules, "bun/bin/bun.exe");
}

/**
 * Runs a script of the project, and exits as it did unless it succeeded.
 * @param {string} script
 * @param {string[]} args
 */
function run(script, args) {
  const { status, signal, error } = spawnSync(bun, [script, ...args], { cwd: root, stdio: "inherit" });
  if (error) console.error(`Could not start Bun: ${error.message}`);
  if (status !== 0) process.exit(status ?? (signal ? 128 + constants.signals[signal] : 4));
}

if (!isInstalled()) install();
const bun = findBun();
const [script, ...args] = process.argv.slice(2);
run("scripts/embed-catalog.ts", []);
if (script) run(script, args);
