import { accounts } from "../../../platform/accounts.ts";
import { type Check, defineCheck } from "../../../supplychain/advisories/advisory.ts";
import { isManaged, octal, type PrivateFile, privateFilesOf } from "./_private-files.ts";
import { issueAt, type PostureIssue, type ProblemList } from "./_source.ts";
import type { ExaminedHost, Profile } from "./profile.ts";

export const FILE_CHECKS: Readonly<Record<"mode" | "owner", Check>> = {
  mode: defineCheck({
    id: "posture.file-mode",
    severity: "high",
    title: "Other accounts have access to Hermes' files",
    summary: "Whoever reads them has your keys, and whoever writes them decides what the agent may run.",
    remediation: ["Run hermes doctor --fix.", "If others use this machine, rotate the secrets that they could read."],
  }),
  owner: defineCheck({
    id: "posture.file-owner",
    severity: "moderate",
    title: "A Hermes file belongs to another account",
    summary: "Its owner can change it at will, and a gateway that cannot read a pairing file silently ignores it.",
    remediation: ["Check its content, then chown it to the account that runs Hermes."],
  }),
};

export function examineFiles(profile: Profile, { env, uid }: ExaminedHost, problems: ProblemList): PostureIssue[] {
  if (uid === undefined) return [];
  const files = privateFilesOf(profile, env, problems);
  // Root may be looking at anyone's home, so the folder says whose it is.
  const expected = uid === 0 ? (files.find(({ path }) => path === profile.home.profile)?.stats.uid ?? uid) : uid;
  const foreign = isManaged(profile, env) ? [] : files.filter(({ stats }) => stats.uid !== expected);
  return [
    ...files.filter(({ excess }) => excess !== 0).map(modeIssue),
    ...foreign.map((file) =>
      issueAt(FILE_CHECKS.owner, file, `belongs to ${accountName(file.stats.uid)}, not to ${accountName(expected)}`),
    ),
  ];
}

export function modeIssue(file: PrivateFile): PostureIssue {
  const { excess, stats } = file;
  const access = excess & 0o022 ? "writable by" : excess & 0o044 ? "readable by" : "open to";
  const whom = excess & (excess & 0o022 ? 0o002 : 0o007) ? "everyone" : "its group";
  const modes = `mode ${octal(stats.mode)}, should be ${octal(stats.mode & ~excess)}`;
  return issueAt(FILE_CHECKS.mode, file, `is ${access} ${whom} (${modes})`);
}

function accountName(uid: number): string {
  return accounts().find((account) => account.uid === uid)?.name ?? `uid ${uid}`;
}
