import { resolve } from "node:path";
import { sourceLine } from "../../../lib/doctor/report/sources.ts";
import { Failure, failingAs, UsageError } from "../../../lib/platform/errors.ts";
import { saveOutput } from "../../../lib/platform/output-file.ts";
import { byteSize } from "../../../lib/platform/prose.ts";
import { printable, printableJson } from "../../../lib/platform/terminal.ts";
import { exportSnapshot } from "../../../lib/supplychain/feed/export.ts";
import { type Command, defineCommand, EXIT, JSON_FLAG } from "../../cli/command.ts";
import { isStdout, print, STDOUT, writeAll } from "../../cli/output.ts";
import { sourcesFor } from "../../cli/sources.ts";

export const exportCommand: Command = defineCommand({
  description: "Write the feed and your team's advisories as one small snapshot, for advisories update --from",
  flags: { output: { alias: "o", valueHint: "FILE", description: "The file to write" }, ...JSON_FLAG },
  examples: ["advisories export -o advisories.snapshot"],
  async run({ flags: { output, json } }, context) {
    if (!output || output === "-") throw new UsageError("name the file to write with -o FILE");
    const sources = await sourcesFor(context);
    const snapshot = exportSnapshot(sources, context.now);
    if (isStdout(output)) return writeAll(STDOUT, snapshot) ? EXIT.ok : EXIT.failed;
    const path = resolve(context.cwd, output);
    failingAs(Failure, `could not write ${path}`, () => saveOutput(path, snapshot, 0o644));
    const held = sources.ages.filter(({ name }) => name !== "catalog");
    const lines = held.map((age) => `\n  ${sourceLine(age, context.now)}`);
    print(
      json
        ? printableJson({ schema: 1, path, bytes: snapshot.length, sources: held }, 2)
        : `Wrote ${printable(output)} (${byteSize(snapshot.length)}).${lines.join("")}`,
    );
    return EXIT.ok;
  },
});
