// An option that a manager does not know takes no value there, so each has only its own.
import type { Grammar } from "../../../installs/arguments.ts";
import { grammar } from "../../../installs/arguments.ts";

const VALUES = "registry *:registry loglevel otp proxy https-proxy cafile *:_* cpu os package";
const NPM_VALUES = `${VALUES} C prefix reg cache cache-min cache-max userconfig globalconfig tag omit include only also before scope
  location install-strategy save-prefix script-shell shell node-options libc noproxy ca cert key call fetch-* maxsockets
  min-release-age w workspace c`;
const PNPM_VALUES = `${VALUES} C dir prefix F filter filter-prod reporter userconfig npmrc-auth-file env-file libc save-prefix
  save-catalog-name allow-build *-dir network-concurrency fetch-* workspace-concurrency workspace-packages`;
const YARN_VALUES = `${VALUES} cwd *-folder mutex network-* mode use-yarnrc`;
const BUN_VALUES = `${VALUES} cwd F filter cache-dir ca omit backend linker network-concurrency minimum-release-age`;
const SWITCHES = `y yes n no no-* q quiet s silent d dd ddd verbose g global f force S save D dev save-dev P prod production
  save-prod O optional save-optional peer save-peer E exact save-exact B save-bundle T tilde W ws workspaces r recursive
  offline prefer-* ignore-* legacy-* strict-* frozen-lockfile pure-lockfile immutable* check-* *-only dry-run json
  audit fund bun trust shell-mode foreground-scripts include-workspace-root workspace-root parseable if-present h help`;

/** One letter means different things to each of them. */
export const GRAMMARS: Readonly<Record<"npm" | "npx" | "pnpm" | "yarn" | "dlx" | "bun" | "bunx", Grammar>> = {
  npm: grammar(NPM_VALUES, `${SWITCHES} p`),
  npx: grammar(`${NPM_VALUES} p`, SWITCHES),
  pnpm: grammar(PNPM_VALUES, `${SWITCHES} w c workspace`),
  yarn: grammar(YARN_VALUES, `${SWITCHES} p non-interactive top-level inspect inspect-brk`),
  dlx: grammar(`${YARN_VALUES} p`, SWITCHES),
  bun: grammar(BUN_VALUES, `${SWITCHES} p`),
  bunx: grammar(`${BUN_VALUES} p`, SWITCHES),
};
