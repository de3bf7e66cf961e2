import * as v from "valibot";
import type { Home } from "../../config/home.ts";
import type { Settings } from "../../config/schema.ts";
import { check, isTable, type Table } from "../../platform/data.ts";
import { causeOf, FormatError, UsageError } from "../../platform/errors.ts";
import { didYouMean } from "../../platform/prose.ts";
import { SIGNER_KEYS, type Signing, signingOf } from "../sigstore/signing.ts";
import { forPlatform, TIRITH_TARGETS } from "./platforms.ts";

const text = (pattern: RegExp, expected: string): v.GenericSchema<string> =>
  v.pipe(v.string(expected), v.regex(pattern, expected));
const byPlatform = (schema: v.GenericSchema<string>): v.GenericSchema<string | Record<string, string>> =>
  v.lazy((value) => (isTable(value) ? v.record(v.string(), schema) : schema));

const Url = text(/^https?:\/\/\S+$/i, "expected an http or https URL");
const Text = v.optional(text(/\S/, "expected text"));

// Strict, because a misspelt `bundle` or `identity` would switch a check off.
const Written = v.strictObject({
  version: text(/^\w[\w.+-]{0,63}$/, 'expected a version in quotes, such as "1.2.0"'),
  url: byPlatform(Url),
  mirror: v.optional(Url),
  file: Text,
  probe: v.optional(v.array(v.string()), ["--version"]),
  checksums: v.optional(byPlatform(Url)),
  sha256: v.optional(byPlatform(text(/^[\da-f]{64}$/i, "expected 64 hexadecimal digits, in quotes"))),
  bundle: v.optional(byPlatform(Url)),
  signature: v.optional(byPlatform(Url)),
  certificate: v.optional(byPlatform(Url)),
  ...SIGNER_KEYS,
});

/** One release of a tool for this platform. Its URLs may still hold `{os}` and `{arch}`. */
export interface Tool {
  readonly name: string;
  readonly version: string;
  readonly url: string;
  /** The program's path in the archive, when its name alone does not identify it. */
  readonly file: string | undefined;
  readonly probe: readonly string[];
  /** The URL of a checksums file. A tool has this, `sha256` or both. */
  readonly checksums: string | undefined;
  readonly sha256: string | undefined;
  readonly signing: Signing | undefined;
}

interface ToolRequest {
  readonly name: string;
  readonly version?: string | undefined;
  readonly mirror?: string | undefined;
}

/** Whether `name` is safe as a tool's name, which becomes a file's name. */
export function isToolName(name: string): boolean {
  return /^[A-Za-z\d][\w.+-]{0,63}$/.test(name);
}

export function declaredNames(settings: Settings): string[] {
  return [...new Set(["tirith", ...Object.keys(settings["security.tools"])])];
}

/** Resolves a tool's declaration for this platform. Throws a UsageError if it is missing, invalid or not for it. */
export function toolFor({ name, version, mirror }: ToolRequest, settings: Settings, home: Home): Tool {
  const names = declaredNames(settings);
  if (!names.includes(name))
    throw new UsageError(
      `no tool is called "${name}".${didYouMean(name, names) || " Declare it under security.tools."}`,
    );
  try {
    const own = settings["security.tools"][name] ?? {};
    if (!isToolName(name)) throw new FormatError("a tool's name is letters, digits and . _ + -");
    if (!isTable(own)) throw new FormatError("expected a mapping");
    const written = {
      ...(name === "tirith" ? withTirith(own) : own),
      ...(version !== undefined && { version }),
      ...(mirror !== undefined && { mirror }),
    };
    return resolved(name, check(Written, written), home);
  } catch (error) {
    throw new UsageError(`security.tools.${name}: ${causeOf(error)}`);
  }
}

const TIRITH = "https://github.com/sheeki03/tirith";

/** Fills in tirith's defaults. Its signer applies to a mirror too, unless `own` names another or pins the digest. */
function withTirith(own: Table): Table {
  const release = `${TIRITH}/releases/download/v{version}`;
  const urls = Object.entries(TIRITH_TARGETS).map(([platform, target]) => [
    platform,
    `${release}/tirith-${target}.tar.gz`,
  ]);
  const base = { version: "0.3.3", url: Object.fromEntries(urls) };
  if (own.sha256 !== undefined && own.checksums === undefined) return { ...base, ...own };
  const checksums =
    own.checksums ??
    (own.url === undefined
      ? `${release}/checksums.txt`
      : repathed(own.url, (path) => `${path.slice(0, path.lastIndexOf("/"))}/checksums.txt`));
  const pair = own.bundle === undefined && {
    signature: repathed(checksums, (path) => `${path}.sig`),
    ...(own.key === undefined && { certificate: repathed(checksums, (path) => `${path}.pem`) }),
  };
  // The tag is part of the identity, so an older release cannot be passed off as this one.
  const signer = own.key === undefined && {
    identity: `${TIRITH}/.github/workflows/release.yml@refs/tags/v{version}`,
    issuer: "https://token.actions.githubusercontent.com",
  };
  return { ...base, checksums, ...pair, ...signer, ...own };
}

/** Changes the path of a URL, or of each in a map, and keeps the query. Other values are left for the schema. */
function repathed(urls: unknown, change: (path: string) => string): unknown {
  const one = (url: unknown): unknown => (typeof url === "string" ? url.replace(/^[^?#]*/, change) : url);
  return isTable(urls) ? Object.fromEntries(Object.entries(urls).map(([key, url]) => [key, one(url)])) : one(urls);
}

function resolved(name: string, written: v.InferOutput<typeof Written>, home: Home): Tool {
  const { version, mirror } = written;
  const filled = (value: string): string => value.replaceAll("{version}", version).replaceAll("{name}", name);
  const address = (field: "url" | "checksums" | "bundle" | "signature" | "certificate"): string | undefined => {
    const url = forPlatform(written[field], field);
    const [unknown] = /\{(?!(?:os|arch|version|name)\})[^}]*\}/.exec(url ?? "") ?? [];
    if (unknown) throw new FormatError(`${field}: ${unknown} is none of {version}, {name}, {os} and {arch}`);
    return url && filled(mirror === undefined ? url : url.replace(/^\w+:\/\/[^/]*/, () => mirror.replace(/\/+$/, "")));
  };
  const [checksums, sha256] = [address("checksums"), forPlatform(written.sha256, "sha256")?.toLowerCase()];
  if (checksums === undefined && sha256 === undefined) throw new FormatError("it needs checksums or sha256");
  const signing = signingOf(
    {
      ...written,
      bundle: address("bundle"),
      signature: address("signature"),
      certificate: address("certificate"),
      identity: written.identity && filled(written.identity),
    },
    home,
  );
  return {
    name,
    version,
    url: address("url") ?? "",
    file: written.file && filled(written.file),
    probe: written.probe,
    checksums,
    sha256,
    signing,
  };
}
