// Shell, Python and Node files.

import { closeSync, constants, openSync, readSync } from "node:fs";
import { quietly } from "../../../platform/errors.ts";
import { codeOf } from "../../../shell/interpreters.ts";
import type { Invocation, Language, Word } from "../../../shell/types.ts";
import { literal, pathOf, programName } from "../../../shell/words.ts";
import { destructiveCalls } from "./_calls.ts";
import { inputFiles, isFile, type Source, type SourceFinder, scriptText } from "./_source.ts";
import { INSTALLED } from "./starters.ts";

export const programFiles: SourceFinder = (call, home) => {
  if (call.isRemote || call.code?.text !== undefined) return [];
  return filesOf(call).flatMap(({ file, cwd, language: given }): Source[] => {
    const path = pathOf(file.text, cwd);
    if (INSTALLED.test(path) || !isFile(path)) return [];
    const language = given ?? languageOf(path);
    const at = call.argv.indexOf(file);
    const source = { path, folder: call.cwd, parameters: at < 0 ? afterDashes(call) : call.argv.slice(at + 1) };
    if (language === "shell") return [{ ...source, stepsIn: (text) => [{ text, line: 1, spansLines: true }] }];
    if (language !== "python" && language !== "javascript") return [];
    return [{ ...source, stepsIn: (text) => destructiveCalls(text, language, { home, path }) }];
  });
};

/** Whether a call runs a file that is there, in a language and of a size that is read. */
export function isReadable(call: Invocation, home: string): boolean {
  return programFiles(call, home).some(({ path }) => scriptText(path) !== undefined);
}

function afterDashes({ argv, args }: Invocation): readonly Word[] {
  return args.includes("--") ? argv.slice(args.indexOf("--") + 2) : [];
}

/** The files that a call runs. One that is started by its path has no language yet. */
function filesOf(call: Invocation): { file: Word; cwd: string; language?: Language }[] {
  const { program, argv, code, cwd } = call;
  const [name] = argv;
  const named =
    program === "deno" || program === "bun" || program === "tsx"
      ? argv.find(({ text }) => /\.[cm]?[jt]sx?$/.test(text))
      : undefined;
  if (named && /^(?:run|watch|-.*)$|\./.test(call.args[0] ?? "")) return [{ file: named, cwd, language: "javascript" }];
  if (code?.from === "file" && code.file) return [{ file: code.file, cwd, language: code.language }];
  if (code) return inputFiles(call).map((input) => ({ ...input, language: code.language }));
  const isByUv = call.launcher?.program === "uv" && program.endsWith(".py");
  if (name && isByUv) return [{ file: name, cwd, language: "python" }];
  return name?.text.includes("/") ? [{ file: name, cwd }] : [];
}

/** The language that a file's first line names. A shell runs a text file that names none. */
function languageOf(path: string): Language | undefined {
  const head = quietly(() => headOf(path));
  if (head === undefined || head.includes("\0")) return undefined;
  if (!head.startsWith("#!")) return /\.(?!(?:ba|z)?sh$)\w+$/.test(path) ? undefined : "shell";
  const names = (head.slice(2).split("\n", 1)[0] ?? "").trim().split(/\s+/).map(programName);
  if (names.includes("uv")) return "python";
  return names.map((name) => codeOf(name, [literal(path)], undefined)?.language).find(Boolean);
}

function headOf(path: string): string {
  const fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    const bytes = Buffer.alloc(256);
    return bytes.toString("latin1", 0, readSync(fd, bytes));
  } finally {
    closeSync(fd);
  }
}
