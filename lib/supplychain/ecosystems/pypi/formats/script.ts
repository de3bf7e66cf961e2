import { causeOf, FormatError } from "../../../../platform/errors.ts";
import { NOTHING } from "../../../inventory/soundness.ts";
import type { Format, Listing } from "../../../inventory/types.ts";
import { readInlineMetadata } from "./pyproject.ts";

/** Any Python file with inline metadata (PEP 723). */
export const pythonScript: Format = {
  name: "python-script",
  ecosystem: "PyPI",
  role: "list",
  fileName: /\.pyw?$/,
  endings: [".py", ".pyw"],
  mark: /# \/\/\/ script/,
  read: readScript,
};

export function readScript(text: string): Listing {
  const start = text.search(/^# \/\/\/ script[ \t]*$/m);
  if (start < 0) return NOTHING;
  // A broken block inside a string is an example or a template, and no fault of the file.
  const isQuoted = (text.slice(0, start).match(/"""|'''/g)?.length ?? 0) % 2 === 1;
  try {
    const listing = readInlineMetadata(text);
    if (!listing) return isQuoted ? NOTHING : { ...NOTHING, unread: ["its script block has no closing # ///"] };
    return isQuoted ? { ...listing, problems: [] } : listing;
  } catch (error) {
    if (isQuoted) return NOTHING;
    throw new FormatError(`its script block: ${causeOf(error)}`);
  }
}
