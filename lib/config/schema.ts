import * as v from "valibot";
import { type Table, TableSchema } from "../platform/data.ts";
import {
  AckSchema,
  Amount,
  FormatVersion,
  NameList,
  oneOf,
  RegistryAddress,
  type Schema,
  Seconds,
  Span,
  StringList,
  Switch,
  WebAddress,
} from "./values.ts";

/** One known key of config.yaml. */
export interface Setting<T> {
  readonly schema: Schema<T>;
  readonly default: T;
  /** What a malformed value is replaced by, with a warning. Only a stricter value is safe; without one, hermes stops. */
  readonly ifMalformed?: T;
  /** An environment variable that overrides the user's file, but not the administrator's. */
  readonly variable?: string;
  /** Whether `${VAR}` in it is left as written, because reports print it or it is filled in only on use. */
  readonly isLiteral?: boolean;
}

function setting<T>(schema: Schema<T>, byDefault: NoInfer<T>, ifMalformed?: NoInfer<T>): Setting<T> {
  return { schema, default: byDefault, ifMalformed };
}

const DEFAULT_IMAGE = "nikolaik/python-nodejs:python3.11-nodejs20";
const LATE_TEXT: Setting<string> = { ...setting(v.string("expected text"), "", ""), isLiteral: true };

/** Every key that hermes reads. Others belong to Hermes Agent, and are kept as they are. */
export const SETTINGS = {
  "approvals.mode": setting(oneOf("smart", "manual", "off"), "smart", "manual"),
  "approvals.timeout": setting(Seconds, 300),
  "approvals.cron_mode": setting(oneOf("deny", "approve"), "deny", "deny"),
  "approvals.single_query_mode": setting(oneOf("deny", "approve"), "deny", "deny"),
  "approvals.unattended_mode": setting(oneOf("deny", "approve"), "deny", "deny"),
  "approvals.deny": setting(StringList, []),
  "approvals.ask": setting(StringList, []),
  command_allowlist: setting(StringList, [], []),
  "auxiliary.approval.base_url": LATE_TEXT,
  "auxiliary.approval.model": LATE_TEXT,
  "auxiliary.approval.api_key": LATE_TEXT,
  "auxiliary.approval.timeout": setting(Seconds, 30, 30),
  "security.format_version": setting(FormatVersion, 1),
  "security.acked_advisories": setting(NameList, [], []),
  "security.scoped_acks": { ...setting(v.array(AckSchema, "expected a list"), []), isLiteral: true },
  "security.allow_project_acks": setting(Switch, true, false),
  "security.advisory_paths": setting(StringList, []),
  // Each snapshot is checked when it is fetched, so that a mistake in one stops no guard.
  "security.advisory_snapshots": setting<unknown[]>(v.array(v.unknown(), "expected a list"), []),
  "security.osv.api_url": setting(WebAddress, "https://api.osv.dev"),
  "security.osv.export_url": setting(
    v.string("expected a URL or a path"),
    "https://storage.googleapis.com/osv-vulnerabilities",
  ),
  "security.osv.fail_open": setting(Switch, true),
  "security.osv.private_packages": setting(NameList, []),
  "security.auto_update": setting(Span, 0),
  "security.max_advisory_age": setting(Span, 0),
  "security.firewall.enabled": setting(Switch, true, true),
  "security.firewall.min_release_age": setting(Span, 0),
  "security.firewall.age_exempt": setting(NameList, [], []),
  "security.firewall.registries": setting(v.array(RegistryAddress, "expected a list"), []),
  "security.allow_lazy_installs": setting(Switch, true),
  // Each tool is checked when it is used, so that a mistake in one stops nothing else.
  "security.tools": setting(TableSchema as Schema<Table>, {}),
  "security.require_tool_signatures": setting(Switch, false),
  "security.tirith_enabled": { ...setting(Switch, true), variable: "TIRITH_ENABLED" },
  "security.tirith_path": { ...setting(v.string("expected a path"), "tirith"), variable: "TIRITH_BIN" },
  "security.tirith_timeout": { ...setting(Seconds, 5), variable: "TIRITH_TIMEOUT" },
  "security.tirith_fail_open": { ...setting(Switch, true), variable: "TIRITH_FAIL_OPEN" },
  "security.redact_secrets": { ...setting(Switch, true), variable: "HERMES_REDACT_SECRETS" },
  "security.deny_read_paths": setting(StringList, []),
  "security.deny_write_paths": setting(StringList, []),
  "security.allow_private_urls": { ...setting(Switch, false), variable: "HERMES_ALLOW_PRIVATE_URLS" },
  "browser.allow_private_urls": setting(Switch, false, false),
  "security.fake_ip_ranges": setting(NameList, [], []),
  "security.proxy_resolves_names": setting(Switch, false),
  "security.website_blocklist.enabled": setting(Switch, false),
  "security.website_blocklist.domains": setting(NameList, []),
  "security.website_blocklist.shared_files": setting(StringList, []),
  "security.sandbox.allow_hosts": setting(NameList, [], []),
  "terminal.env_passthrough": setting(NameList, [], []),
  "terminal.docker_forward_env": setting(NameList, [], []),
  "terminal.credential_files": setting(StringList, [], []),
  "terminal.docker_image": setting(v.string("expected an image's name"), DEFAULT_IMAGE, DEFAULT_IMAGE),
  "terminal.container_cpu": setting(Amount, 1, 1),
  "terminal.container_memory": setting(Amount, 5120, 5120),
  "terminal.container_disk": setting(Amount, 0, 0),
} as const;

/** Hermes Agent's keys that bear on security, or that could pass for a slip of one that does. */
export const AGENT_KEYS: readonly string[] = [
  "approvals.command_approval_required",
  "approvals.denial_breaker_threshold",
  "approvals.destructive_slash_confirm",
  "approvals.mcp_reload_confirm",
  "approvals.smart_policy",
  "security.allow_data_training_tiers_noninteractive",
  "security.approval",
  "security.protected_instruction_extra_patterns",
  "security.protected_instruction_files",
  "terminal.backend",
  "terminal.cwd",
];

export type SettingKey = keyof typeof SETTINGS;

/** The value in force for every known key. */
export type Settings = { readonly [K in SettingKey]: (typeof SETTINGS)[K]["default"] };

export function settingFor(key: string): Setting<unknown> | undefined {
  return Object.hasOwn(SETTINGS, key) ? SETTINGS[key as SettingKey] : undefined;
}
