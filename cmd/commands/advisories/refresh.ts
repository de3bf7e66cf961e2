import { spanMs } from "../../../lib/config/values.ts";
import { Failure } from "../../../lib/platform/errors.ts";
import { counted } from "../../../lib/platform/prose.ts";
import { runRefresh } from "../../../lib/supplychain/feed/refresh.ts";
import { type Command, defineCommand, EXIT } from "../../cli/command.ts";
import type { Context } from "../../cli/context.ts";
import { runUpdate } from "../../cli/feed-update.ts";
import { homeToRefresh } from "../../cli/refresh.ts";

const HOUR_MS = 3_600_000;

export const refresh: Command = defineCommand({
  description: "Update the feed if it is due, and keep the outcome. security.auto_update starts this in the background",
  flags: {},
  examples: ["_refresh"],
  async run(_, context) {
    const maxAgeMs = spanMs((await context.config()).settings["security.auto_update"]);
    if (maxAgeMs === 0 || context.offline) return EXIT.ok;
    const update = (): Promise<void> => Promise.race([updateAll(context), giveUp()]);
    await runRefresh(await homeToRefresh(context), maxAgeMs, () => new Date(), update);
    return EXIT.ok;
  },
});

async function updateAll(context: Context): Promise<void> {
  const { problems } = await runUpdate(context);
  const [first] = problems;
  if (!first) return;
  const count = counted(problems.length, "file");
  throw new Failure(
    `${count} could not be read, such as ${first.path}: ${first.message}. The feed has all the others.`,
  );
}

/** Fails in an hour. Nobody watches this process, and while it lives no other refresh starts. */
async function giveUp(): Promise<never> {
  await Bun.sleep(HOUR_MS);
  throw new Failure("it did not end within an hour");
}
