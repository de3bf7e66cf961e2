// Compiles hermes where it is installed, since its npm package holds only source.
import { accessSync, constants, existsSync, linkSync, realpathSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { IS_CHECKOUT, ROOT, runWithBun } from "./bun.mjs";

const LAUNCHER = join(ROOT, "bin/hermes");
const BUILT = join(ROOT, process.platform === "win32" ? "dist/hermes.exe" : "dist/hermes");

/**
 * Compiles hermes unless that is done, and returns the binary's path.
 * @returns {string}
 */
export function ensureBinary() {
  if (!existsSync(BUILT)) build();
  return !IS_CHECKOUT && isLinked() && replaceLauncher() ? LAUNCHER : BUILT;
}

/** @returns {void} */
function build() {
  try {
    accessSync(ROOT, constants.W_OK);
  } catch {
    console.error(`error: hermes is not compiled yet, and you cannot write to ${ROOT}.`);
    console.error("Run it once as the account that installed it, such as with: sudo hermes-guard --version");
    process.exit(4);
  }
  console.error("Compiling hermes, this once…");
  // Standard input and output belong to the command that was asked for.
  runWithBun("scripts/release/build.ts", [], ["ignore", 2, 2]);
}

/**
 * Whether the command is a link to the launcher, as npm makes it. A wrapper, as on Windows, would give the binary to Node.
 * @returns {boolean}
 */
function isLinked() {
  const commands = ["../../../bin/hermes-guard", "../.bin/hermes-guard"].map((path) => join(ROOT, path));
  return commands.some((command) => existsSync(command) && realpathSync(command) === LAUNCHER);
}

/**
 * Puts the binary in the Node launcher's place, which saves Node's start-up and lets `guard` exec. False if it cannot.
 * @returns {boolean}
 */
function replaceLauncher() {
  const draft = `${LAUNCHER}.${process.pid}.tmp`;
  try {
    linkSync(BUILT, draft);
    renameSync(draft, LAUNCHER);
    rmSync(draft, { force: true });
    return true;
  } catch {
    return false;
  }
}
