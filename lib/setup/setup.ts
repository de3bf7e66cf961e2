// Turning every protection on, and off again. A step that fails is named, and the others go on.

import type { Home } from "../config/home.ts";
import { lockFolder } from "../config/home.ts";
import { causeOf } from "../platform/errors.ts";
import { withLock } from "../platform/lock.ts";
import { FEED } from "./_feed.ts";
import { missingFolders, removeEmptyFolders } from "./folders.ts";
import type { Outcome, Protection, SetupSite } from "./protection.ts";
import type { SetupStep } from "./record.ts";
import { setupRecordPath, stepsTaken, updateSteps } from "./record.ts";
import { PROTECTIONS } from "./table.ts";

/** What came of one step. */
export interface StepResult {
  readonly title: string;
  readonly result: Outcome["result"] | "off" | "failed";
  /** For a failure, its cause. */
  readonly notes: readonly string[];
}

/** The protections that this machine can have. */
export function protectionsFor(site: SetupSite): Protection[] {
  return PROTECTIONS.filter(({ isPresent }) => isPresent(site));
}

type TurningSite = Parameters<Protection["turnOn"]>[0];

export async function* turnAllOn(site: TurningSite): AsyncGenerator<StepResult> {
  for (const protection of protectionsFor(site)) {
    const step = (): Promise<Outcome> => turnOneOn(protection, site);
    const { title } = protection;
    try {
      // The feed takes minutes, and has a lock of its own.
      const { result, notes = [] } = await (protection === FEED ? step() : alone(site.home, step));
      yield { title, result, notes };
    } catch (error) {
      yield { title, result: "failed", notes: [causeOf(error)] };
    }
  }
}

/** Runs a step while no other setup does, which would take a half-edited file for the original. */
function alone<T>(home: Home, step: () => Promise<T>): Promise<T> {
  return withLock(`${setupRecordPath(home)}#step`, lockFolder(home), step);
}

async function turnOneOn({ name, file, turnOn, check }: Protection, site: TurningSite): Promise<Outcome> {
  const { home } = site;
  const before = await check({ ...site, isQuick: true }).catch(() => undefined);
  const isOwn = before?.state === "off" && !before.isDeclined;
  const made = file ? missingFolders(file(site)) : [];
  const record = (isOn?: boolean): Promise<void> =>
    updateSteps(home, (steps = []) => {
      const earlier = steps.find((step) => step.name === name && step.profile === home.profile);
      const step = {
        name,
        profile: home.profile,
        isOwn: isOwn || earlier?.isOwn === true,
        isOn: isOn ?? earlier?.isOn ?? false,
        folders: [...new Set([...(earlier?.folders ?? []), ...made])],
      };
      return earlier ? steps.with(steps.indexOf(earlier), step) : [...steps, step];
    });
  // Recorded first, so that a step which is cut short can be undone too.
  await record();
  const outcome = await turnOn(site);
  if (outcome.result !== "skipped") await record(true);
  return outcome;
}

/** The steps that undoing takes back, newest first. What was on before setup ran stays on. */
export function stepsToUndo(home: Home): (SetupStep & { readonly protection: Protection })[] {
  return (stepsTaken(home) ?? []).toReversed().flatMap((step) => {
    const protection = PROTECTIONS.find(({ name }) => name === step.name);
    return protection && step.isOwn && protection !== FEED ? [{ ...step, protection }] : [];
  });
}

export async function* turnAllOff(site: SetupSite): AsyncGenerator<StepResult> {
  const { home } = site;
  const failed: SetupStep[] = [];
  for (const { protection, ...step } of stepsToUndo(home)) {
    const { title, turnOff } = protection;
    try {
      const notes = await alone(home, () => turnOff({ ...site, home: { ...home, profile: step.profile } }));
      removeEmptyFolders(step.folders);
      yield { title, result: "off", notes };
    } catch (error) {
      failed.unshift(step);
      yield { title, result: "failed", notes: [causeOf(error)] };
    }
  }
  if (stepsTaken(home)) await updateSteps(home, () => (failed.length > 0 ? failed : undefined));
}
