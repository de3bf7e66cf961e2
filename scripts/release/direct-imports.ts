// Compiled ahead of time, importing a mod.ts runs every file that it re-exports, which slows every start.
// So the compiler gets a copy of the source in which each import names the file that declares it. Lines stay where they are.
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { remembered } from "../../lib/platform/mod.ts";

const RE_EXPORT = /^export (?:\*|(?:type )?\{([^}]*)\}) from "([^"]+)";/gm;
const DECLARATION = /^export (?:async )?(?:const|function\*?|class|type|interface) (\w+)/gm;
const BARREL_IMPORT = /^import \{([^}]*)\} from "([^"]*\/mod\.ts)";/gm;

/** Each item between braces, such as `type A` or `a as b`, with the name that it refers to. */
function itemsOf(list: string): { item: string; name: string }[] {
  return [...list.matchAll(/(?:type )?(\w+)(?: as \w+)?/g)].map(([item, name = ""]) => ({ item, name }));
}

/** For each export of a file, the file that declares it. */
function originsIn(file: string, cached: (file: string) => Map<string, string>): Map<string, string> {
  const text = readFileSync(file, "utf8");
  const declared = [...text.matchAll(DECLARATION)].map(([, name = ""]): [string, string] => [name, file]);
  const passedOn = [...text.matchAll(RE_EXPORT)].flatMap(([, list, from = ""]) => {
    const names = list === undefined ? undefined : itemsOf(list).map(({ name }) => name);
    return [...cached(join(dirname(file), from))].filter(([name]) => names?.includes(name) ?? true);
  });
  return new Map([...declared, ...passedOn]);
}

/** Copies cmd/ and lib/ from `root` to `folder`, with direct imports. An import that cannot be followed stays as it is. */
export function copyWithDirectImports(root: string, folder: string): void {
  for (const name of ["cmd", "lib", "package.json", "tsconfig.json"])
    cpSync(join(root, name), join(folder, name), { recursive: true });
  const origins: (file: string) => Map<string, string> = remembered((file) => originsIn(file, origins));
  for (const file of new Bun.Glob("{cmd,lib}/**/*.ts").scanSync({ cwd: folder, absolute: true })) {
    const direct = (statement: string, list: string, from: string): string => {
      const barrel = join(dirname(file), from);
      const imports = itemsOf(list).map(({ item, name }) => {
        const origin = relative(dirname(file), origins(barrel).get(name) ?? barrel).replaceAll("\\", "/");
        return `import ${item.startsWith("type ") ? `type { ${item.slice(5)} }` : `{ ${item} }`} from "./${origin}";`;
      });
      return imports.join(" ") + statement.replace(/[^\n]/g, "");
    };
    writeFileSync(file, readFileSync(file, "utf8").replace(BARREL_IMPORT, direct));
  }
}
