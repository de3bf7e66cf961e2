import { type Check, defineRules, type Family, type Outcome } from "../rule.ts";

const BACK_UP = "Take a backup first, and check which database this is";

const RULES = defineRules({
  drop: {
    id: "db.drop",
    keys: ["SQL DROP"],
    tier: "destructive",
    why: "drops a database, a table or a column with its data",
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
  redis: {
    id: "db.redis-wipe",
    keys: ["Redis flush (deletes all keys)"],
    tier: "destructive",
    why: "deletes keys wholesale, or stops the server that holds them",
    safer: "Delete the keys by name",
    example: "redis-cli FLUSHALL",
  },
  mongo: {
    id: "db.mongo-wipe",
    keys: ["MongoDB drop or unfiltered delete"],
    tier: "destructive",
    why: "drops a database or empties a collection",
    safer: BACK_UP,
    example: "mongosh --eval 'db.dropDatabase()'",
  },
  reset: {
    id: "db.framework-reset",
    keys: ["reset the application's database"],
    tier: "destructive",
    why: "drops the application's data",
    safer: BACK_UP,
    example: "prisma migrate reset",
  },
});

/** Strings, quoted names and comments. MySQL runs what stands in a comment that begins with `!`. */
const NOT_CODE = /'[^']*'|"[^"]*"|`[^`]*`|--[^\n]*|\/\*(?!!)[\s\S]*?(?:\*\/|$)/g;
const NARROWED = /\bwhere\s+(?!(?:1\s*=\s*1|true|1)\s*$)/i;

function judgeSql(sql: string): Outcome {
  const code = sql.replace(NOT_CODE, (text) => (/^[-/]/.test(text) ? " " : " x ")).replace(/\s+/g, " ");
  return code.split(";").map((statement) => {
    if (/^ ?(?:explain(?! ?\(? ?analy[sz]e)|grant|revoke|show) /i.test(statement)) return undefined;
    const after = (pattern: RegExp): string | undefined => {
      const at = statement.search(pattern);
      return at < 0 ? undefined : statement.slice(at);
    };
    const unnarrowed = (rest: string | undefined): boolean => rest !== undefined && !NARROWED.test(rest);
    return [
      /\bdrop (?:table|database|schema|keyspace|tablespace|owned|column)\b/i.test(statement) && RULES.drop,
      unnarrowed(after(/\bdelete from\b/i)) && RULES.delete,
      unnarrowed(after(/^ ?update \S+ set\b/i)) && RULES.update,
      /(?:^ ?|\bbegin )truncate (?!\()\S|\btruncate table\b/i.test(statement) && RULES.truncate,
    ];
  });
}

/** Clients differ in the option that carries a statement, so every argument is read as one. */
const inputsOf = ({ args, stdin }: Parameters<Check>[0]): string[] => [
  ...args.map((arg) => arg.replace(/^(?:--[\w-]+=|-[ceqQ](?=\S+\s))/, "")),
  stdin?.text ?? "",
];

const bare: Check = ({ program, args }) =>
  // coreutils has a truncate too, which always takes an option.
  !args.some((arg) => arg.startsWith("-")) && judgeSql([program, ...args].join(" "));

const redis: Check = (call) => {
  const { args, argv, stdin } = call;
  const command = args.find(
    (arg, at) =>
      !arg.startsWith("-") && !/^(?:-[hpansuridt]|--(?:user|pass|cacert|cert|key|pattern))$/.test(args[at - 1] ?? ""),
  );
  const deletesFound = /^(?:del|unlink)$/i.test(command ?? "") && argv.some(({ feeds }) => feeds.length > 0);
  const inScript = /^(?:eval|call)$/i.test(command ?? "") && args.some((arg) => /\bflush(?:all|db)\b/i.test(arg));
  return (
    (deletesFound || inScript || /^[ \t]*(?:flushall|flushdb|shutdown)\b/im.test(`${command}\n${stdin?.text}`)) &&
    RULES.redis
  );
};

const MONGO_WIPE =
  /\.(?:dropDatabase|dropCollection|drop)\s*\(|\.(?:deleteMany|remove)\s*\(\s*(?:\{\s*\}\s*)?[,)]|\bdropDatabase\s*:/;
const FRAMEWORK_RESET =
  /(?:^| )(?:migrate reset|db reset|--force-reset|db:(?:drop|reset|wipe|purge)|migrate:(?:fresh|reset|refresh)|manage\.py (?:flush|reset_db)|ecto\.(?:drop|reset))(?: |$)/;

export const databases: Family = {
  title: "Databases",
  rules: RULES,
  programs: {
    "psql pgcli mysql mariadb mycli sqlite3 sqlite litecli duckdb sqlcmd sqlplus usql clickhouse clickhouse-client cqlsh cockroach snowsql trino bq turso wrangler":
      (call) => inputsOf(call).map(judgeSql),
    "drop delete truncate alter": bare,
    dropdb: () => RULES.drop,
    "mysqladmin mariadb-admin": ({ args }) => args.includes("drop") && RULES.drop,
    pg_restore: ({ args }) => args.some((arg) => arg === "--clean" || arg === "-c") && RULES.drop,
    "redis-cli valkey-cli keydb-cli": redis,
    "mongo mongosh": (call) => inputsOf(call).some((text) => MONGO_WIPE.test(text)) && RULES.mongo,
    mongorestore: ({ args }) => args.includes("--drop") && RULES.mongo,
    "prisma supabase rails rake php artisan python python3 manage.py mix": ({ program, args }) =>
      FRAMEWORK_RESET.test([program, ...args.filter((arg) => !/\s/.test(arg))].join(" ")) && RULES.reset,
  },
};
