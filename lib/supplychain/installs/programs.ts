import type { Invocation } from "../../shell/types.ts";

const MANAGER =
  /^(npm|npx|pnpm|pnpx|pnx|yarn|yarnpkg|bun|bunx|deno|corepack|pip|pipx|pipenv|uv|uvx|poetry|pdm|python|py|pypy|cargo|gem|bundler?)(?:-?[\d.]+)?(?:\.ps1)?$/;

/** The package manager that a call starts, without a version such as pip3.12's. No other command loads the rest of this folder. */
export function managerNameOf({ program }: Invocation): string | undefined {
  return MANAGER.exec(program)?.[1];
}
