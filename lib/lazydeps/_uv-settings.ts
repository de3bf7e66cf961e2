import { writeFileSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import { check } from "../platform/data.ts";
import type { Env } from "../platform/env.ts";
import { meansYes, UV_SETTINGS } from "../supplychain/ecosystems/pypi/settings.ts";
import type { Job } from "./_installer.ts";
import { layersFor, pipSettings } from "./_pip-settings.ts";

const INDEX_KEYS = { "index-url": v.optional(v.string()), "no-index": v.optional(v.boolean()) };
const UvToml = v.looseObject({
  ...INDEX_KEYS,
  index: v.optional(v.array(v.looseObject({ default: v.optional(v.boolean()) }))),
  pip: v.optional(v.looseObject(INDEX_KEYS)),
});
type UvToml = v.InferOutput<typeof UvToml>;

/** Keys under [pip] that send the install or the plan elsewhere, and that no option can take back. */
const REDIRECTING: readonly string[] = ["target", "prefix", "output-file", "no-emit-package"];

interface UvSettings {
  /** An address goes here, since it may hold a password and anyone can read a command line. */
  readonly variables: Env;
  readonly flags: readonly string[];
}

/** What uv has to be told so that it uses the operator's index, and installs nowhere else. */
export function uvSettings(job: Job): UvSettings {
  const { env } = job;
  const files = layersFor(UV_SETTINGS, job).flatMap(({ path, values }) => (path ? [check(UvToml, values, path)] : []));
  // uv does not read pip's settings. Whoever has pointed only pip at a mirror or a folder does not want PyPI.
  const pip = env.UV_DEFAULT_INDEX || env.UV_INDEX_URL || files.some(replacesPypi) ? {} : pipSettings(job);
  const addsIndex = env.UV_INDEX || files.some(({ index }) => index?.length);
  const variables = {
    UV_INDEX_URL: env.UV_INDEX_URL || pip.PIP_INDEX_URL,
    UV_EXTRA_INDEX_URL: env.UV_EXTRA_INDEX_URL || (addsIndex ? undefined : pip.PIP_EXTRA_INDEX_URL),
    UV_FIND_LINKS: env.UV_FIND_LINKS || pip.PIP_FIND_LINKS?.trim().replace(/\s+/g, ","),
    UV_INSECURE_HOST: env.UV_INSECURE_HOST || pip.PIP_TRUSTED_HOST,
    SSL_CERT_FILE: env.SSL_CERT_FILE || pip.PIP_CERT,
    UV_CONFIG_FILE: files.some(redirects) ? copyWithoutRedirects(files, job) : env.UV_CONFIG_FILE,
  };
  return { variables, flags: meansYes(pip.PIP_NO_INDEX) && !addsIndex ? ["--no-index"] : [] };
}

/** An index that is only added leaves PyPI as the fallback. */
function replacesPypi(file: UvToml): boolean {
  const isNamed = [file, file.pip].some((table) => table?.["index-url"] || table?.["no-index"]);
  return isNamed || (file.index ?? []).some((index) => index.default);
}

function redirects({ pip = {} }: UvToml): boolean {
  return REDIRECTING.some((key) => key in pip);
}

function copyWithoutRedirects(files: readonly UvToml[], { scratch }: Job): string {
  const pip = files.flatMap((file) => Object.entries(file.pip ?? {})).filter(([key]) => !REDIRECTING.includes(key));
  const merged = { ...Object.fromEntries(files.flatMap((file) => Object.entries(file))), pip: Object.fromEntries(pip) };
  const path = join(scratch, "uv.toml");
  writeFileSync(path, Bun.TOML.stringify(merged) ?? "", { mode: 0o600 });
  return path;
}
