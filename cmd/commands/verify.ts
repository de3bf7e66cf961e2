import { resolve } from "node:path";
import { Failure, failingAs, UsageError } from "../../lib/platform/errors.ts";
import { MIB, readBytes } from "../../lib/platform/read.ts";
import { printableJson } from "../../lib/platform/terminal.ts";
import {
  type ExpectedSigner,
  loadPublicKey,
  loadTrust,
  Rejection,
  verifyBundle,
} from "../../lib/supplychain/sigstore/verify.ts";
import { type Call, type Command, defineCommand, EXIT, JSON_FLAG } from "../cli/command.ts";
import { print, printLines } from "../cli/output.ts";

const FLAGS = {
  bundle: { valueHint: "FILE", description: "The Sigstore bundle. Default: FILE.sigstore.json" },
  "certificate-identity": { valueHint: "ID", description: "The signer, exactly" },
  "certificate-identity-regexp": {
    valueHint: "PATTERN",
    description: "A pattern for the signer; anchor it with ^ and $",
  },
  "certificate-oidc-issuer": { valueHint: "URL", description: "Who vouched for the signer, exactly" },
  "certificate-oidc-issuer-regexp": { valueHint: "PATTERN", description: "A pattern for that" },
  key: { valueHint: "FILE", description: "A public key in PEM form, in place of an identity" },
  "trusted-root": { valueHint: "FILE", description: "A trusted_root.json. Default: Sigstore's public one, built in" },
  "insecure-ignore-tlog": { description: "Accept a signature that is in no transparency log" },
  ...JSON_FLAG,
} as const;

export const verify: Command = defineCommand({
  description: "Check a file's Sigstore signature, without cosign or a network",
  operands: { FILE: "The file that was signed" },
  flags: FLAGS,
  examples: [
    "verify checksums.txt --bundle checksums.sigstore.json --certificate-identity release@example.com --certificate-oidc-issuer https://id.example",
    "verify tool.tar.gz --bundle tool.sigstore.json --key cosign.pub",
  ],
  run({ flags, operands: [file = ""] }, { cwd, messages }) {
    const read = (name: string, maxBytes: number): Buffer =>
      failingAs(UsageError, name, () => readBytes(resolve(cwd, name), maxBytes));
    const expected = expectedFrom(flags, cwd);
    const bundleFile = flags.bundle ?? `${file}.sigstore.json`;
    const claim = {
      expected,
      trust: loadTrust(flags["trusted-root"] === undefined ? undefined : resolve(cwd, flags["trusted-root"])),
      artifact: read(file, 2048 * MIB),
      bundle: read(bundleFile, 64 * MIB),
      log: flags["insecure-ignore-tlog"] ? "ignored" : "required",
    } as const;
    try {
      const { signer, issuer } = verifyBundle(claim);
      if (claim.log === "ignored")
        messages.warn("the transparency log was not required, so a stolen key could have been used unseen");
      const by = issuer === undefined ? `with the key ${signer}` : `by ${signer}, as ${issuer} attests`;
      if (flags.json) print(printableJson({ schema: 1, verified: true, signer, issuer }));
      else printLines(`Verified: ${file} was signed ${by}.`);
      return EXIT.ok;
    } catch (error) {
      if (!(error instanceof Rejection)) throw error;
      if (flags.json) print(printableJson({ schema: 1, verified: false, reason: error.message }));
      throw new Failure(`${bundleFile}: the signature of ${file} was rejected: ${error.message}`);
    }
  },
});

function expectedFrom(flags: Call<typeof FLAGS>["flags"], cwd: string): ExpectedSigner {
  const [identity, issuer] = (["certificate-identity", "certificate-oidc-issuer"] as const).map((name) => {
    const [exact, pattern] = [flags[name], flags[`${name}-regexp`]];
    if (exact !== undefined && pattern !== undefined) throw new UsageError(`give either --${name} or --${name}-regexp`);
    // An unset shell variable would otherwise become a pattern that matches everyone.
    if (exact === "" || pattern === "") throw new UsageError(`--${name} is empty`);
    return failingAs(UsageError, `--${name}-regexp`, () => (pattern === undefined ? exact : new RegExp(pattern)));
  });
  if (flags.key !== undefined && !identity && !issuer) return { key: loadPublicKey(resolve(cwd, flags.key)) };
  if (flags.key === undefined && identity && issuer) return { identity, issuer };
  throw new UsageError("name the signer: either --key, or --certificate-identity with --certificate-oidc-issuer");
}
