import type { Ack } from "../config/values.ts";
import type { PlatformAccess } from "../gateway/access.ts";
import type { SandboxSupport } from "../sandbox/backends.ts";
import type { Advisory, Check } from "../supplychain/advisories/advisory.ts";
import type { Place } from "../supplychain/inventory/locate.ts";
import type { Problem } from "../supplychain/inventory/types.ts";
import type { Ecosystem, Package } from "../supplychain/package.ts";
import type { SourceAge } from "../supplychain/sources.ts";

export interface Location extends Place {
  /** The direct dependencies that bring the package in here. */
  readonly via: readonly string[];
  /** The MCP server that is configured here. */
  readonly server?: string | undefined;
  /** The version is only in git's history, and no longer in the file. */
  readonly isPast?: boolean;
  /** With a baseline: whether that has the finding in this file too. */
  readonly isOld?: boolean;
}

export interface DatedCommit {
  readonly commit: string;
  readonly date: string;
}

/** A stretch of git's history in which a file pinned a version. */
export interface PinnedPeriod {
  readonly path: string;
  readonly introduced: DatedCommit;
  /** The commits that removed it, one for each line of descent. */
  readonly removed: readonly DatedCommit[];
  /** The branches and tags that still have it. */
  readonly refs: readonly string[];
}

/** An acknowledgement, and the file that it stands in. */
export interface StoredAck extends Ack {
  readonly path: string;
}

/** An entry of the report: one advisory or check against one package version or thing, and everywhere that it was seen. */
export interface ReportFinding extends Advisory {
  readonly kind: "package" | "mcp" | "indicator" | "content" | "autorun" | "host";
  readonly level: "error" | "warning";
  readonly package: Omit<Package, "origin"> | null;
  /** For a check: the name of the server, tool or file, and what is wrong with it. */
  readonly about?: string | undefined;
  readonly detail?: string | undefined;
  readonly locations: readonly Location[];
  readonly windows?: readonly PinnedPeriod[];
  /** With a baseline: whether every location is old. */
  readonly isOld?: boolean;
  readonly acknowledged: boolean;
  /** The acknowledgement in force, or else one that has expired. */
  readonly ack?: StoredAck | undefined;
}

/** One of hermes' own checks that failed at one place. Those that are alike become one ReportFinding. */
export interface FailedCheck {
  readonly check: Check;
  readonly kind: ReportFinding["kind"];
  /** The name of what failed the check, which `--ack --package` takes. */
  readonly about: string;
  /** Completes "<about> …". */
  readonly detail: string;
  readonly path: string;
  readonly line?: number | null;
  readonly package?: Package | undefined;
}

/** What a group of checks found, and what it could not look at. */
export interface CheckResults {
  readonly failedChecks: FailedCheck[];
  readonly problems: Problem[];
  /** Facts that fail no check, such as who can reach a gateway. */
  readonly notes?: string[];
  readonly access?: PlatformAccess[];
}

export interface ScannedFile {
  readonly path: string;
  readonly format: string;
  readonly packages: number;
  /** Registry packages with no exact version, which only a wholly malicious name can match. */
  readonly unpinned: number;
  /** How many servers it configures, if it is an MCP config. */
  readonly servers?: number | undefined;
}

/** The fullest source that one ecosystem's packages were checked against, and the time of its data. */
export interface Coverage {
  readonly ecosystem: Ecosystem;
  readonly source: Exclude<SourceAge["name"], "team">;
  readonly knownUpTo: Date;
}

export type ScanStatus = "clean" | "findings" | "incomplete";

/** All that one run learned. Paths are absolute; each output format shortens them. */
export interface Report {
  readonly status: ScanStatus;
  readonly findings: readonly ReportFinding[];
  readonly scanned: readonly ScannedFile[];
  readonly problems: readonly Problem[];
  /** Dependency files, or parts of them, that hermes does not read. In a strict run they are among the problems instead. */
  readonly unread: readonly Problem[];
  readonly ignored: readonly string[];
  /** The `.hermes.yaml` files whose `acks` and `ignore` the settings did not let count. */
  readonly overruled: readonly string[];
  readonly sources: readonly SourceAge[];
  readonly coverage: readonly Coverage[];
  /** How much of git's history was read, if that was asked for. */
  readonly history?: { readonly commits: number; readonly revisions: number } | undefined;
  /** What `guard --sandbox` could use, in a run that looked at the host. */
  readonly sandbox?: SandboxSupport | undefined;
  /** Who can reach each platform of a gateway, in such a run. */
  readonly access?: readonly PlatformAccess[] | undefined;
  /** The revision whose `.hermes.yaml` was used, if not the one that was scanned. */
  readonly policyFrom?: string | undefined;
  /** The revision whose findings do not fail the run. */
  readonly baseline?: string | undefined;
  /** What `--exclude` left out, if it was given. */
  readonly excluded?: readonly string[] | undefined;
}
