import { statSync } from "node:fs";
import { resolve } from "node:path";
import type { Ack } from "../../../lib/config/values.ts";
import { removeAck, saveAck } from "../../../lib/doctor/acks/store.ts";
import { checkedAck, checkKnownAs, requireKnown } from "../../../lib/doctor/acks/validate.ts";
import { Failure, UsageError } from "../../../lib/platform/errors.ts";
import { displayPath } from "../../../lib/platform/paths.ts";
import { hasExpired } from "../../../lib/supplychain/advisories/acks.ts";
import type { Catalog } from "../../../lib/supplychain/advisories/catalog.ts";
import { type Call, EXIT } from "../../cli/command.ts";
import type { Context } from "../../cli/context.ts";
import { print, printLines } from "../../cli/output.ts";
import { type ADVISORIES_FLAG, sourcesFor } from "../../cli/sources.ts";
import type { ACK_FLAGS } from "./_ack-flags.ts";

/** `doctor --ack` and `--unack`, which scan nothing. */
export async function changeAcks(
  { flags, operands }: Call<typeof ACK_FLAGS & typeof ADVISORIES_FLAG>,
  context: Context,
): Promise<number> {
  const { package: selector, until, reason } = flags;
  if (!flags.ack === !flags.unack) throw new UsageError("give either --ack ID or --unack ID");
  if (flags.unack && (until ?? reason) !== undefined) throw new UsageError("--until and --reason go with --ack");
  if (operands.length > (flags.project ? 1 : 0))
    throw new UsageError("--ack and --unack scan nothing, so they take no PATH");
  const store = flags.project ? "project" : "user";
  const where = { ...context, cwd: resolve(context.cwd, operands[0] ?? ".") };
  if (!statSync(where.cwd, { throwIfNoEntry: false })?.isDirectory())
    throw new UsageError(`${operands[0]}: no such folder`);

  if (flags.ack && flags.project && !(await context.config()).settings["security.allow_project_acks"])
    throw new Failure(
      "a project's acknowledgements do not count here, since security.allow_project_acks is false. Leave out --project to make one of your own",
    );

  const sources = await sourcesFor(context, flags.advisories);
  const acks = await Promise.all(
    flags.ack?.map((id) => checkedAck({ id, package: selector, until, reason }, sources)) ?? [],
  );
  for (const ack of acks) {
    const { path, changed } = await saveAck(ack, store, where);
    const what = `${described(ack, sources.catalog)} in ${displayPath(path, context.cwd)}`;
    printLines(`${changed ? "Acknowledged" : "Already acknowledged"} ${what}.`);
    if (flags.project && changed) print("The commit hook honours it once it is staged.");
    if (hasExpired(ack, context.now))
      context.messages.warn(`${until} is in the past, so this acknowledgement has expired already`);
  }
  for (const id of flags.unack ?? []) {
    const { path, changed } = await removeAck({ id, package: selector }, store, where, sources.catalog);
    // An id that no source knows can be removed, but a mistyped one must not pass for done.
    if (!changed && !checkKnownAs(id)) await requireKnown(id, sources);
    const what = `acknowledgement of ${id}${selector ? ` for ${selector}` : ""} in ${displayPath(path, context.cwd)}`;
    printLines(changed ? `Removed the ${what}.` : `There is no ${what}.`);
  }
  return EXIT.ok;
}

function described({ id, package: selector, until }: Ack, catalog: Catalog): string {
  const packages = selector ?? catalog.incidentsKnownAs(id)[0]?.aliases[id]?.join(", ");
  return `${id}${packages ? ` for ${packages}` : ""}${until ? ` until ${until}` : ""}`;
}
