import { FormatError } from "../../../platform/errors.ts";
import { elementsAt } from "../../../platform/xml.ts";
import type { Format } from "../../inventory/types.ts";
import { declaredListing } from "../../inventory/written.ts";
import { xmlRoot } from "../../inventory/xml-files.ts";
import { artifact } from "./_artifact.ts";

/** `group:artifact:version`, and since Gradle 7 `=configurations`. A flat folder's jar has no group. */
const LOCKED = /^([^\s:=]*:[^\s:=]+):([^\s=]*)(?:\s*=[^:]*)?$/;

export const gradleLockfile: Format = {
  name: "gradle-lockfile",
  ecosystem: "Maven",
  role: "lock",
  fileName: /\.lockfile$/,
  endings: [".lockfile"],
  path: /gradle\.lockfile$|\/(?:dependency-locks|gradle)\/[^/]+$/,
  read(text, path) {
    if (text.trim() === "") throw new FormatError("empty, which no lockfile that Gradle writes is");
    const rows = text.split("\n").map((row) => row.trim());
    const declared = rows.flatMap((row, index) => {
      if (/^(?:$|#|empty=[^:]*$)/.test(row)) return [];
      const [, name, version] = LOCKED.exec(row) ?? [];
      if (!name) throw new FormatError(`line ${index + 1} is not group:artifact:version, or is cut short`);
      return [{ ...artifact(name, version), line: index + 1 }];
    });
    return declaredListing(declared, path);
  },
};

export const gradleVerification: Format = {
  name: "gradle-verification",
  ecosystem: "Maven",
  role: "list",
  endings: ["verification-metadata.xml"],
  read(text, path) {
    const components = elementsAt(xmlRoot(text, "verification-metadata"), "components/component");
    const declared = components.map(({ attributes: { group, name, version }, line }) => {
      if (group === undefined || !name) throw new FormatError(`the component at line ${line} lacks its group or name`);
      return { ...artifact(`${group}:${name}`, version), line };
    });
    return declaredListing(declared, path);
  },
};
