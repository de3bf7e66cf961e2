import type { ManagerName } from "../../supplychain/installs/types.ts";
import { CARGO_CLIENT } from "./cargo.ts";
import type { Client } from "./client.ts";
import { BUN_CLIENT, DENO_CLIENT, NPM_CLIENT, PNPM_CLIENT, YARN_1_CLIENT, YARN_CLIENT } from "./node.ts";
import { PIP_CLIENT, PIPX_CLIENT, POETRY_CLIENT, SOURCES_CLIENT, UV_CLIENT } from "./python.ts";

/** The programs that do each manager's fetching. With none, the firewall does not know its registry's protocol. */
export const CLIENTS: Readonly<Record<ManagerName, readonly Client[]>> = {
  npm: [NPM_CLIENT],
  pnpm: [PNPM_CLIENT],
  yarn: [YARN_1_CLIENT, YARN_CLIENT],
  bun: [BUN_CLIENT],
  deno: [DENO_CLIENT],
  pip: [PIP_CLIENT],
  uv: [UV_CLIENT],
  pipx: [PIPX_CLIENT, UV_CLIENT],
  poetry: [POETRY_CLIENT],
  pdm: [SOURCES_CLIENT],
  pipenv: [SOURCES_CLIENT, PIP_CLIENT],
  cargo: [CARGO_CLIENT],
  gem: [],
};
