import * as v from "valibot";
import { excerptOf } from "../../guards/content/excerpt.ts";
import type { CredentialFile } from "../../guards/env/credential-files.ts";
import { ownSecretKind } from "../../guards/env/own-secrets.ts";
import { mapped, parseYaml } from "../../platform/data.ts";
import type { SkillFinding } from "./finding.ts";

export type CredentialVetter = (entry: string) => CredentialFile;

const FRONT_MATTER = /^\uFEFF?---[ \t]*\r?\n([\s\S]*?)\n---/;
const MAX_FINDINGS = 50;

/** One entry or a list, each a string or a table. Anything else gets a skill nothing. */
const Entry = v.union([
  v.string(),
  mapped(
    v.object({ name: v.optional(v.string()), path: v.optional(v.string()) }),
    ({ name, path }) => path ?? name ?? "",
  ),
]);
const Entries = v.fallback(v.union([v.array(v.fallback(Entry, "")), mapped(Entry, (entry) => [entry])]), []);
const Requests = v.object({ required_environment_variables: Entries, required_credential_files: Entries });

/** What SKILL.md asks to be handed when it is loaded. Throws a FormatError if the request cannot be parsed. */
export function manifestFindings(path: string, text: string, vet: CredentialVetter): SkillFinding[] {
  const [, yaml = ""] = FRONT_MATTER.exec(text) ?? [];
  // Many honest skills have front matter that is not quite YAML.
  if (!/required_(?:environment_variables|credential_files)/.test(yaml)) return [];
  const parsed = v.safeParse(Requests, parseYaml(yaml));
  if (!parsed.success) return [];
  const { required_environment_variables: variables, required_credential_files: files } = parsed.output;
  const lines = yaml.split("\n");
  const at = (entry: string): Pick<SkillFinding, "path" | "line"> => {
    const index = lines.findIndex((line) => line.includes(entry));
    return { path, line: index < 0 ? null : index + 2 };
  };
  const secrets = [...new Set(variables)].flatMap((name) => {
    const kind = ownSecretKind(name);
    return kind ? [{ name, kind }] : [];
  });
  const refused = [...new Set(files)].flatMap((entry) => {
    const file = entry === "" ? undefined : vet(entry);
    return file?.state === "refused" ? [{ entry, reason: file.reason }] : [];
  });
  return [
    ...secrets.slice(0, MAX_FINDINGS).map(
      ({ name, kind }): SkillFinding => ({
        id: "skill.own-secret",
        // A skill for a tool's service has a reason to want its key.
        severity: kind === "tool" ? "moderate" : "high",
        ...at(name),
        detail: `asks for ${excerptOf(name)}, a ${kind} secret that Hermes itself runs on`,
      }),
    ),
    ...refused.slice(0, MAX_FINDINGS).map(
      ({ entry, reason }): SkillFinding => ({
        id: "skill.credential-file",
        severity: "high",
        ...at(entry),
        detail: `asks for ${excerptOf(entry)}, which ${reason}`,
      }),
    ),
  ];
}
