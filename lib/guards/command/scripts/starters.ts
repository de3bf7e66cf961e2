import type { Invocation } from "../../../shell/types.ts";

/** The programs that are told by their arguments which script to run. */
export const STARTERS = {
  package: /^(?:npm|pnpm|pn|yarn|yarnpkg|bun|nr|run-[sp]|npm-run-all2?)$/,
  make: /^(?:g|gnu)?make$/,
  sql: /^(?:psql|mysql|mariadb|sqlite3?|duckdb|sqlcmd|cqlsh|usql|clickhouse-client)$/,
} as const;

/** Where package managers put programs. Those are not a project's scripts, and are not read. */
export const INSTALLED: RegExp =
  /^(?:\/usr(?:\/local)?)?\/(?:s?bin|lib\w*|share)\/|^\/(?:etc|nix|snap|opt\/homebrew)\/|\/(?:node_modules|site-packages|\.?venv\/bin)\//;

const NPM_RUNS = /^(?:run|run-script|rum|urn|t|tst|test|start|stop|restart|install|i|ci)$/;
const NAMES_SQL_FILE = /^-[a-zA-Z0-9]*[fi]|^--(?:init|(?:queries-)?file)|\.read|\\[i.]|source/i;

/** Whether a call may start a script. No other command loads the rest of this folder. */
export function mayStartScript({ program, argv: [name], args, code, stdin }: Invocation): boolean {
  if (code) return code.text === undefined;
  if (name?.text.includes("/") && !INSTALLED.test(name.text)) return true;
  if (STARTERS.sql.test(program)) return stdin !== undefined || args.some((arg) => NAMES_SQL_FILE.test(arg));
  if (program === "npm") return args.some((arg) => NPM_RUNS.test(arg)) && !addsPackages(args);
  return program === "deno" || program.endsWith(".py") || STARTERS.package.test(program) || STARTERS.make.test(program);
}

function addsPackages([verb, next = "-"]: readonly string[]): boolean {
  return (verb === "install" || verb === "i") && !next.startsWith("-");
}
