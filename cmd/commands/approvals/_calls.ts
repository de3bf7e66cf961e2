// How a stopped call is shown. Every row that an agent wrote stands behind a margin, so none can pose as ours.

import type { StoppedCall } from "../../../lib/gate/stopped-call.ts";
import { counted } from "../../../lib/platform/prose.ts";
import { type Palette, printable } from "../../../lib/platform/terminal.ts";

export interface View {
  readonly now: Date;
  readonly colours: Palette;
}

/** With its margin, a row fits a terminal of 80 columns. */
const WIDTH = 72;
const ROWS_IN_LIST = 4;
/** A text with more rows than this may have scrolled out of sight. */
const ROWS_IN_SIGHT = 15;

export function isCutInList({ text }: StoppedCall): boolean {
  return textRows(text).length > ROWS_IN_LIST;
}

/** A call under its number: who, when, where, the whole text or its start, and why it was stopped. */
export function callLines(call: StoppedCall, number: number, extent: "whole" | "start", view: View): string[] {
  const { bold, dim, yellow } = view.colours;
  const rows = textRows(call.text);
  const shown = extent === "whole" ? rows : rows.slice(0, ROWS_IN_LIST);
  const notes = [
    shown.length < rows.length && `… and ${counted(rows.length - shown.length, "more line")}; pick it to see all first`,
    shown.length > ROWS_IN_SIGHT && `That is ${shown.length} lines. Scroll up to read them all.`,
    call.isMasked && "What looks like a secret is masked here. The call uses the real value.",
  ];
  return [
    `${bold(`${number}. ${printable(call.agent)}`)}, ${ago(call.time, view.now)}`,
    ...labelled("Wants to", call.act),
    ...labelled("In", call.folder),
    ...shown.map(({ margin, row }) => `   ${dim(margin)} ${bold(row)}`),
    ...notes.flatMap((note) => (note ? `   ${yellow(note)}` : [])),
    ...call.reasons.flatMap(({ rule, message }) => labelled("Stopped:", `${message} [${rule}]`)),
  ];
}

/** The rows of a text. `|` starts one of its lines, and `:` goes on with a line that was too wide. */
function textRows(text: string): { margin: string; row: string }[] {
  return text.split("\n").flatMap((line) => rowsOf(line, WIDTH).map((row, at) => ({ margin: at ? ":" : "|", row })));
}

function labelled(label: string, text: string): string[] {
  return rowsOf(text, WIDTH + 1 - label.length).map((row, at) => `   ${at ? " ".repeat(label.length) : label} ${row}`);
}

/** Makes a line inert and breaks it into rows, after a space where it can. No character is dropped. */
function rowsOf(line: string, width: number): string[] {
  const rows: string[] = [];
  let row = "";
  for (const character of printable(line)) {
    if (Bun.stringWidth(row + character) > width) {
      const end = row.lastIndexOf(" ") + 1 || row.length;
      rows.push(row.slice(0, end));
      row = row.slice(end);
    }
    row += character;
  }
  return [...rows, row];
}

function ago(time: string, now: Date): string {
  const minutes = Math.floor((now.getTime() - Date.parse(time)) / 60_000);
  if (minutes < 1) return "just now";
  return `${minutes < 60 ? counted(minutes, "minute") : counted(Math.floor(minutes / 60), "hour")} ago`;
}
