import { outlineOf } from "../_outline.ts";
import { anyOf, deletingVerb, isDryRun, subcommand } from "../_subcommand.ts";
import type { Family, RuleCheck } from "../family.ts";
import { defineRules } from "../family.ts";
import { BACK_UP, statementsOf } from "./databases.ts";

const RULES = defineRules({
  redis: {
    id: "db.redis-wipe",
    keys: ["Redis flush (deletes all keys)"],
    tier: "destructive",
    why: "deletes keys wholesale, or stops or redirects the server that holds them",
    safer: "Delete the keys by name",
    example: "redis-cli FLUSHALL",
  },
  mongo: {
    id: "db.mongo-wipe",
    keys: ["MongoDB drop or unfiltered delete"],
    tier: "destructive",
    why: "drops a database, or empties or overwrites a collection",
    safer: BACK_UP,
    example: "mongosh --eval 'db.dropDatabase()'",
  },
  store: {
    id: "db.store-wipe",
    keys: ["delete data in a key-value, graph or time-series store"],
    tier: "destructive",
    why: "deletes a store's data wholesale",
    safer: BACK_UP,
    example: "etcdctl del --prefix /",
  },
  queue: {
    id: "db.queue-wipe",
    keys: ["delete or purge a message queue"],
    tier: "destructive",
    why: "discards messages, or the record of which ones were handled",
    safer: "Check first that its consumers have caught up",
    example: "rabbitmqctl purge_queue orders",
  },
});

const REDIS_TAKES_VALUE = /^(?:-[hpansuridt]|--(?:user|pass|cacert|cert|key|pattern))$/;
const REDIS_WIPE =
  /^[ \t]*(?:flushall|flushdb|shutdown|debug (?:segfault|crash|sleep)|cluster (?:reset|flushslots)|(?:script|function) flush|(?:replicaof|slaveof) (?!no one)\S+|config set (?:dir|dbfilename))\b/im;
const REDIS_SCRIPT_WIPE = /\bflush(?:all|db)\b|^(?=.*["']keys["']).*["'](?:del|unlink)["']/is;

const redis: RuleCheck = ({ args, argv, stdin }) => {
  const at = args.findIndex((arg, index) => !arg.startsWith("-") && !REDIS_TAKES_VALUE.test(args[index - 1] ?? ""));
  const command = at < 0 ? "" : args.slice(at).join(" ");
  const deletesFound = /^(?:del|unlink) /i.test(command) && argv.some(({ feeds }) => feeds.length > 0);
  const inScript = /^(?:eval|call) /i.test(command) && REDIS_SCRIPT_WIPE.test(command);
  return (deletesFound || inScript || REDIS_WIPE.test(`${command}\n${stdin?.text}`)) && RULES.redis;
};

const MONGO_WIPE =
  /\.drop(?:Database|Collection|AllUsers|AllRoles|User)?\s*\(|\.(?:deleteMany|remove|updateMany)\s*\(\s*(?:\{\s*\}\s*)?[,)]|\b(?:dropDatabase|drop)\s*:|\.shutdownServer\s*\(/;

const mongo: RuleCheck = (call) =>
  statementsOf(call).some((text) => MONGO_WIPE.test(outlineOf(text, "javascript").code)) && RULES.mongo;

/** Matches Cypher that drops a database, or deletes with no properties and no WHERE, and so every node. */
const cypher: RuleCheck = (call) =>
  statementsOf(call).some(
    (text) => /\bdrop database\b/i.test(text) || (/\sdelete\s/i.test(text) && !/\bwhere\b|\{/i.test(text)),
  ) && RULES.store;

const kafka: RuleCheck = (call) => {
  const { program, args } = call;
  const resets = args.includes("--reset-offsets") && args.includes("--execute");
  const deletes =
    program.startsWith("kafka-delete") || args.some((arg) => /^--(?:delete(?:-offsets)?|remove)$/.test(arg));
  return (resets || deletes) && !isDryRun(call) && RULES.queue;
};

export const stores: Family = {
  title: "Other data stores",
  rules: RULES,
  hasSubcommands: true,
  programs: {
    "redis-cli valkey-cli keydb-cli iredis": redis,
    "mongo mongosh": mongo,
    mongorestore: ({ args }) => args.includes("--drop") && !args.includes("--dryRun") && RULES.mongo,
    mongoimport: ({ args }) => args.includes("--drop") && RULES.mongo,
    "cypher-shell": cypher,
    "neo4j-admin": ({ args }) => args.some((arg) => /^--overwrite-destination(?:=true)?$/.test(arg)) && RULES.store,
    "etcdctl consul": anyOf(
      subcommand(RULES.store, /^(?:del|kv delete) /, /^--?(?:prefix|from-key|recurse)/),
      subcommand(RULES.store, /^member remove /),
    ),
    // Redis and memcached speak plain text.
    "nc ncat netcat telnet": ({ stdin }) => /^flush(?:_?all|db)\b/im.test(stdin?.text ?? "") && RULES.store,
    nodetool: subcommand(RULES.store, /(?:^| )(?:truncate\w*|decommission|removenode|assassinate|clearsnapshot) /),
    "hdfs hadoop": ({ args }) => args.some((arg) => /^-(?:rmr?|expunge|format)$/.test(arg)) && RULES.store,
    influx: subcommand(RULES.store, deletingVerb()),
    "kafka-topics kafka-consumer-groups kafka-delete-records kafka-acls": kafka,
    "rabbitmqctl rabbitmqadmin": subcommand(
      RULES.queue,
      /(?:^| )(?:(?:force_)?reset|(?:delete|purge)(?:_\w+)?|forget_cluster_node) /,
    ),
    "nats rpk pulsar-admin celery": subcommand(RULES.queue, deletingVerb()),
  },
};
