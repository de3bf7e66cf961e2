import type { ProjectPolicy } from "../../config/project.ts";
import type { Settings } from "../../config/schema.ts";
import type { Catalog } from "../../supplychain/advisories/catalog.ts";
import type { Located, Problem } from "../../supplychain/inventory/types.ts";
import type { OsvRecord } from "../../supplychain/osv/record.ts";
import type { FailedCheck } from "../types.ts";
import type { Exclusions } from "./exclusions.ts";
import type { History } from "./history/read.ts";

/** What a scan collected: files with their packages and MCP servers, and the project policies that apply to them. */
export interface Survey {
  readonly sources: readonly (Located & { readonly servers?: number })[];
  readonly failedChecks: readonly FailedCheck[];
  readonly problems: readonly Problem[];
  readonly ignored: readonly string[];
  /** What `--exclude` left out, if it was given. */
  readonly excluded?: readonly string[];
  readonly policies: readonly ProjectPolicy[];
  readonly histories?: readonly History[];
}

/** What a scan covers. */
export interface ScanScope {
  /** Leave out all but MCP configs. A file that is named is then one, whatever it is called. */
  readonly onlyMcp?: boolean;
  /** Leave out all but agent instruction files. */
  readonly onlyInstructions?: boolean;
  /** Read agent instruction files too, for warnings. */
  readonly readsInstructions?: boolean;
  /** Read git's index, not the disk. */
  readonly isStaged?: boolean | undefined;
  /** Add what is installed outside any project. */
  readonly isMachine?: boolean | undefined;
  /** Add what git's history has ever pinned. */
  readonly isHistory?: boolean | undefined;
  /** Take `.hermes.yaml` from this revision, so that a change cannot excuse itself. */
  readonly policyFrom?: string | undefined;
  /** Globs for what to leave out. */
  readonly exclude?: readonly string[] | undefined;
}

/** Receives a survey's progress and warnings. */
export interface SurveyListener {
  readonly onFolder: (path: string) => void;
  readonly onRevision: (done: number, all: number) => void;
  /** Called when the survey is over, even if it failed. */
  readonly onEnd: () => void;
  readonly warn: (message: string) => void;
}

export interface SurveyOptions extends ScanScope, SurveyListener {
  readonly settings: Settings;
  readonly catalog: Catalog;
  readonly exclusions?: Exclusions | undefined;
  /** Their indicator files are looked for beside the catalog's. */
  readonly teamRecords?: readonly OsvRecord[];
}

export interface InstructionOptions {
  readonly level: "error" | "warning";
  /** Reads from somewhere other than the disk. */
  readonly read?: (path: string, maxBytes: number) => string;
}

export type PartialSurvey = Pick<Survey, "sources" | "failedChecks" | "problems">;
