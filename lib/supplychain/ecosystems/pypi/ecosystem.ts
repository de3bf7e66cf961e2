import type { EcosystemDefinition, VersionOrder } from "../definition.ts";
import { foldedName, leadingNumbers, unchanged } from "../definition.ts";
import { pep440 } from "./_pep440.ts";
import { condaEnvironment, condaLock } from "./formats/conda.ts";
import { hermesPlugin } from "./formats/hermes-plugin.ts";
import { pdmLock } from "./formats/pdm-lock.ts";
import { pipfile } from "./formats/pipfile.ts";
import { pipfileLock } from "./formats/pipfile-lock.ts";
import { pixiLock, pixiToml } from "./formats/pixi.ts";
import { poetryLock } from "./formats/poetry-lock.ts";
import { pylock } from "./formats/pylock.ts";
import { pyproject } from "./formats/pyproject.ts";
import { requirements } from "./formats/requirements.ts";
import { pythonScript } from "./formats/script.ts";
import { setupCfg } from "./formats/setup-cfg.ts";
import { setupPy } from "./formats/setup-py.ts";
import { uvLock } from "./formats/uv-lock.ts";

const PEP_440: VersionOrder = {
  read: (version) => (pep440().valid(version) ? version : leadingNumbers(version))?.replace(/\+.*/, ""),
  compare: (a, b) => pep440().compare(a, b),
};

function canonicalPep440(version: string): string {
  const parsed = pep440().parse(version.trim());
  if (!parsed) return version;
  const release = parsed.release.slice(0, Math.max(1, parsed.release.findLastIndex((part) => part !== 0) + 1));
  const suffixes = [parsed.pre, parsed.post, parsed.dev].flatMap((suffix) => (suffix ? [suffix.join("")] : []));
  return `${parsed.epoch}!${[...release, ...suffixes].join(".")}`;
}

export const PYPI: EcosystemDefinition = {
  canonicalName: foldedName,
  canonicalVersion: canonicalPep440,
  isRelease: (version) => /^v?\d/.test(version),
  order: PEP_440,
  osvNames: (name) => [foldedName(name)],
  purl: { types: ["pypi"], pathOf: foldedName, nameOf: unchanged },
  formats: [
    uvLock,
    poetryLock,
    pdmLock,
    pipfileLock,
    pylock,
    pyproject,
    pipfile,
    requirements,
    condaLock,
    condaEnvironment,
    pixiLock,
    pixiToml,
    setupPy,
    setupCfg,
    pythonScript,
    hermesPlugin,
  ],
  installedFormat: "site-packages",
  managers: () => (require("./managers.ts") as typeof import("./managers.ts")).PYTHON_MANAGERS,
};
