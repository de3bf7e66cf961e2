import { Failure } from "../../../lib/platform/errors.ts";
import { displayPath } from "../../../lib/platform/paths.ts";
import { columns, counted } from "../../../lib/platform/prose.ts";
import { printableJson } from "../../../lib/platform/terminal.ts";
import type { FeedContents } from "../../../lib/supplychain/feed/feed.ts";
import { feedPath } from "../../../lib/supplychain/feed/feed.ts";
import type { Updated } from "../../../lib/supplychain/feed/update.ts";
import { ECOSYSTEMS, type Ecosystem, ecosystemNamed } from "../../../lib/supplychain/package.ts";
import { type Command, defineCommand, EXIT, JSON_FLAG, notOneOf } from "../../cli/command.ts";
import { runUpdate } from "../../cli/feed-update.ts";
import { createProgress, print } from "../../cli/output.ts";

const MAX_SHOWN_PROBLEMS = 10;

export const update: Command = defineCommand({
  description: "Download OSV's malware records into the local feed; after the first time, only what has changed",
  flags: {
    from: {
      valueHint: "FILE|DIR|URL",
      description: "Read this snapshot, archive, folder or mirror, in place of those in the settings",
    },
    ecosystem: { valueHint: "NAME", repeats: true, description: "Download only this ecosystem, such as npm or PyPI" },
    full: { description: "Download everything again, not only the changes" },
    force: { description: "Accept an update that loses most records, or a snapshot older than the installed one" },
    shared: { description: "Update the feed in the administrator's folder, which serves every account" },
    ...JSON_FLAG,
  },
  examples: ["advisories update", "advisories update --from ./all.zip"],
  async run({ flags }, context) {
    const { cwd, messages } = context;
    const home = flags.shared ? { ...context.home, root: context.home.managed } : context.home;
    const ecosystems = flags.ecosystem?.map(requireEcosystem);
    const progress = createProgress(context.env);
    const updated = await runUpdate(context, {
      home,
      from: flags.from,
      ecosystems,
      isFull: flags.full ?? false,
      isForced: flags.force ?? false,
      onProgress: progress.update,
    }).finally(progress.clear);

    const { problems, warnings } = updated;
    print(flags.json ? updateJson(updated) : updateText(updated, displayPath(feedPath(home), cwd)));
    for (const warning of warnings) messages.warn(warning);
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

function updateJson({ after, changes, problems, warnings }: Updated): string {
  const ecosystems = after.parts.map(({ ecosystem, records }) => ({
    ecosystem,
    records,
    read: changes.get(ecosystem) ?? 0,
  }));
  return printableJson({ schema: 1, ecosystems, team: teamCount(after), problems, warnings }, 2);
}

function teamCount({ receipts }: FeedContents): number {
  return receipts.flatMap(({ team }) => team).filter(({ withdrawn }) => !withdrawn).length;
}

function updateText({ before, after, changes }: Updated, path: string): string {
  const rows = after.parts.map(({ ecosystem, records }) => {
    const change = changes.get(ecosystem);
    const was = before.parts.find((part) => part.ecosystem === ecosystem)?.records ?? records;
    const how = change === undefined ? "not updated" : change === "all" ? "read whole" : counted(change, "change");
    return [
      `  ${ecosystem}`,
      counted(records, "record"),
      was === records ? how : `${how}; it had ${counted(was, "record")}`,
    ];
  });
  const [team, hadTeam] = [teamCount(after), teamCount(before)];
  const teamChange = team === hadTeam || hadTeam === 0 ? "" : `; it had ${counted(hadTeam, "record")}`;
  if (team + hadTeam > 0) rows.push(["  team advisories", counted(team, "record"), `from a snapshot${teamChange}`]);
  const total = after.parts.reduce((sum, { records }) => sum + records, 0);
  return [`The feed at ${path} has ${counted(total, "malware record")}.`, ...columns(rows)].join("\n");
}
