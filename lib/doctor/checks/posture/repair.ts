import { closeSync, constants, fchmodSync, fstatSync, openSync, realpathSync, type Stats } from "node:fs";
import { dirname } from "node:path";
import type { Home } from "../../../config/home.ts";
import { userConfigPath } from "../../../config/load.ts";
import { causeOf, Failure } from "../../../platform/errors.ts";
import { isWithin, landingPath, linkTarget } from "../../../platform/paths.ts";
import { hasExpired, isSameId } from "../../../supplychain/advisories/acks.ts";
import { collectAcks } from "../../acks/apply.ts";
import { octal, type PrivateFile, privateFilesOf } from "./_private-files.ts";
import { ProblemList } from "./_source.ts";
import { modeIssue } from "./files.ts";
import { type ExaminedHost, readProfiles } from "./profile.ts";

/** What `--fix` did about one file. The outcome completes "<path>: …". */
export interface Repair {
  readonly path: string;
  readonly isDone: boolean;
  readonly outcome: string;
}

const STICKY = 0o1000;

/** Takes away the permissions that `posture.file-mode` reports. It adds none, and changes nothing else. */
export async function repairModes(host: ExaminedHost): Promise<Repair[]> {
  if (host.uid === undefined) return [];
  // The examination that follows meets the same problems, and reports them.
  const problems = new ProblemList();
  const profiles = await readProfiles(host, problems);
  return profiles
    .flatMap((profile) => privateFilesOf(profile, host.env, problems))
    .filter(({ excess }) => excess !== 0)
    .map((file): Repair => {
      const { path, stats, excess } = file;
      try {
        if (isAcknowledged(file, host)) throw new Failure("its mode is acknowledged");
        tighten(file, host.home);
        return { path, isDone: true, outcome: `mode ${octal(stats.mode)} is now ${octal(stats.mode & ~excess)}` };
      } catch (error) {
        return { path, isDone: false, outcome: causeOf(error) };
      }
    });
}

function isAcknowledged(file: PrivateFile, { settings, home, now }: ExaminedHost): boolean {
  const { check, about } = modeIssue(file);
  return collectAcks(settings, userConfigPath(home), []).some(
    (ack) => isSameId(ack.id, check.id) && (ack.package ?? about) === about && !hasExpired(ack, now),
  );
}

/** Removes a file's excess permissions. It tests the open descriptor, so that swapping the name for a link gains nothing. */
function tighten({ path, stats: examined, excess }: PrivateFile, home: Home): void {
  const root = realpathSync(home.root);
  const real = realpathSync(path);
  if (!isWithin(real, root)) throw new Failure("a link leads out of the Hermes home");
  const fd = openSync(real, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK | constants.O_NOCTTY);
  try {
    const stats = fstatSync(fd);
    // O_NOFOLLOW guards only the last name. Linux can say where the descriptor really is; elsewhere, look again.
    const opened = linkTarget(`/proc/self/fd/${fd}`) ?? realpathSync(real);
    if (opened !== real || stats.dev !== examined.dev || stats.ino !== examined.ino)
      throw new Failure("it was replaced meanwhile");
    if (stats.isFile() && stats.nlink > 1) throw new Failure("it has a hard link, which may be outside the home");
    if (stats.isDirectory() && isSharedFolder(real, stats, home)) throw new Failure("it is not Hermes' alone");
    fchmodSync(fd, stats.mode & 0o7777 & ~excess);
  } finally {
    closeSync(fd);
  }
}

/** Whether other software needs a folder, such as `/opt`, a temp folder or a user's home. HERMES_HOME can name any. */
function isSharedFolder(real: string, stats: Stats, home: Home): boolean {
  const isTopLevel = dirname(dirname(real)) === dirname(real);
  return isTopLevel || (stats.mode & STICKY) !== 0 || isWithin(landingPath(home.user), real);
}
