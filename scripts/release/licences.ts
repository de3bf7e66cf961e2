import { type Library, lockedPackage } from "./materials.ts";

/** The text of THIRD-PARTY-LICENSES.txt. */
export function renderLicences(libraries: readonly Library[]): string {
  const bun = lockedPackage("bun");
  const runtime = `The executable contains the Bun runtime, which is under the MIT licence. Bun in turn
contains JavaScriptCore and TinyCC, under the GNU LGPL, and other libraries. They and
their licences are listed, with the steps to build a changed Bun, in
https://github.com/oven-sh/bun/blob/bun-v${bun.version}/LICENSE.md

hermes' whole source is under the MIT licence, so it can be compiled with such a Bun:
run scripts/embed-catalog.ts and then scripts/release/build.ts with it.`;
  const sections = [
    section(`Bun ${bun.version}`, runtime),
    ...libraries.map(({ name, version, licence, texts }) =>
      section(
        `${name} ${version} (${licence})`,
        texts.join("\n") ||
          `The package ships no licence file. The text is at https://spdx.org/licenses/${licence}.html`,
      ),
    ),
  ];
  return `${["The hermes executable contains the software below.", ...sections].join("\n\n\n")}\n`;
}

function section(title: string, body: string): string {
  return `${title}\n${"=".repeat(title.length)}\n\n${body.replaceAll("\r\n", "\n").trimEnd()}`;
}
