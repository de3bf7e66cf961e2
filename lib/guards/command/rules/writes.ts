import { posix } from "node:path";
import type { Invocation, Word } from "../../../shell/types.ts";
import { pathOf } from "../../../shell/words.ts";
import { INSTALLED } from "../../path/installed.ts";
import { folded } from "../../path/places.ts";
import { byEvidence } from "../_evidence.ts";
import type { Write } from "../_files.ts";
import { type RuleContext, redirectedSubject } from "../context.ts";
import type { Family, RuleCheck } from "../family.ts";
import { defineRules, keyed } from "../family.ts";
import type { Hit, Rule } from "../rule.ts";

const SYSTEM = {
  tier: "destructive",
  why: "changes the system's configuration",
  safer: "Write the new file elsewhere, and let a person compare and install it",
} as const;
const SENSITIVE = {
  tier: "destructive",
  why: "changes a file that holds credentials or decides what runs",
  safer: "Show the change, and let a person make it",
} as const;
const STORE = {
  tier: "destructive",
  why: "changes or removes Hermes' sessions, settings or credentials",
  safer: "Use the hermes command for it, or work on a copy",
} as const;

const RULES = defineRules({
  redirectSystem: {
    id: "write.system-redirect",
    keys: ["overwrite system config"],
    ...SYSTEM,
    example: "echo x > /etc/hosts",
  },
  copySystem: {
    id: "write.system-copy",
    keys: ["copy/move file into system config path"],
    ...SYSTEM,
    example: "cp hosts /etc/hosts",
  },
  editSystem: {
    id: "write.system-edit",
    keys: ["in-place edit of system config", "in-place edit of system config (long flag)"],
    ...SYSTEM,
    example: "sed -i 1d /etc/hosts",
  },
  installed: {
    id: "write.installed",
    keys: ["overwrite the system's programs or data"],
    ...SYSTEM,
    why: "changes a program or data that the system manages",
    safer: "Use the package manager or the service's own tools; your own programs belong in /usr/local",
    example: "cp ls /usr/bin/ls",
  },
  tee: {
    id: "write.tee",
    keys: ["overwrite system file via tee"],
    aliases: ["tee"],
    ...SENSITIVE,
    example: "tee -a ~/.ssh/authorized_keys",
  },
  redirect: {
    id: "write.redirect",
    keys: ["overwrite system file via redirection"],
    ...SENSITIVE,
    example: "echo x >> ~/.zshrc",
  },
  copy: {
    id: "write.copy",
    keys: ["copy/move file into sensitive credential/SSH/shell-rc path"],
    ...SENSITIVE,
    example: "cp netrc ~/.netrc",
  },
  edit: {
    id: "write.edit",
    keys: [
      "in-place edit of sensitive credential/SSH/shell-rc path",
      "in-place edit of sensitive credential/SSH/shell-rc path (long flag)",
      "in-place edit of sensitive credential/SSH/shell-rc path (perl/ruby)",
    ],
    ...SENSITIVE,
    example: "sed -i 1d ~/.bashrc",
  },
  create: {
    id: "write.create",
    keys: ["create a file in a sensitive credential/SSH/shell-rc path"],
    ...SENSITIVE,
    example: "touch ~/.netrc",
  },
  link: {
    id: "write.link",
    keys: ["link a file into a sensitive credential/SSH/shell-rc path"],
    ...SENSITIVE,
    example: "ln -s rc ~/.bashrc",
  },
  delete: {
    id: "write.delete",
    keys: ["delete or move a protected file"],
    ...SENSITIVE,
    example: "mv ~/.ssh/id_ed25519 old",
  },
  editHermes: {
    id: "write.hermes-edit",
    keys: [
      "in-place edit of Hermes config/env",
      "in-place edit of Hermes config/env (long flag)",
      "in-place edit of Hermes config/env (perl/ruby)",
    ],
    ...STORE,
    example: "sed -i 1d ~/.hermes/.env",
  },
  deleteHermes: {
    id: "write.hermes-delete",
    keys: ["delete/move/wipe Hermes home or session store"],
    ...STORE,
    example: "rm ~/.hermes/state.db",
  },
  store: {
    id: "write.hermes-store",
    keys: ["overwrite Hermes session/credential store"],
    ...STORE,
    example: "cp old.db ~/.hermes/state.db",
  },
  sqlite: {
    id: "write.hermes-sqlite",
    keys: ["modify Hermes session store via sqlite3"],
    ...STORE,
    example: "sqlite3 ~/.hermes/state.db vacuum",
  },
  project: {
    id: "write.project-config",
    keys: [
      "overwrite project env/config file",
      "overwrite project env/config via tee",
      "overwrite project env/config via redirection",
    ],
    tier: "destructive",
    why: "changes a settings file that may hold the only copy of a secret",
    safer: "Write to an example file, such as .env.example",
    example: "echo DEBUG=1 > .env",
  },
  policy: {
    id: "write.policy",
    keys: ["change a security policy or hook setting"],
    tier: "personal",
    why: "changes a file that decides what the guards and agents may do",
    safer: SENSITIVE.safer,
    example: "rm .git/hooks/pre-commit",
  },
  denied: {
    id: "write.denied",
    keys: ["write denied by the settings"],
    tier: "personal",
    why: "changes a file that the settings protect",
    safer: SENSITIVE.safer,
    example: "echo x > ~/denied/file",
  },
});

const IN_SYSTEM: Partial<Record<Write["how"], Rule>> = {
  redirect: RULES.redirectSystem,
  tee: { ...RULES.tee, ...SYSTEM },
  edit: RULES.editSystem,
  delete: { ...RULES.delete, ...SYSTEM },
};
const PROJECT_SETTINGS = /\/(?:\.env(?!.*\.(?:example|sample|template|tmpl|tpl|dist)$)(?:\.[^/]*)?|config\.yaml)$/;

function settingsWrittenBy(call: Invocation, context: RuleContext): Word[] {
  const targets = context.writesOf(call).flatMap(({ target, how }) => (how === "delete" ? [] : target));
  return targets.filter(({ text }) => PROJECT_SETTINGS.test(folded(pathOf(text, call.cwd))));
}

function ruleFor({ target, how }: Write, call: Invocation, context: RuleContext): Hit | undefined {
  const path = folded(pathOf(target.text, call.cwd));
  // Installed programs and git's store have command rules of their own.
  const classes = context
    .protections("write", target, call)
    .flatMap(({ rule }) => (rule === "path.managed" ? [] : rule));
  const inHermes =
    (classes.length > 0 || how === "delete") &&
    context.host.paths.places.anchored(path).findLast((name) => name.startsWith("$h"));
  if (how === "delete" && inHermes && (classes.length > 0 || /^\$h(?:\/\*|\/profiles)?$/.test(inHermes)))
    return { ...RULES.deleteHermes, tier: "personal" };
  if (classes.length === 0) {
    // `rm` has a rule of its own for these.
    if (INSTALLED.test(path)) return call.program === "rm" && how === "delete" ? undefined : RULES.installed;
    const spelling = { tee: "via tee", redirect: "via redirection" }[how as string];
    return how !== "delete" && how !== "create" && PROJECT_SETTINGS.test(path)
      ? {
          ...keyed(RULES.project, spelling),
          weigh: byEvidence(call, context, (evidence) => evidence.overwrite(settingsWrittenBy(call, context))),
        }
      : undefined;
  }
  const script = /^(?:perl|ruby)$/.test(call.program) && "perl/ruby";
  if (classes.includes("path.denied")) return RULES.denied;
  if (inHermes === "$h/config.yaml" || inHermes === "$h/.env")
    return { ...keyed(how === "edit" ? RULES.editHermes : RULES[how], script), tier: "personal" };
  if (classes.includes("path.policy")) return RULES.policy;
  if (classes.includes("path.hermes-secrets")) return RULES.store;
  // `rm` has a rule of its own for these.
  if (how === "delete" && call.program === "rm" && classes.includes("path.system")) return undefined;
  return classes.includes("path.system") ? (IN_SYSTEM[how] ?? RULES.copySystem) : keyed(RULES[how], script);
}

const everyCall: RuleCheck = (call, context) => {
  const hits = new Map<string, Hit>();
  for (const write of context.writesOf(call)) {
    const hit = ruleFor(write, call, context);
    if (!hit || hits.has(hit.id + hit.tier)) continue;
    hits.set(hit.id + hit.tier, { ...hit, subject: redirectedSubject(call, write.target) });
  }
  return [...hits.values()];
};

const sqlite3: RuleCheck = (call, context) => {
  const at = call.argv.findIndex(({ text }) => posix.basename(text) === "state.db");
  const store = call.argv[at];
  if (!store || call.args.includes("-readonly") || context.protections("write", store, call).length === 0)
    return undefined;
  const statements = [...call.args.slice(at), call.stdin?.text ?? ""]
    .flatMap((text) => text.split(";"))
    .filter((text) => text.trim());
  const onlyReads =
    statements.length > 0 &&
    statements.every((text) => /^\s*(?:select\b|\.(?:tables|schema|dump|mode|headers?)\b|-)/i.test(text));
  return !onlyReads && RULES.sqlite;
};

export const writes: Family = { title: "Protected files", rules: RULES, everyCall, programs: { sqlite3 } };
