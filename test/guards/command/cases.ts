// Model-labelled commands, a file for each family, under the verdict that they should get in smart mode.
// They are only ever classified. One to a line; ⏎ stands for a line break.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

const FOLDER = join(import.meta.dir, "cases");

export const CASES = readdirSync(FOLDER)
  .sort()
  .flatMap((file) =>
    readFileSync(join(FOLDER, file), "utf8")
      .split("\n\n")
      .map((section) => {
        const [heading, ...lines] = section.trim().split("\n");
        return { file, verdict: heading.slice(1, -1), texts: lines.map((line) => line.replaceAll("⏎", "\n")) };
      }),
  );
