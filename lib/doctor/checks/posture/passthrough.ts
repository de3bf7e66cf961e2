import { vetCredentialFile } from "../../../guards/env/credential-files.ts";
import { type OwnSecret, ownSecretKind } from "../../../guards/env/own-secrets.ts";
import { type Check, defineCheck } from "../../../supplychain/advisories/advisory.ts";
import { issueAt, type PostureIssue } from "./_source.ts";
import { itemsOf, type Profile } from "./profile.ts";

export const PASSTHROUGH_CHECKS: Readonly<Record<"secret" | "credentialFile", Check>> = {
  secret: defineCheck({
    id: "posture.forwarded-secret",
    severity: "high",
    title: "One of Hermes' own secrets is passed to the agent's commands",
    summary: "Any code that the agent runs, in a container or not, can read it and send it away.",
    remediation: ["Take the name off the list. If a task needs such a key, give it one of its own."],
  }),
  credentialFile: defineCheck({
    id: "posture.credential-file",
    severity: "high",
    title: "An entry of terminal.credential_files is unsafe",
    summary: "It asks to mount more into a sandbox than one task's own token.",
    remediation: ["List only a task's own token files, by their paths below the Hermes home."],
  }),
};

const FORWARDING_KEYS: readonly string[] = ["terminal.env_passthrough", "terminal.docker_forward_env"];

const DESCRIPTIONS: Readonly<Record<OwnSecret, string>> = {
  provider: "a model provider's key",
  tool: "a secret of Hermes' tools",
  gateway: "a secret of the gateway",
};

export function examinePassthrough(profile: Profile): PostureIssue[] {
  const lists = [
    ...FORWARDING_KEYS.map((key) => ({ name: key, items: profile.items(key) })),
    ...profile.variables("TERMINAL_DOCKER_FORWARD_ENV").map((each) => ({ name: each.name, items: itemsOf(each) })),
  ];
  const secrets = lists.flatMap(({ name, items }) =>
    items.flatMap((item) => {
      const kind = ownSecretKind(item.value) ?? (isKeyOfCustomProvider(item.value, profile) ? "provider" : undefined);
      return kind ? [issueAt(PASSTHROUGH_CHECKS.secret, item, `is ${DESCRIPTIONS[kind]}, and is in ${name}`)] : [];
    }),
  );
  const files = profile.items("terminal.credential_files").flatMap((item) => {
    const file = vetCredentialFile(item.value, profile.home.profile, profile.paths());
    return file.state === "refused" ? [issueAt(PASSTHROUGH_CHECKS.credentialFile, item, file.reason)] : [];
  });
  return [...secrets, ...files];
}

/** Whether config.yaml takes a custom provider's key from this variable, which can have any name. */
function isKeyOfCustomProvider(variable: string, profile: Profile): boolean {
  return profile.everything().some(({ keys, value }) => {
    const key = keys.at(-1);
    if (!/model|provider|^auxiliary$|^delegation$/.test(keys[0] ?? "")) return false;
    return key === "api_key"
      ? value === `\${${variable}}`
      : (key === "key_env" || key === "api_key_env") && value === variable;
  });
}
