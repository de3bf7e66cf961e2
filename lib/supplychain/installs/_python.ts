// The parts of files that a Python installer is pointed at: a dependency group, and a script's inline metadata.

import { causeOf } from "../../platform/errors.ts";
import { statOf } from "../../platform/paths.ts";
import { MIB, readBytes, textFrom } from "../../platform/read.ts";
import { pathOf } from "../../shell/words.ts";
import { readGroup, readInlineMetadata } from "../ecosystems/pypi/formats/pyproject.ts";
import type { Listing, Problem, Source } from "../inventory/types.ts";
import { folderOf } from "./_project.ts";
import type { InstallPlan } from "./plan.ts";

const MAX_BYTES = 16 * MIB;

/** What was read, and what could not be. */
export interface Excerpts {
  readonly sources: readonly Source[];
  readonly problems: readonly Problem[];
}

export function groupsOf(plan: InstallPlan): Excerpts[] {
  return (plan.groups ?? []).flatMap(({ path, name }) => excerpts(plan, path, (text) => readGroup(text, name)));
}

/** The inline metadata of a script. Empty if it has none. */
export function metadataOf(plan: InstallPlan, script: string | undefined): Excerpts[] {
  return script === undefined ? [] : excerpts(plan, script, readInlineMetadata);
}

/** Reads a file as it is on the disk, and as an earlier step or a pipe gives it. */
function excerpts(plan: InstallPlan, file: string, read: (text: string) => Listing | undefined): Excerpts[] {
  const { stdin, writtenInputs, isRemote } = plan.call;
  const path = pathOf(file === "-" ? (stdin?.file?.text ?? file) : file, folderOf(plan));
  const given = [...(file === "-" ? [stdin?.text ?? ""] : []), ...(file.endsWith(".toml") ? [] : writtenInputs)];
  const onDisk = !isRemote && statOf(path)?.isFile() ? [() => textFrom(readBytes(path, MAX_BYTES))] : [];
  return [...onDisk, ...given.map((text) => () => text)].flatMap((text): Excerpts[] => {
    try {
      const listing = read(text().replaceAll("\r\n", "\n"));
      if (!listing) return [];
      const source: Source = { ...listing, path, format: "pyproject", ecosystem: "PyPI", role: "manifest" };
      return [{ sources: [source], problems: (listing.problems ?? []).map((message) => ({ path, message })) }];
    } catch (error) {
      return [{ sources: [], problems: [{ path, message: causeOf(error) }] }];
    }
  });
}
