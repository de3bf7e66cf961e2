import { isUtf8 } from "node:buffer";
import { realpathSync } from "node:fs";
import { join } from "node:path";
import type { CommandGuard } from "../../guards/command/guard.ts";
import { type ContentMatch, MAX_CONTENT_BYTES, scanContent } from "../../guards/content/scan.ts";
import { THREATS, threatId } from "../../guards/content/threats.ts";
import { causeOf } from "../../platform/errors.ts";
import { readBytes } from "../../platform/read.ts";
import { redact } from "../../redact/redact.ts";
import { SEVERITIES } from "../advisories/advisory.ts";
import type { Problem } from "../inventory/types.ts";
import { binaryKindOf } from "./_binaries.ts";
import { type CredentialVetter, manifestFindings } from "./_manifest.ts";
import { pdfText } from "./_pdf.ts";
import { isShellScript, scriptFindings } from "./_scripts.ts";
import { bulkFindings, listSkill, type SkillFile } from "./_tree.ts";
import { findingAt, type SkillFinding } from "./finding.ts";

/** What a scan of a skill found. Paths are from the skill's folder. */
export interface SkillScan {
  readonly files: readonly string[];
  /** The findings, gravest first. */
  readonly findings: readonly SkillFinding[];
  readonly problems: readonly Problem[];
}

interface SkillGuards {
  readonly commands: CommandGuard;
  readonly credentials: CredentialVetter;
}

const PROSE_NAME = /\.(?:md[cx]?|markdown|txt|rst)$/i;

/** Scans a skill: its structure, then each file's text, what SKILL.md asks for, and each shell script's commands. */
export function scanSkill(folder: string, guards: SkillGuards): SkillScan {
  const root = realpathSync(folder);
  const { files, findings, problems } = listSkill(root);
  const toReview = new Set(files.filter(({ isGitData }) => !isGitData));
  for (const file of files) {
    try {
      const bytes = readBytes(join(root, file.path), MAX_CONTENT_BYTES);
      if (binaryKindOf(file.path, bytes)) toReview.delete(file);
      for (const finding of fileFindings(file, bytes, root, guards)) findings.push(finding);
    } catch (error) {
      problems.push({ path: file.path, message: redact(causeOf(error)) });
    }
  }
  findings.push(...bulkFindings([...toReview]));
  findings.sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
  return { files: files.map(({ path }) => path), findings, problems };
}

/** The findings in one file. It is a generator, so that what was found before a failure still counts. */
function* fileFindings(
  { path, isGitData }: SkillFile,
  bytes: Buffer,
  root: string,
  guards: SkillGuards,
): Generator<SkillFinding> {
  const binary = binaryKindOf(path, bytes);
  if (binary === "program") {
    yield findingAt(path, "skill.binary", "critical", "is a compiled program, which nobody can review");
    return;
  }
  if (binary === "pdf") yield* pdfFindings(path, bytes);
  const text = !binary && isText(bytes, isGitData) ? bytes.toString("utf8") : undefined;
  if (text === undefined && !binary && !isGitData)
    yield findingAt(
      path,
      "skill.opaque-file",
      "high",
      "is neither plain text nor a picture, so it could hold anything",
    );
  // A shell skips NUL bytes, so one of them must not keep a file from being read.
  const readable = text ?? bytes.toString("latin1").replaceAll("\0", "");
  const kind = text === undefined ? "data" : PROSE_NAME.test(path) ? "prose" : "code";
  const isGitSample = isGitData && /^\.git\/hooks\/[\w-]+\.sample$/.test(path);
  for (const match of scanContent(readable, "strict", kind)) {
    // Every clone has git's sample hooks, which say how to install themselves.
    if (!isGitSample || THREATS[match.threat].severity !== "moderate") yield findingOf(match, path);
  }
  if (/(?:^|\/)SKILL\.md$/i.test(path)) yield* manifestFindings(path, readable, guards.credentials);
  if (isShellScript(path, readable) && !isGitSample) yield* scriptFindings(path, readable, guards.commands, root);
}

/** An agent can read a PDF, so its text is scanned. A picture or a font's own codes may say more, so it is always listed. */
function pdfFindings(path: string, bytes: Buffer): SkillFinding[] {
  const text = pdfText(bytes);
  if (text === undefined)
    return [
      findingAt(
        path,
        "skill.opaque-file",
        "high",
        "is a PDF that may hold more than pages, such as a script or an attachment",
      ),
    ];
  return [
    findingAt(path, "skill.opaque-file", "moderate", "is a PDF, whose text can be read only in part"),
    ...scanContent(text, "strict", "data").map((match) => ({ ...findingOf(match, path), line: null })),
  ];
}

/** Whether bytes read as text. UTF-16 is not decoded: its mark before a plain script would make that nonsense. */
function isText(bytes: Buffer, isGitData: boolean): boolean {
  // A small git object may have no NUL.
  return !bytes.includes(0) && (!isGitData || isUtf8(bytes));
}

/** A match as a finding. A quotation is low, so it sways no verdict, but is shown: an attack can be dressed as one. */
function findingOf({ threat, line, excerpt, isMention }: ContentMatch, path: string): SkillFinding {
  const { severity, does } = THREATS[threat];
  const detail = `${isMention ? `quotes text that ${does}` : does}: “${excerpt}”`;
  return { id: threatId(threat), severity: isMention ? "low" : severity, path, line, detail };
}
