import { Failure } from "../../platform/errors.ts";
import type { AdvisorySources } from "../sources.ts";
import { packSnapshot } from "./snapshot.ts";

/** A snapshot of the feeds and the team's advisories. Throws rather than pass on less than this machine should know. */
export function exportSnapshot(sources: AdvisorySources, created: Date): Buffer {
  const { feeds, teamRevisions: team } = sources;
  const rows = feeds.rows();
  const [problem] = sources.problems;
  if (problem) throw new Failure(`${problem.path}: ${problem.message}. Nothing was exported.`);
  if (rows.length + team.length === 0)
    throw new Failure("there is neither a feed nor a team advisory to export; advisories update makes the feed");
  return packSnapshot({ created: created.getTime(), parts: feeds.parts, team: [...team], rows });
}
