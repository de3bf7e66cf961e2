import { test } from "bun:test";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./machine.ts";

const TOOLS = join(ROOT, ".ci/tools");

/** Several releases of one program cannot share a PATH. */
const NODE_SCRIPTS: Record<string, string> = {
  pnpm: "pnpm/bin/pnpm.mjs",
  pnpm8: "pnpm8/bin/pnpm.cjs",
  pnpm7: "pnpm7/bin/pnpm.cjs",
  yarn: "yarn/bin/yarn.js",
  berry: "berry/bin/yarn.js",
  ajv: "ajv/dist/ajv.js",
  "sigstore-mock": "@sigstore/mock/dist/index.js",
};

/** A package or a file among those that .ci/install-tools takes from npm. */
export function nodeTool(path: string) {
  return join(TOOLS, "node/node_modules", path);
}

/** These come from a prefix that is not searched for anything else. Another cargo may be rustup's, which needs its HOME. */
const SEPARATE: Record<string, string> = {
  mise: "mise",
  poetry: "poetry",
  pipx: "pipx",
  "pipx-python": "python",
  cargo: "cargo",
  rustc: "rustc",
};

function find(name: string) {
  if (SEPARATE[name]) {
    const path = join(TOOLS, "managers/bin", SEPARATE[name]);
    return existsSync(path) ? [path] : undefined;
  }
  if (name === "bun") return [process.execPath];
  const script = NODE_SCRIPTS[name] && nodeTool(NODE_SCRIPTS[name]);
  if (script) return existsSync(script) ? ["node", script] : undefined;
  const path = Bun.which(name, { PATH: `${TOOLS}/conda/bin:${TOOLS}/node/node_modules/.bin:${process.env.PATH}` });
  const works =
    name !== "bwrap" || (path && Bun.spawnSync([path, "--unshare-all", "--ro-bind", "/", "/", "true"]).success);
  return path && works ? [path] : undefined;
}

/** The command that starts a real program. */
export function tool(name: string) {
  const argv = find(name);
  if (!argv) throw new Error(`${name} is missing or cannot run here; .ci/install-tools installs it`);
  return argv;
}

/** The native program, which an ordinary install of pnpm starts without Node. Its launcher may try to download it. */
export function nativePnpm() {
  const native = nodeTool(`@pnpm/exe.${process.platform}-${process.arch}/pnpm`);
  return existsSync(native) ? [native] : tool("pnpm");
}

/** A test that needs real programs. Without one it is skipped, saying why; under CI=true it fails. */
export function testWith(names: string[], title: string, body: () => unknown) {
  const missing = names.filter((name) => !find(name));
  if (missing.length > 0 && process.env.CI !== "true") {
    test.skip(`${title} (needs ${missing.join(", ")}; run .ci/install-tools)`, () => {});
    return;
  }
  test(title, async () => {
    for (const name of names) tool(name);
    await body();
  });
}
