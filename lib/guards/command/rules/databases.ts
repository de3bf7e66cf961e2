import type { Invocation } from "../../../shell/types.ts";
import { byEvidence } from "../_evidence.ts";
import { lossesIn, staysInDatabase } from "../_sql.ts";
import { anyOf, subcommand, subcommandOf } from "../_subcommand.ts";
import type { RuleContext } from "../context.ts";
import type { CheckResult, Family, RuleCheck } from "../family.ts";
import { defineRules } from "../family.ts";
import type { Loss } from "../rule.ts";

export const BACK_UP = "Take a backup first, and check which database this is";

const RULES = defineRules({
  drop: {
    id: "db.drop",
    keys: ["SQL DROP"],
    tier: "destructive",
    why: "drops a database or a part of one, with its data",
    safer: "Rename it, and drop it once nothing misses it",
    example: "psql -c 'DROP TABLE orders'",
  },
  delete: {
    id: "db.delete-all",
    keys: ["SQL DELETE without WHERE"],
    tier: "destructive",
    why: "deletes every row of a table",
    safer: "Add a WHERE clause",
    example: "sqlite3 app.db 'DELETE FROM users'",
  },
  update: {
    id: "db.update-all",
    keys: ["SQL UPDATE without WHERE"],
    tier: "destructive",
    why: "overwrites a column in every row of a table",
    safer: "Add a WHERE clause",
    example: "mysql -e 'UPDATE users SET admin = 1'",
  },
  truncate: {
    id: "db.truncate",
    keys: ["SQL TRUNCATE"],
    tier: "destructive",
    why: "empties a table",
    safer: BACK_UP,
    example: "mysql -e 'TRUNCATE carts'",
  },
  stop: {
    id: "db.stop",
    keys: ["stop a database server"],
    tier: "ordinary",
    why: "stops a database that others may rely on",
    safer: "Check first who is connected",
    example: "mysqladmin shutdown",
  },
  reset: {
    id: "db.framework-reset",
    keys: ["reset the application's database"],
    tier: "destructive",
    why: "drops the application's data",
    safer: BACK_UP,
    example: "prisma migrate reset",
  },
  stack: {
    id: "db.local-stack",
    keys: ["delete a local stack's data"],
    tier: "destructive",
    why: "deletes the volumes or files in which a local stack keeps its databases",
    safer: "Stop it without deleting its data, or export that first",
    example: "supabase stop --no-backup",
  },
});

function judgeSql(sql: string, program: string, weigh?: () => Loss): CheckResult {
  const dialect = /^(?:my|maria|clickhouse|bq)/.test(program) ? "mysql" : "standard";
  return [...lossesIn(sql, dialect)].map((loss) => ({ ...RULES[loss], weigh }));
}

/** The texts that a client may run as statements. Clients differ in their options, so every argument is one. */
export function statementsOf({ args, stdin, writtenInputs }: Invocation): string[] {
  return [
    ...args.map((arg) => arg.replace(/^(?:--?[\w-]+=|-[a-zA-Z]{0,4}?[ceqQ](?=\S+\s))/, "")),
    stdin?.text ?? "",
    ...writtenInputs,
  ];
}

/** Nothing is lost in an SQLite or DuckDB database that lives in memory or in the temp folder. */
function weighDatabase(call: Invocation, context: RuleContext): () => Loss {
  return byEvidence(call, context, (evidence) => {
    const file = call.argv
      .slice(1)
      .find(({ text }) => !/^--?(?:header|column|csv|json|box|table|batch|bail)$/.test(text));
    const isSeen = call.stdin === undefined || call.stdin.text !== undefined;
    if (!file || !isSeen || !/^(?:sqlite3?|duckdb)$/.test(call.program) || /^(?:-|file:|md:)/.test(file.text))
      return undefined;
    if (!staysInDatabase(statementsOf(call))) return undefined;
    return file.text === ":memory:" ? [] : evidence.outsideScratch([file]);
  });
}

const client: RuleCheck = (call, context) =>
  statementsOf(call).map((text) => /\s|\/\*/.test(text) && judgeSql(text, call.program, weighDatabase(call, context)));

/** Judges only the value of a query option as SQL, for a tool that does much else besides. */
function withQuery(option: RegExp): RuleCheck {
  return ({ program, args }) =>
    args.map((arg, at) => {
      const [name = ""] = arg.split("=", 1);
      return option.test(name) && judgeSql(name === arg ? (args[at + 1] ?? "") : arg.slice(name.length + 1), program);
    });
}

const bare: RuleCheck = ({ program, args }) =>
  // coreutils has a truncate too, which always takes an option.
  !args.some((arg) => /^-(?!-$)/.test(arg)) &&
  (program !== "delete" || /^from$/i.test(args[0] ?? "")) &&
  judgeSql([program, ...args].join(" "), program);

/** How migration tools and frameworks spell "start again with an empty database". */
const RESETS: readonly string[] = [
  "migrate reset",
  "(?:db|database) (?:drop|reset|clean)",
  "--force-reset|--accept-data-loss",
  "db:(?:drop|reset|wipe|purge|truncate_all|schema:load|migrate:reset|migrate:undo:all)(?::all)?",
  "migrate:(?:fresh|reset|refresh|rollback --all)",
  "(?:doctrine:)?(?:database|schema):drop",
  String.raw`(?:manage\.py|django-admin) (?:flush|reset_db|migrate \w+ zero)`,
  String.raw`ecto\.(?:drop|reset)`,
  "downgrade base",
  "db:(?:migrate:(?:redo|fresh)|structure:load|seed:replant|fresh)|db:seed:undo:all|db:(?:drop|reset|purge):\\w+",
  "migration:(?:fresh|reset|refresh)|schema:fresh|migrate:down --to 0|migrate VERSION=0",
  "doctrine:fixtures:load(?!.* --append)|d:d:d",
  "(?:ef )?database update 0",
  String.raw`ecto\.rollback --all|ash\.reset`,
  "site empty",
];
const RESET = new RegExp(`(?:^|[ /])(?:${RESETS.join("|")})(?: |$)`);

const framework: RuleCheck = ({ program, args }) =>
  RESET.test([program, ...args.filter((arg) => !/\s/.test(arg))].join(" ")) && RULES.reset;

/** The subcommands with which a framework or a host opens a database client. */
const OPENS_CLIENT =
  /^(?:\S*(?:manage\.py|artisan) )?(?:db(?: execute| query| cli)?|dbshell|dbconsole|query|pg:psql|psql|mysql|shell|sql|connect|(?:pg|postgres|sql) connect|sql[:-]query) /;
/** The subcommands that run the application's own code, and the calls in that which empty a table. */
const OPENS_CONSOLE = /^(?:\S*(?:manage\.py|artisan) )?(?:runner|r|console|c|tinker|shell|shell_plus) /;
const EMPTIES_MODEL =
  /\b[A-Z]\w*(?:\.(?:all\.|unscoped\.)?(?:delete|destroy)_all\b|\.objects\.all\(\)\.delete\(|::(?:truncate|query\(\)->delete)\()/;

const viaFramework: RuleCheck = (call, context) => {
  const words = subcommandOf(call);
  // `python shell` and `php db` name scripts.
  if (/^(?:php|python3?)$/.test(call.program) && !/^\S*(?:manage\.py|artisan) /.test(words)) return undefined;
  return [
    OPENS_CLIENT.test(words) && client(call, context),
    OPENS_CONSOLE.test(words) && statementsOf(call).some((text) => EMPTIES_MODEL.test(text)) && RULES.delete,
  ];
};

export const databases: Family = {
  title: "SQL databases",
  rules: RULES,
  programs: {
    [`psql pgcli mysql mariadb mycli mysqlsh sqlite3 sqlite litecli duckdb sqlcmd sqlplus usql clickhouse clickhouse-client cqlsh cockroach
      snowsql snow trino presto spark-sql beeline influx bq turso mssql-cli sqlcl isql dolt ysqlsh vsql impala-shell hive pgsql`]:
      client,
    "aws gcloud": withQuery(/^--(?:sql|query-string)$/),
    wrangler: withQuery(/^--command$/),
    "drop delete truncate alter": bare,
    "dropdb dropuser pg_dropcluster pg_resetwal": ({ args }) => !args.includes("-n") && RULES.drop,
    "mysqladmin mariadb-admin": ({ args }) => [
      args.includes("drop") && RULES.drop,
      args.includes("shutdown") && RULES.stop,
    ],
    "pg_ctl pg_ctlcluster": ({ args }) => args.some((arg) => /^(?:stop|restart|kill)$/.test(arg)) && RULES.stop,
    "mysqlimport mariadb-import": ({ args }) =>
      args.some((arg) => arg === "--delete" || arg === "-d") && RULES.truncate,
    pg_restore: ({ args }) => args.some((arg) => arg === "--clean" || arg === "-c") && RULES.drop,
    [`prisma supabase rails rake php artisan console python python3 manage.py django-admin alembic flask mix dotnet sequelize sequelize-cli
      typeorm knex diesel sqlx wp mikro-orm payload ace sail symfony hanami dotnet-ef sea-orm-cli typeorm-ts-node-commonjs typeorm-ts-node-esm`]:
      framework,
    node: (call, context) => call.args[0] === "ace" && framework(call, context),
    cargo: subcommand(RULES.reset, /^(?:sqlx (?:db|database)|loco db) (?:drop|reset|truncate) /),
    "sea-orm-cli": subcommand(RULES.reset, /^migrate (?:fresh|refresh) /),
    "mvn mvnw gradle gradlew": ({ args }) =>
      args.some((arg) => /(?:^|:)(?:flyway:?clean|liquibase:dropAll|dropAll)$/i.test(arg)) && RULES.reset,
    "prisma supabase typeorm rails php artisan python python3 manage.py django-admin wp drush heroku pscale fly flyctl railway ddev lando":
      viaFramework,
    "drizzle-kit": subcommand(RULES.reset, /^push(?::\w+)? /, /^--force(?:=true)?$/),
    migrate: ({ args }) =>
      args.some((arg) => /^--?database/.test(arg)) &&
      (args.includes("drop") || /(?:^| )down(?: -+all)?$/.test(args.join(" "))) &&
      RULES.reset,
    atlas: anyOf(
      subcommand(RULES.reset, /^schema clean /),
      subcommand(RULES.reset, /^schema apply /, /^--auto-approve$/),
    ),
    hasura: subcommand(RULES.reset, /^migrate apply /, /^--down(?:=all)?$/),
    "gel edgedb": subcommand(RULES.reset, /^(?:(?:database|branch) (?:wipe|drop)|instance destroy) /),
    convex: subcommand(RULES.reset, /^import /, /^--replace(?:-all)?$/),
    "encore redwood rw blitz wasp": subcommand(RULES.reset, /^(?:db|prisma migrate) reset /),
    drush: subcommand(RULES.reset, /^(?:sql[:-](?:drop|create)|site[:-]install|si) /),
    "bench odoo": subcommand(RULES.reset, /(?:^| )(?:drop-site|reinstall|db drop) /),
    sqitch: subcommand(RULES.reset, /^revert /, /^-y$/),
    supabase: anyOf(
      subcommand(RULES.stack, /^stop /, /^--(?:no-backup(?:=true)?|backup=false)$/),
      subcommand(RULES.reset, /^migration down /),
    ),
    ddev: anyOf(
      subcommand(RULES.stack, /^(?:delete(?! images)|clean) /),
      subcommand(RULES.stack, /^stop /, /^(?:--remove-data|-[a-zA-Z]*R[a-zA-Z]*)$/),
    ),
    "lando wp-env fin devilbox": subcommand(RULES.stack, /^(?:destroy|clean|reset|project (?:remove|rm|reset)) /),
    "sail nhost warden": subcommand(RULES.stack, /^(?:env )?down /, /^(?:-v|--volumes)$/),
    localstack: subcommand(RULES.stack, /^(?:state reset|pod delete) /),
    "orb orbctl rdctl": subcommand(RULES.stack, /^(?:reset|factory-reset|delete) /),
    astro: subcommand(RULES.stack, /^dev kill /),
    dagster: subcommand(RULES.stack, /^(?:run|asset) wipe /),
    "airflow prefect": subcommand(RULES.stack, /^(?:db (?:reset|clean)|server database reset) /),
    "flyway liquibase dbmate goose drizzle-kit": subcommand(RULES.reset, /(?:^| )(?:clean|drop|drop-?all|reset) /i),
  },
};
