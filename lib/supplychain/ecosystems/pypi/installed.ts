import { existsSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import * as v from "valibot";
import { check, parseJson, TableSchema } from "../../../platform/data.ts";
import { MIB, namesIn, readTextIfPresent } from "../../../platform/read.ts";
import { lineCounter } from "../../inventory/lines.ts";
import type { InstalledPackage } from "../../inventory/types.ts";
import type { Origin } from "../../package.ts";
import { addressOrigin, pythonPackage } from "./requirement.ts";

/** The record of an installed distribution: a folder, or for old installs a single file. */
export const DISTRIBUTION: RegExp = /\.(?:dist-info|egg-info|egg)$/i;

/** Folders that hold installed distributions and their code, and no project's files. */
export const SITE_FOLDER: RegExp = /^(?:site|dist)-packages$/;

const METADATA_FILES: Readonly<Record<string, string>> = {
  "dist-info": "METADATA",
  "egg-info": "PKG-INFO",
  egg: "EGG-INFO/PKG-INFO",
};

/** PEP 610: present only if the package did not come from an index. */
const DirectUrl = v.object({ url: v.string(), vcs_info: v.optional(TableSchema) });

/** The name and version that a record's own name states. */
export function namedInRecord(record: string): [name: string, version: string | undefined] {
  const [, name = "", version] =
    /^(.*?)(?:-(\d[^-]*)(?:-.*)?)?$/.exec(basename(record).replace(DISTRIBUTION, "")) ?? [];
  return [name, version];
}

/** Reads one record. Its name stands in for metadata that an interrupted install never wrote. */
export function readDistribution(record: string): InstalledPackage {
  const kind = record.slice(record.lastIndexOf(".") + 1).toLowerCase();
  const isSingleFile = kind === "egg-info" && statSync(record).isFile();
  const path = isSingleFile ? record : join(record, METADATA_FILES[kind] ?? "");
  const text = readTextIfPresent(path, 16 * MIB);
  const headers = text?.slice(0, text.search(/\n\r?\n|$/)) ?? "";
  const [recordName, recordVersion] = namedInRecord(record);
  const name = /^Name:[ \t]*(\S+)/im.exec(headers)?.[1] ?? recordName;
  const version = /^Version:[ \t]*(\S+)/im.exec(headers);
  return {
    ...pythonPackage(name, version?.[1] ?? recordVersion, originOf(record, kind, recordVersion)),
    path: text === undefined ? record : path,
    line: lineCounter(headers)(version?.index ?? 0),
  };
}

function originOf(record: string, kind: string, recordVersion: string | undefined): Origin {
  // setuptools leaves an unversioned egg-info in the source tree that it builds.
  if (kind === "egg-info" && recordVersion === undefined && !SITE_FOLDER.test(basename(dirname(record))))
    return "local";
  const text = readTextIfPresent(join(record, "direct_url.json"), MIB);
  if (text === undefined) return "registry";
  const { url, vcs_info } = check(DirectUrl, parseJson(text), "direct_url.json");
  return vcs_info ? "git" : addressOrigin(url);
}

/** The folders of an environment that hold its packages. A `pip install --target` folder is its own. */
export function siteFoldersOf(environment: string): string[] {
  const versioned = ["lib", "lib64"].flatMap((lib) =>
    namesIn(join(environment, lib))
      .filter((name) => /^(?:python|pypy)/.test(name))
      .map((name) => join(environment, lib, name, "site-packages")),
  );
  const folders = [...versioned, join(environment, "Lib", "site-packages")].filter((folder) => existsSync(folder));
  return folders.length === 0 && existsSync(environment) ? [environment] : folders;
}
