// Results go to stdout, and everything else to stderr. process.stdout is never touched: loading it takes longer than a scan.
import { fstatSync, statSync, writeSync } from "node:fs";
import type { LogObject } from "consola/core";
import { NO_HOME } from "../../lib/config/home.ts";
import type { Env } from "../../lib/platform/env.ts";
import { causeOf, errorCode, Failure } from "../../lib/platform/errors.ts";
import { lazy } from "../../lib/platform/lazy.ts";
import { type Palette, palette, printable } from "../../lib/platform/terminal.ts";
import { redact } from "../../lib/redact/redact.ts";

export const STDOUT = 1;
export const STDERR = 2;

/** Whether an output's name stands for stdout. Reopening it would fail on a socket, and empty a file that the shell appends to. */
export function isStdout(file: string): boolean {
  return ["-", "/dev/stdout", "/dev/fd/1"].includes(file);
}

/** Whether a descriptor is a terminal. Pipes, files and /dev/null are ruled out first, as node:tty is slow to load. */
export function isTerminal(fd: number): boolean {
  try {
    const stats = fstatSync(fd);
    if (!stats.isCharacterDevice() || stats.rdev === statSync("/dev/null", { throwIfNoEntry: false })?.rdev)
      return false;
  } catch {
    return false;
  }
  const tty: typeof import("node:tty") = require("node:tty");
  return tty.isatty(fd);
}

/** Whether to colour what goes to a descriptor. */
export function wantsColour(fd: number, env: Env): boolean {
  return !env.NO_COLOR && env.TERM !== "dumb" && isTerminal(fd);
}

/** Writes all of `data`. Returns false if the reader has left, as `head` does; a full disk is an error. */
export function writeAll(fd: number, data: string | Uint8Array): boolean {
  const bytes = typeof data === "string" ? Buffer.from(data) : data;
  for (let done = 0; done < bytes.length; ) {
    try {
      done += writeSync(fd, bytes, done);
    } catch (error) {
      if (errorCode(error) === "EAGAIN") Bun.sleepSync(1);
      else if (errorCode(error) === "EPIPE" || fd === STDERR) return false;
      else throw new Failure(`could not write the output: ${causeOf(error)}`);
    }
  }
  return true;
}

export function print(text: string): void {
  writeAll(STDOUT, `${text}\n`);
}

/** Prints lines that may quote a file or an argument, each made inert. */
export function printLines(lines: string | readonly string[]): void {
  print([lines].flat().map(printable).join("\n"));
}

/** Messages for the person at the terminal. Each is redacted and made inert, since most quote a file or an argument. */
export type Messages = Readonly<Record<"info" | "warn" | "error", (message: string) => void>>;

export function createMessages(env: Env): Messages {
  const consola = lazy(() => {
    const { createConsola }: typeof import("consola/core") = require("consola/core");
    const colours = palette(wantsColour(STDERR, env));
    return createConsola({
      throttle: 0,
      reporters: [{ log: (entry) => void writeAll(STDERR, formatted(entry, colours)) }],
    });
  });
  return {
    info: (message) => consola().info(message),
    warn: (message) => consola().warn(message),
    error: (message) => consola().error(message),
  };
}

function formatted({ type, args }: LogObject, { red, yellow }: Palette): string {
  const labels: Record<string, string> = { error: `${red("error:")} `, warn: `${yellow("warning:")} ` };
  const message = args.join(" ");
  const hint = message.includes(`${NO_HOME}/.hermes`) ? " (this account has no home; set HOME or HERMES_HOME)" : "";
  return `${labels[type] ?? ""}${printable(redact(message + hint))}\n`;
}

/** One self-erasing status line on a terminal's stderr. Work that ends quickly never shows it. */
export interface Progress {
  readonly update: (status: () => string) => void;
  readonly clear: () => void;
}

export function createProgress(env: Env): Progress {
  const enabled = env.TERM !== "dumb" && isTerminal(STDERR);
  let due = performance.now() + 300;
  let shown = false;
  return {
    update: (status) => {
      if (!enabled || performance.now() < due) return;
      [due, shown] = [performance.now() + 100, true];
      // Wrapping is off while it is written, so that a long line can still be erased.
      writeAll(STDERR, `\r\x1b[K\x1b[?7l${printable(status())}\x1b[?7h`);
    },
    clear: () => {
      if (shown) writeAll(STDERR, "\r\x1b[K");
      shown = false;
    },
  };
}
