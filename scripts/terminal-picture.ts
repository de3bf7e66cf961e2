// Draws the README's picture from what the compiled binary prints on a terminal: npm run docs. A test fails while it is stale.
import { cpSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buildHermesIfChanged, DIST, PROJECT_ROOT } from "./release/compile.ts";

export const PICTURE: string = join(PROJECT_ROOT, "docs/terminal.svg");

/** These only read. `--quiet` leaves out the catalog's age, which changes every day. */
const COMMANDS: readonly string[] = [
  "hermes doctor --quiet examples/compromised",
  "hermes check command 'cd app && git reset --hard'",
];

const COLUMNS = 100;
const [CELL_WIDTH, LINE_HEIGHT, MARGIN] = [8, 17, 16];

/** The class for each colour code that hermes prints, and the code that ends it. */
const STYLES: ReadonlyMap<string, { readonly name: string; readonly end: string }> = new Map([
  ["1", { name: "bold", end: "22" }],
  ["2", { name: "dim", end: "22" }],
  ["31", { name: "red", end: "39" }],
  ["32", { name: "green", end: "39" }],
  ["33", { name: "yellow", end: "39" }],
  ["36", { name: "cyan", end: "39" }],
]);

const CSS = `text { font-family: Menlo, Consolas, "DejaVu Sans Mono", monospace; font-size: 13px; fill: #d8dee9; white-space: pre }
.bold { font-weight: bold } .dim { fill: #939cab } .red { fill: #ff7b72 } .green { fill: #7ee787 }
.yellow { fill: #e3b341 } .cyan { fill: #79c0ff }`;

/** Runs the commands with `binary` in an empty home, and returns the screen as SVG. */
export async function terminalPicture(binary: string): Promise<string> {
  const home = mkdtempSync(join(tmpdir(), "hermes-picture-"));
  try {
    cpSync(join(PROJECT_ROOT, "examples"), join(home, "examples"), { recursive: true });
    symlinkSync(binary, join(home, "hermes"));
    const screens: string[] = [];
    for (const command of COMMANDS) screens.push(`\x1b[32m$\x1b[39m ${command}\n${await screenOf(command, home)}`);
    return drawn(screens.join("\n\n").split("\n"));
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}

async function screenOf(command: string, home: string): Promise<string> {
  const chunks: Uint8Array[] = [];
  const closed = Promise.withResolvers<void>();
  const child = Bun.spawn(["/bin/sh", "-c", command], {
    cwd: home,
    env: { HOME: home, PATH: home, TERM: "xterm", HERMES_OFFLINE: "1", HERMES_MANAGED_DIR: join(home, "managed") },
    terminal: { cols: COLUMNS, data: (_, data) => void chunks.push(data.slice()), exit: () => closed.resolve() },
  });
  await Promise.all([child.exited, closed.promise]);
  child.terminal?.close();
  // On a slow machine a progress line comes and goes. Only what follows a line's last erasure stays on the screen.
  const lines = Buffer.concat(chunks).toString().trimEnd().split("\r\n");
  return lines.map((line) => line.split("\r\x1b[K").at(-1)).join("\n");
}

function drawn(lines: readonly string[]): string {
  const [width, height] = [COLUMNS * CELL_WIDTH + 2 * MARGIN, lines.length * LINE_HEIGHT + 2 * MARGIN];
  const rows = lines.flatMap((line, row) =>
    line ? `<text x="${MARGIN}" y="${MARGIN + (row + 1) * LINE_HEIGHT - 4}">${spansOf(line)}</text>\n` : [],
  );
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" xml:space="preserve">
<title>hermes in a terminal</title>
<style>${CSS}</style>
<rect width="100%" height="100%" rx="8" fill="#161b22"/>
${rows.join("")}</svg>
`;
}

function spansOf(line: string): string {
  const [plain = "", ...styled] = line.split("\x1b[");
  let codes: string[] = [];
  const spans = styled.map((part) => {
    const [, code, text] = /^(\d+)m(.*)/s.exec(part) ?? [];
    if (code === undefined || text === undefined) throw new Error(`Cannot draw ${JSON.stringify(line)}`);
    codes = STYLES.has(code) ? [...codes, code] : codes.filter((each) => STYLES.get(each)?.end !== code);
    const classes = codes.map((each) => STYLES.get(each)?.name).join(" ");
    return classes && text ? `<tspan class="${classes}">${Bun.escapeHTML(text)}</tspan>` : Bun.escapeHTML(text);
  });
  return Bun.escapeHTML(plain) + spans.join("");
}

if (import.meta.main) {
  buildHermesIfChanged();
  writeFileSync(PICTURE, await terminalPicture(join(DIST, "hermes")));
}
