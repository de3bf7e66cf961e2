// Outside a project, Bun and Deno fetch whatever a program imports.

import { dirname, extname, join } from "node:path";
import { quietly } from "../../platform/errors.ts";
import { statOf } from "../../platform/paths.ts";
import { MIB, readText } from "../../platform/read.ts";

/** Past this many files, the worse case is assumed. */
const MAX_FILES = 50;
const ENDINGS = ["", ".ts", ".tsx", ".js", ".jsx", "/index.ts", "/index.js"];

/** Whether a program, or a file of its own that it imports, imports a package. */
export function importsPackage(entry: string): boolean {
  const { isBuiltin }: typeof import("node:module") = require("node:module");
  const files = new Set([entry]);
  for (const file of files) {
    for (const specifier of importsIn(file)) {
      if (isBuiltin(specifier) || /^(?:bun$|bun:|node:)/.test(specifier)) continue;
      if (!specifier.startsWith(".") || files.size > MAX_FILES) return true;
      const stem = join(dirname(file), specifier);
      const candidates = [...ENDINGS.map((ending) => stem + ending), stem.replace(/\.js$/, ".ts")];
      files.add(candidates.find((path) => statOf(path)?.isFile()) ?? stem);
    }
  }
  return false;
}

function importsIn(file: string): string[] {
  if (!/\.[cm]?[jt]sx?$/.test(file)) return [];
  const transpiler = new Bun.Transpiler({ loader: /^\.[cm]?ts$/.test(extname(file)) ? "ts" : "tsx" });
  const imports = quietly(() => transpiler.scanImports(readText(file, 16 * MIB).replace(/^#!.*/, "")));
  return imports?.map(({ path }) => path) ?? [];
}
