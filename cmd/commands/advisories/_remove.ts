import { displayPath } from "../../../lib/platform/paths.ts";
import { printableJson } from "../../../lib/platform/terminal.ts";
import { isSameId } from "../../../lib/supplychain/advisories/acks.ts";
import { Feeds } from "../../../lib/supplychain/feed/feeds.ts";
import { removeTeamAdvisory } from "../../../lib/supplychain/osv/team-store.ts";
import { type Command, defineCommand, EXIT, JSON_FLAG } from "../../cli/command.ts";
import { print, printLines } from "../../cli/output.ts";

export const remove: Command = defineCommand({
  description: "Delete one of your team's advisories from the Hermes home",
  operands: { ID: "Its id, as advisories list shows it" },
  flags: JSON_FLAG,
  examples: ["advisories remove ACME-2027-1"],
  async run({ flags, operands: [id = ""] }, context) {
    const { settings } = await context.config();
    const feeds = new Feeds(context.home);
    const isPassedOn = feeds.receipts.some(({ team }) => team.some((each) => isSameId(each.id, id) && !each.withdrawn));
    feeds.close();
    if (isPassedOn)
      context.messages.warn(`${id} came in a snapshot, and counts until a snapshot from there no longer has it`);
    const paths = (await removeTeamAdvisory(id, { ...context, settings })).map((path) =>
      displayPath(path, context.cwd),
    );
    if (flags.json) print(printableJson({ schema: 1, id, paths }, 2));
    else printLines(paths.map((path) => `Removed ${id} from ${path}.`));
    return EXIT.ok;
  },
});
