import { existsSync } from "node:fs";
import type { RunContext } from "../../config/home.ts";
import { allFeatures, versionOf } from "../../lazydeps/features.ts";
import { isHalfInstalled, statusOf } from "../../lazydeps/status.ts";
import { findDestination, packagesOf, pendingFolder } from "../../lazydeps/venv.ts";
import { type Check, defineCheck } from "../../supplychain/advisories/advisory.ts";
import { type Package, spelled } from "../../supplychain/package.ts";
import type { AdvisorySources } from "../../supplychain/sources.ts";
import type { FailedCheck } from "../types.ts";

export const FEATURE_CHECKS: Readonly<Record<"namedPin" | "halfInstalled", Check>> = {
  namedPin: defineCheck({
    id: "deps.named-pin",
    severity: "high",
    title: "An optional feature pins a known-malicious release",
    summary: "hermes deps refuses to install it, but Hermes Agent's own installer may not.",
    remediation: [
      "Do not use the feature until its pin has moved, and set security.allow_lazy_installs to false meanwhile.",
    ],
  }),
  halfInstalled: defineCheck({
    id: "deps.half-installed",
    severity: "low",
    title: "An optional feature is half installed",
    summary: "An install was cut short, or a package that the feature needs was removed.",
    remediation: ["Finish it with hermes deps install FEATURE."],
  }),
};

/** Finds optional features that pin malware or are half installed. Only local sources are asked, as no pin need be installed. */
export async function examineFeatures(where: RunContext, sources: AdvisorySources): Promise<FailedCheck[]> {
  const venv = findDestination(undefined, where);
  const features = allFeatures();
  const pins = features.flatMap(({ name: feature, pins }) =>
    pins.map((pin): Package & { feature: string } => ({
      ecosystem: "PyPI",
      name: pin.name,
      version: versionOf(pin),
      origin: "registry",
      feature,
    })),
  );
  const { advisoriesFor } = await sources.lookUp(pins);
  const path = venv?.root ?? where.home.profile;
  const named = pins.flatMap((pin) =>
    advisoriesFor(pin).map(({ id, aliases }): FailedCheck => {
      const check = { ...FEATURE_CHECKS.namedPin, aliases: [id, ...aliases] };
      const detail = `pins ${spelled(pin)}, which ${id} names`;
      return { check, kind: "host", about: pin.feature, detail, path, package: pin };
    }),
  );
  if (!venv) return named;

  const check = FEATURE_CHECKS.halfInstalled;
  const half = (about: string, detail: string): FailedCheck => ({ check, kind: "host", about, detail, path });
  if (existsSync(pendingFolder(venv))) return [...named, half("venv", "has an install that was cut short")];
  const present = packagesOf(venv);
  const incomplete = features.flatMap((feature) => {
    const { pins } = statusOf(feature, present);
    const lacking = pins.filter((each) => each.state !== "installed").map(({ pin }) => pin.spec);
    return isHalfInstalled(feature, present) ? [half(feature.name, `lacks all or part of ${lacking.join(", ")}`)] : [];
  });
  return [...named, ...incomplete];
}
