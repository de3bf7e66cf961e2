import { optionParser } from "../../../shell/options.ts";
import type { Invocation } from "../../../shell/types.ts";
import { isKnown } from "../../../shell/words.ts";
import { byEvidence } from "../_evidence.ts";
import { isDisk } from "../_targets.ts";
import { type RuleContext, redirectedSubject } from "../context.ts";
import type { Family, RuleCheck } from "../family.ts";
import { defineRules } from "../family.ts";

const BY_HAND = "Work on an image file; a person can change a real disk by hand";

const RULES = defineRules({
  format: {
    id: "disk.format",
    keys: ["format filesystem (mkfs)"],
    tier: "floor",
    why: "formats a disk, which erases all that is on it",
    safer: BY_HAND,
    example: "mkfs.ext4 /dev/sdb1",
  },
  dd: {
    id: "disk.dd",
    keys: ["dd to raw block device"],
    tier: "floor",
    why: "overwrites a disk",
    safer: BY_HAND,
    example: "dd if=image.iso of=/dev/sdb",
  },
  write: {
    id: "disk.write",
    keys: ["redirect to raw block device", "write to block device"],
    tier: "floor",
    why: "writes over a disk",
    safer: BY_HAND,
    example: "cat image.iso > /dev/sdb",
  },
  wipe: {
    id: "disk.wipe",
    keys: ["wipe a disk or its partition table"],
    tier: "floor",
    why: "erases a disk, or the record of what is on it",
    safer: BY_HAND,
    example: "wipefs --all /dev/sdb",
  },
  formatImage: {
    id: "disk.format-image",
    keys: ["format filesystem"],
    aliases: ["mkfs"],
    tier: "destructive",
    why: "formats a file, which erases what it holds",
    safer: "Check that the file is a new image",
    example: "mkfs.ext4 test.img",
  },
  copy: {
    id: "disk.copy",
    keys: ["disk copy"],
    tier: "destructive",
    why: "copies raw bytes, and overwrites its target without asking",
    safer: "Use cp, or head -c for a part of a file",
    example: "dd if=a.img of=b.img",
  },
  layout: {
    id: "disk.layout",
    keys: ["change partitions or volumes"],
    tier: "destructive",
    why: "changes partitions or volumes, which can lose the data on them",
    safer: "Back up the data and the partition table first",
    example: "lvremove vg0/data",
  },
});

const touchesDisk = (call: Invocation, context: RuleContext): boolean =>
  call.args.some((arg) => isDisk(arg, call, context));
const given = ({ args }: Invocation, pattern: RegExp): boolean => args.some((arg) => pattern.test(arg));

/** A tool that erases with the arguments that `erases` matches, and changes a disk with those that `changes` does. */
function diskTool(erases: RegExp, changes?: RegExp): RuleCheck {
  return (call, context) => {
    if (given(call, /^(?:--no-act|--dry-run|--pretend)$/)) return undefined;
    if (given(call, erases)) return touchesDisk(call, context) ? RULES.wipe : RULES.layout;
    return changes && given(call, changes) && RULES.layout;
  };
}

const mkfs: RuleCheck = (call, context) => {
  if (call.args.length === 1 && call.args[0] === "-V") return undefined;
  const target = call.argv.at(-1);
  return touchesDisk(call, context) || (target && target !== call.argv[0] && !isKnown(target))
    ? RULES.format
    : RULES.formatImage;
};

const dd: RuleCheck = (call, context) => {
  if (!given(call, /^(?:if|of)=/)) return undefined;
  const targets = context.writesOf(call).map(({ target }) => target);
  // A copy of a disk or a protected file is more than the loss of its target.
  const isSensitive = (text: string): boolean =>
    isDisk(text, call, context) || context.protections("read", { text }, call).length > 0;
  const isOrdinary = (): boolean =>
    call.program === "dd" &&
    call.argv.every((word) => isKnown(word) || /^(?:of|bs|count)=/.test(word.text)) &&
    !call.args.some((arg) => arg.startsWith("if=") && isSensitive(arg.slice(3))) &&
    (given(call, /^of=/) || call.output === "shown" || given(call, /^count=/));
  return {
    ...RULES.copy,
    weigh: byEvidence(call, context, (evidence) => (isOrdinary() ? evidence.overwrite(targets) : undefined)),
  };
};

const wipefsOptions = optionParser("a|all o|offset= n|no-act t|types= O|output=");
const ANYTHING = /^/;

const wipefs: RuleCheck = (call, context) => {
  const options = wipefsOptions(call.argv.slice(1));
  return options.has("all", "offset") && !options.has("no-act") && diskTool(ANYTHING)(call, context);
};

const partitioner: RuleCheck = (call, context) =>
  (!given(call, /^(?:-l[a-z]*|--list|-d|--dump|--json|print)$/) || given(call, /^(?:mk\w+|rm|resizepart)$/)) &&
  diskTool(/^(?:mklabel|mktable|--delete)$/, ANYTHING)(call, context);

const diskutil: RuleCheck = ({ args }) => {
  const verb = (args[0] === "apfs" ? args[1] : args[0]) ?? "";
  if (/^(?:(?:erase|zero|random|partition)disk|secureerase|erasevolume|reformat)$/i.test(verb)) return RULES.wipe;
  return /^(?:delete|erase)/i.test(verb) && RULES.layout;
};

const everyCall: RuleCheck = (call, context) => {
  const write = context
    .writesOf(call)
    .find(
      ({ target, how }) => how !== "delete" && how !== "link" && how !== "create" && isDisk(target.text, call, context),
    );
  return (
    write && { ...(call.program === "dd" ? RULES.dd : RULES.write), subject: redirectedSubject(call, write.target) }
  );
};

export const disks: Family = {
  title: "Disks",
  rules: RULES,
  everyCall,
  programs: {
    "mkfs newfs mke2fs mkswap mkdosfs mkntfs mkexfatfs": mkfs,
    "dd gdd dcfldd": dd,
    "shred scrub wipe nwipe": (call, context) => touchesDisk(call, context) && RULES.wipe,
    ddrescue: (call, context) =>
      isDisk(call.args.filter((arg) => !arg.startsWith("-"))[1] ?? "", call, context) && RULES.dd,
    blkdiscard: diskTool(ANYTHING),
    wipefs,
    "fdisk cfdisk sfdisk gdisk parted": partitioner,
    sgdisk: diskTool(/^(?:-[a-zA-Z]?[Zzo][a-zA-Z]?|--zap(?:-all)?|--clear)$/, /^(?:-[dnN]|--delete|--new)/),
    badblocks: diskTool(/^-[a-z]*w/),
    hdparm: diskTool(/^--(?:security-erase|trim-sector|write-sector)/),
    nvme: diskTool(/^(?:format|sanitize|write-zeroes|delete-ns)$/),
    cryptsetup: diskTool(/^(?:luksFormat|luksErase|erase)$/, /^luks(?:KillSlot|RemoveKey)$/),
    mdadm: diskTool(/^--zero-superblock$/, /^(?:--(?:create|stop|remove|fail|grow)|-[CS])$/),
    "lvremove vgremove pvremove pvcreate lvreduce vgreduce": () => RULES.layout,
    lvresize: (call) => given(call, /^(?:-[Ll]|--(?:size|extents)=)?-\d/) && RULES.layout,
    debugfs: (call) => given(call, /^-w$/) && RULES.layout,
    tune2fs: (call) => given(call, /^-[OU]/) && RULES.layout,
    "zfs zpool btrfs dmsetup": (call) =>
      given(call, /^(?:destroy|rollback|delete|remove(?:_all)?|labelclear)$/) &&
      !given(call, /^-[a-z]*n/) &&
      RULES.layout,
    diskutil,
  },
};
