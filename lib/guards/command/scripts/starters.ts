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

/** Whether a call may start a script. No other command loads the rest of this folder. */
export function mayStartScript({ program, argv: [name], args, code }: Invocation): boolean {
  if (code) return code.text === undefined;
  if (name?.text.includes("/") && !INSTALLED.test(name.text)) return true;
  if (program === "node") return args[0] === "--run";
  return (
    program === "deno" || STARTERS.package.test(program) || STARTERS.make.test(program) || STARTERS.sql.test(program)
  );
}
