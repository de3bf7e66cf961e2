import { isAbsolute } from "node:path";
import { Failure } from "../../../lib/platform/errors.ts";
import { displayPath } from "../../../lib/platform/paths.ts";
import { columns, counted } from "../../../lib/platform/prose.ts";
import { printableJson } from "../../../lib/platform/terminal.ts";
import { feedPath } from "../../../lib/supplychain/osv/feed.ts";
import type { Updated } from "../../../lib/supplychain/osv/update.ts";
import { ECOSYSTEMS, type Ecosystem, ecosystemNamed } from "../../../lib/supplychain/package.ts";
import { type Command, defineCommand, EXIT, JSON_FLAG, notOneOf } from "../../cli/command.ts";
import { configuredSource, feedSourceAt } from "../../cli/feed-source.ts";
import { httpClientFor } from "../../cli/network.ts";
import { createProgress, print } from "../../cli/output.ts";

const MAX_SHOWN_PROBLEMS = 10;

export const update: Command = defineCommand({
  description: "Download OSV's malware records into the local feed; after the first time, only what has changed",
  flags: {
    from: {
      valueHint: "ZIP|DIR|URL",
      description: "Read this archive, folder or mirror. Default: security.osv.export_url",
    },
    ecosystem: { valueHint: "NAME", repeats: true, description: "Download only this ecosystem, such as npm or PyPI" },
    full: { description: "Download everything again, not only the changes" },
    ...JSON_FLAG,
  },
  examples: ["advisories update", "advisories update --from ./all.zip"],
  async run({ flags }, context) {
    const { home, now, cwd, messages } = context;
    const from = flags.from === undefined ? await configuredSource(context) : feedSourceAt(flags.from, cwd, context);
    const ecosystems = flags.ecosystem?.map(requireEcosystem);
    if (ecosystems && (isAbsolute(from) || /\.zip$/i.test(from)))
      messages.warn("--ecosystem only chooses what a mirror is asked for; an archive or a folder is read whole");
    const progress = createProgress(context.env);
    const { updateFeed } = await import("../../../lib/supplychain/osv/update.ts");
    const updated = await updateFeed({
      home,
      now,
      from,
      ecosystems: ecosystems ?? ECOSYSTEMS,
      isFull: flags.full ?? false,
      client: () => httpClientFor(context),
      onProgress: progress.update,
    }).finally(progress.clear);

    const { problems } = updated;
    print(flags.json ? updateJson(updated) : updateText(updated, displayPath(feedPath(home), cwd)));
    for (const { path, message } of problems.slice(0, MAX_SHOWN_PROBLEMS)) messages.warn(`${path}: ${message}`);
    if (problems.length === 0) return EXIT.ok;
    throw new Failure(`${counted(problems.length, "file")} could not be read. The feed has all the others.`);
  },
});

function requireEcosystem(name: string): Ecosystem {
  const ecosystem = ecosystemNamed(name);
  if (!ecosystem) throw notOneOf("--ecosystem", name, ECOSYSTEMS);
  return ecosystem;
}

function updateJson({ after, changes, problems }: Updated): string {
  const ecosystems = after.map(({ ecosystem, records }) => ({ ecosystem, records, read: changes.get(ecosystem) ?? 0 }));
  return printableJson({ schema: 1, ecosystems, problems }, 2);
}

function updateText({ before, after, changes }: Updated, path: string): string {
  const rows = after.map(({ ecosystem, records }) => {
    const change = changes.get(ecosystem);
    const was = before.find((part) => part.ecosystem === ecosystem)?.records ?? records;
    const how = change === undefined ? "not updated" : change === "all" ? "read whole" : counted(change, "change");
    return [
      `  ${ecosystem}`,
      counted(records, "record"),
      was === records ? how : `${how}; it had ${counted(was, "record")}`,
    ];
  });
  const total = after.reduce((sum, { records }) => sum + records, 0);
  return [`The feed at ${path} has ${counted(total, "malware record")}.`, ...columns(rows)].join("\n");
}
