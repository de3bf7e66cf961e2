// The user's own package manager knows their registry, mirror and credentials. It is asked for metadata only.

import { dirname, parse } from "node:path";
import { maxSatisfying, valid as validPep440 } from "@renovatebot/pep440";
import * as v from "valibot";
import type { Env } from "../../platform/env.ts";
import type { RunResult } from "../../platform/programs.ts";
import { findProgram, runProgram } from "../../platform/programs.ts";
import { exactVersion } from "../ecosystems/semver.ts";
import type { InstallPlan } from "./plan.ts";
import type { RequestedPackage } from "./types.ts";

const TIMEOUT_MS = 8000;

/** Undefined if there is no such program, or time is up. */
type Ask = (argv: readonly string[], stdin?: string) => Promise<RunResult | undefined>;

/** The version that a runner would fetch now, with the environment that it will have. Undefined if nothing can say. */
export async function resolvedVersion(
  request: RequestedPackage,
  plan: InstallPlan,
  env: Env,
): Promise<string | undefined> {
  if (request.isUnresolved || plan.call.isRemote) return undefined;
  const options = plan.registryOptions ?? [];
  if (request.ecosystem === "npm") return fromNpm(request, options, plan.call.program, asker(plan, env, plan.call.cwd));
  if (request.ecosystem !== "PyPI") return undefined;
  // Tools ignore a project's settings, and `python -m` would import from its folder.
  const ask = asker(plan, env, parse(process.execPath).root);
  const wanted = /^[<>=!~(]/.test(request.range) ? request : { ...request, range: "" };
  const [first, second] = plan.call.program.startsWith("uv") ? [fromUv, fromPip] : [fromPip, fromUv];
  return (await first(wanted, options, ask)) ?? second(wanted, options, ask);
}

function asker({ call }: InstallPlan, outer: Env, cwd: string): Ask {
  const env = { ...outer, ...Object.fromEntries([...call.env].map(([name, { text }]) => [name, text])) };
  const deadline = performance.now() + TIMEOUT_MS;
  return async ([program = "", ...args], stdin) => {
    const path = findProgram(program, env, [dirname(call.argv[0]?.text ?? "")]);
    const timeoutMs = deadline - performance.now();
    if (path === undefined || timeoutMs <= 0) return undefined;
    const ran = await runProgram([path, ...args], { cwd, env, stdin, timeoutMs }).catch(() => undefined);
    return ran?.code === null ? undefined : ran;
  };
}

const Versions = v.union([v.string(), v.array(v.string())]);

async function fromNpm(
  { name, range }: RequestedPackage,
  options: readonly string[],
  program: string,
  ask: Ask,
): Promise<string | undefined> {
  const view = async (spec: string): Promise<string[]> => {
    const asked = [spec, "version", "--json", ...options];
    const npm = ["npm", "view", ...asked, "--fetch-retries=0", "--update-notifier=false"];
    const own = program.startsWith("pn") ? ["pnpm", "view", ...asked] : ["bun", "info", ...asked];
    const reply = (await ask(npm)) ?? (await ask(own));
    return versionsIn(reply?.stdout ?? "");
  };
  if (!/^[\d<>=^~*]/.test(range)) return (await view(`${name}@${range || "latest"}`)).at(-1);
  // npm takes the `latest` release if that is in range, and else the highest that is.
  const [[latest = ""], inRange] = await Promise.all([view(`${name}@latest`), view(`${name}@${range}`)]);
  return inRange.includes(latest) ? latest : inRange.sort(Bun.semver.order).at(-1);
}

function versionsIn(json: string): string[] {
  const parsed = v.safeParse(v.pipe(v.string(), v.parseJson(), Versions), json);
  return parsed.success ? [parsed.output].flat().flatMap((version) => exactVersion(version) ?? []) : [];
}

async function fromUv(
  { name, range }: RequestedPackage,
  options: readonly string[],
  ask: Ask,
): Promise<string | undefined> {
  const flags = "--no-deps --no-build --no-header --no-annotate --no-python-downloads --quiet".split(" ");
  const compile = (clauses: readonly string[]): Promise<RunResult | undefined> =>
    ask(["uv", "pip", "compile", "-", ...flags, ...options], name + clauses.filter(Boolean).join(","));
  const first = await compile([range]);
  const wheel = validOnly(/^[\w.-]+==(\S+)/m.exec(first?.stdout ?? "")?.[1]);
  // Nothing may be built here, so a newer release that is only source, as malware often is, has been passed over.
  const newer = wheel === undefined ? first : await compile([range, `>${wheel}`]);
  const complaint = newer?.stderr.replace(/\s+/g, " ");
  if (complaint === undefined || !complaint.includes("no usable wheels")) return newer && wheel;
  return validOnly(/Because [\w.-]+==(\S+) has no usable wheels/.exec(complaint)?.[1]);
}

async function fromPip(
  { name, range }: RequestedPackage,
  options: readonly string[],
  ask: Ask,
): Promise<string | undefined> {
  const own = options
    .map((option) => option.replace(/^--default-index=/, "--index-url=").replace(/^--index=/, "--extra-index-url="))
    .filter((option) => /^--(?:(?:extra-)?index-url|find-links)=/.test(option));
  const args = ["index", "versions", name, "--retries=0", "--no-input", "--disable-pip-version-check", ...own];
  const reply =
    (await ask(["pip3", ...args])) ?? (await ask(["pip", ...args])) ?? (await ask(["python3", "-m", "pip", ...args]));
  const versions =
    /^Available versions: (.*)/m
      .exec(reply?.stdout ?? "")?.[1]
      ?.trim()
      .split(", ")
      .filter(validOnly) ?? [];
  return range === "" ? versions[0] : (maxSatisfying(versions, range) ?? undefined);
}

function validOnly(version: string | undefined): string | undefined {
  return version !== undefined && validPep440(version) ? version : undefined;
}
