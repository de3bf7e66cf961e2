import { displayPath } from "../../platform/paths.ts";
import { columns } from "../../platform/prose.ts";
import { printable, printableJson } from "../../platform/terminal.ts";
import type { ListedPackage } from "../collect/listing.ts";
import type { Survey } from "../collect/types.ts";
import { windowText } from "./_common.ts";
import { renderCycloneDx } from "./cyclonedx.ts";
import { placed, stampOf } from "./json.ts";
import type { Provenance } from "./view.ts";

interface PackageList extends Pick<Survey, "problems" | "ignored" | "excluded"> {
  readonly packages: readonly ListedPackage[];
  readonly unread: Survey["problems"];
}

type Render = (list: PackageList, view: Provenance) => string;

/** The renderer of each format of `inventory`. */
export const INVENTORY_FORMATS: Readonly<Record<"text" | "json" | "cyclonedx", Render>> = {
  text({ packages }, { cwd }) {
    const rows = packages.map(({ ecosystem, name, version, origin, path, line, windows = [] }) => {
      const place = displayPath(path, cwd) + (line === null ? "" : `:${line}`);
      const periods = windows.map((window) => `  ${windowText(window)}`).join(";");
      return [ecosystem, name, version ?? "-", origin, place + periods].map(printable);
    });
    return columns(rows).join("\n");
  },
  json({ packages, problems, unread, ignored, excluded }, view) {
    const shown = (path: string): string => displayPath(path, view.cwd);
    const json = {
      schema: 1,
      ...stampOf(view),
      packages: packages.map((each) => ({
        ...placed(each, view),
        windows: each.windows?.map((window) => ({ ...window, path: shown(window.path) })),
      })),
      problems: problems.map((problem) => placed(problem, view)),
      unread: unread.map((each) => placed(each, view)),
      ignored: ignored.map(shown),
      excluded: excluded?.map(shown),
    };
    return printableJson(json, 2);
  },
  cyclonedx({ packages, problems, unread, ignored, excluded = [] }, view) {
    const shortened = <T extends { path: string }>(item: T): T => ({ ...item, path: displayPath(item.path, view.cwd) });
    const skipped = [...ignored, ...excluded].map((path) => displayPath(path, view.cwd));
    return renderCycloneDx(packages.map(shortened), [...problems, ...unread].map(shortened), view.version, skipped);
  },
};
