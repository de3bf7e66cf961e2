/** A file per output format. */

import type { Report } from "../types.ts";
import { renderJson } from "./json.ts";
import { renderText } from "./text.ts";
import type { View } from "./view.ts";

export { sourceLine } from "./sources.ts";
export type { View };

export const REPORT_FORMATS = {
  text: renderText,
  json: renderJson,
} as const satisfies Record<string, (report: Report, view: View) => string>;
