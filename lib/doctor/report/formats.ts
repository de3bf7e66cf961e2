import type { Report } from "../types.ts";
import { renderJson } from "./json.ts";
import { renderText } from "./text.ts";
import type { View } from "./view.ts";

/** The renderer of each format. Those for CI are loaded only when they are asked for. */
export const REPORT_FORMATS = {
  text: () => renderText,
  json: () => renderJson,
  sarif: async () => (await import("./sarif.ts")).renderSarif,
  github: async () => (await import("./github.ts")).renderGithub,
  gitlab: async () => (await import("./gitlab.ts")).renderGitlab,
  markdown: async () => (await import("./markdown.ts")).renderMarkdown,
} as const satisfies Record<string, () => Render | Promise<Render>>;

type Render = (report: Report, view: View) => string;
