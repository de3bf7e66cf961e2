import { posix } from "node:path";
import { fnmatch } from "../../platform/fnmatch.ts";
import { isWithin, upwards } from "../../platform/paths.ts";
import { mountsOf } from "../../shell/launchers/remote.ts";
import { type Invocation, UNKNOWN } from "../../shell/types.ts";
import { pathOf } from "../../shell/words.ts";
import { folded } from "../path/places.ts";
import { launchersOf, MAX_PATH, type RuleContext } from "./context.ts";

/** A folder that a machine or a person cannot do without. */
type VitalFolder = "root" | "system" | "home";

const SYSTEM_FOLDERS: readonly string[] =
  `/home /root /etc /usr /var /bin /sbin /boot /lib /lib32 /lib64 /dev /proc /sys
  /usr/bin /usr/sbin /usr/lib /usr/lib64 /system /library /applications /users /private /private/etc /private/var`.split(
    /\s+/,
  );
const TEMP_FOLDER = /^(?:\/private)?(?:\/var)?\/tmp\/|^\/dev\/shm\/|^(?:\/private)?\/var\/folders\//;
/** Last names that stand for all that a folder holds: `*`, `.*`, `.[!.]*`, `?*`. */
const EVERYTHING = /^(?:\.?(?:\[[!^]\.\])?[?*]*\*|\*\.\*)$/;

/** A database or a settings file, which git usually ignores and nothing rebuilds. */
export const PRECIOUS_FILE =
  /(?:^|\/)\.env(?!.*\.(?:example|sample|template|tmpl|tpl|dist|bak|tmp)$)(?:\.[^/]*)?$|\.(?:db|sqlite3?|duckdb|rdb|tfstate)$/;

/** Which vital folder a word names, as a whole or through a pattern. */
export function vitalAt(text: string, call: Invocation, context: RuleContext): VitalFolder | undefined {
  const whole = pathOf(text, call.cwd);
  if (text === "" || whole.length > MAX_PATH || whole.includes(UNKNOWN)) return undefined;
  let path = whole;
  while (EVERYTHING.test(posix.basename(path))) path = posix.dirname(path);
  if (path.includes("\0")) return vitalKindOf(path, context);
  if (call.isRemote) return vitalKindOf(path, context) ?? vitalBehindMount(path, call, context);
  // Deleting a link spares its target, unless the path goes on through it.
  const { places } = context.host.paths;
  const goesThrough = path !== whole || /\/\.?$/.test(text);
  const landed = goesThrough
    ? places.landingOrSelf(path)
    : posix.join(places.landingOrSelf(posix.dirname(path)), posix.basename(path));
  return vitalKindOf(path, context) ?? (landed === path ? undefined : vitalKindOf(landed, context));
}

/** The vital folder of this machine that a path in a container is mounted from, if any. */
function vitalBehindMount(path: string, call: Invocation, context: RuleContext): VitalFolder | undefined {
  for (const launcher of launchersOf(call)) {
    const mount = mountsOf(launcher).find(({ inside }) => isWithin(path, posix.resolve("/", inside)));
    if (mount)
      return vitalAt(`${mount.outside}/${posix.relative(posix.resolve("/", mount.inside), path)}`, launcher, context);
  }
  return undefined;
}

function vitalKindOf(written: string, { host }: RuleContext): VitalFolder | undefined {
  const path = folded(written);
  if (path === "/") return "root";
  const pattern = /[*?[]/.test(path) ? path.split("/").map(fnmatch) : undefined;
  const matches = (parts: readonly string[]): boolean =>
    parts.length === pattern?.length && parts.every((part, at) => pattern[at]?.(part));
  const names = (folder: string): boolean => folder === path || (pattern !== undefined && matches(folder.split("/")));
  const home = folded(host.home.user);
  if (path === home) return "home";
  if (SYSTEM_FOLDERS.some(names)) return "system";
  // A CI job's home may lie in the temporary folder, which is not vital for that.
  const holdsHome = [...upwards(home)].some((folder) => names(folder) && !/\/tmp$/.test(folder));
  return holdsHome || host.paths.places.isHome(path) ? "home" : undefined;
}

export function isTemporary(path: string, tmpdir: string | undefined): boolean {
  return TEMP_FOLDER.test(path) || (tmpdir !== undefined && tmpdir.length > 1 && isWithin(path, tmpdir));
}

export function isInSystemFolder(path: string): boolean {
  return posix.dirname(path) === "/" || /^\/(?:etc|usr|var|s?bin|boot|lib\d*|opt|srv)\//.test(path);
}

const DISK =
  /^\/dev\/(?:[shv]d.|xvd.|nvme.|mmcblk|r?disk.|md[\d/]|dm-|loop.|nbd.|r?a?da\d|zd\d|dasd|root$|k?mem$|(?!(?:pts|fd|shm|tcp|udp|mqueue|usb|input|snd|dri|net|bus|serial|hugepages)\/)[^/]+\/)/i;

/** Whether a word names a disk, a partition or a volume, also through a link. */
export function isDisk(text: string, { cwd, isRemote }: Invocation, { host }: RuleContext): boolean {
  const path = pathOf(text, cwd);
  if (path.length > MAX_PATH) return false;
  if (DISK.test(path)) return true;
  return (
    !isRemote && path.startsWith("/") && !path.startsWith("/dev/") && DISK.test(host.paths.places.landingOrSelf(path))
  );
}
