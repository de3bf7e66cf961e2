/** Which variables and credential files may be handed to code that an agent runs. */

export { type CredentialFile, vetCredentialFile } from "./credential-files.ts";
export { GATEWAY_SECRETS, type OwnSecret, ownSecretKind } from "./own-secrets.ts";
