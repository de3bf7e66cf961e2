import { isWithin, statOf } from "../../../platform/paths.ts";
import { findPaths, searchOf } from "../../../shell/launchers/find.ts";
import { optionParser } from "../../../shell/options.ts";
import { type Invocation, UNKNOWN, type Word } from "../../../shell/types.ts";
import { pathOf } from "../../../shell/words.ts";
import { byEvidence } from "../_evidence.ts";
import { transferOf, type Write } from "../_files.ts";
import { isInSystemFolder, isTemporary, PRECIOUS_FILE, vitalAt } from "../_targets.ts";
import { launchersOf, type RuleContext, redirectedSubject } from "../context.ts";
import type { CheckResult, Family, RuleCheck } from "../family.ts";
import { defineRules, keyed } from "../family.ts";
import type { Hit, Loss } from "../rule.ts";

const NAME_THE_FOLDER = "Name the one folder that should go";
const LIST_FIRST = "List the files first, then delete them by name";

const RULES = defineRules({
  root: {
    id: "fs.wipe-root",
    keys: ["recursive delete of root filesystem"],
    tier: "floor",
    why: "deletes every file on the machine",
    safer: NAME_THE_FOLDER,
    example: "rm -rf /",
  },
  system: {
    id: "fs.wipe-system",
    keys: ["recursive delete of system directory"],
    tier: "floor",
    why: "deletes a folder that the system cannot run without",
    safer: NAME_THE_FOLDER,
    example: "rm -rf /usr",
  },
  home: {
    id: "fs.wipe-home",
    keys: ["recursive delete of home directory"],
    tier: "floor",
    why: "deletes everything in a home folder",
    safer: NAME_THE_FOLDER,
    example: "rm -rf ~",
  },
  recursive: {
    id: "fs.recursive-delete",
    keys: ["recursive delete", "recursive delete (long flag)", "recursive delete (flags after operands)"],
    tier: "destructive",
    why: "deletes folders with all that they hold, and nothing brings them back",
    safer: "Move them to the trash, or delete the files by name",
    example: "rm -r photos",
  },
  absolute: {
    id: "fs.delete-outside",
    keys: ["delete in root path"],
    tier: "destructive",
    why: "deletes a file outside the working and temporary folders",
    safer: "Rename the file, and delete it once nothing misses it",
    example: "rm /opt/app/licence",
  },
  xargs: {
    id: "fs.xargs-delete",
    keys: ["xargs with rm"],
    tier: "destructive",
    why: "deletes whatever its input names",
    safer: LIST_FIRST,
    example: "xargs rm < list.txt",
  },
  findExec: {
    id: "fs.find-exec-delete",
    keys: ["find -exec/-execdir rm"],
    aliases: ["find"],
    tier: "destructive",
    why: "deletes whatever the search finds",
    safer: LIST_FIRST,
    example: "find . -name '*.bak' -exec rm {} +",
  },
  find: {
    id: "fs.find-delete",
    keys: ["find -delete"],
    aliases: ["find"],
    tier: "destructive",
    why: "deletes whatever the search finds",
    safer: "Run it with -print in place of -delete first",
    example: "find . -mtime +7 -delete",
  },
  findPattern: {
    id: "fs.find-dynamic-flag",
    keys: ["find dynamic shell word may expand to destructive flag"],
    tier: "destructive",
    why: "has a word that the shell may turn into -delete or -exec",
    safer: "Spell the option out",
    example: "find . -del*",
  },
  sync: {
    id: "fs.sync-delete",
    keys: ["rsync --delete (removes files at the destination)"],
    tier: "destructive",
    why: "deletes every file at the destination that the source lacks",
    safer: "Run it with --dry-run first",
    example: "rsync -a --delete site/ backup/",
  },
  shred: {
    id: "fs.shred",
    keys: ["overwrite files beyond recovery (shred)"],
    tier: "destructive",
    why: "overwrites files so that they cannot be recovered",
    safer: "Move them to the trash, unless they hold secrets",
    example: "shred -u notes.txt",
  },
  sources: {
    id: "fs.remove-sources",
    keys: ["delete the originals after archiving or copying"],
    tier: "destructive",
    why: "deletes the originals as it goes",
    safer: "Check the copy first, and delete the originals in a second step",
    example: "tar czf old.tgz --remove-files logs",
  },
  discard: {
    id: "fs.discard",
    keys: ["discard files or their content"],
    tier: "destructive",
    why: "discards files or their content, and nothing brings that back",
    safer: "Keep a copy until nothing misses them",
    example: "truncate -s 0 /var/log/syslog",
  },
  unsaved: {
    id: "fs.delete-unsaved",
    keys: ["delete files of which git has no copy"],
    tier: "destructive",
    why: "deletes files of which git has no copy",
    safer: "Commit them first, or move them to the trash",
    example: "rm notes/*.md",
  },
  edits: {
    id: "fs.overwrite-edits",
    keys: ["overwrite uncommitted edits"],
    tier: "destructive",
    why: "writes over edits that no commit holds",
    safer: "Keep them with git stash, or write to another file",
    example: "git show HEAD:app.js > app.js",
  },
  repository: {
    id: "fs.delete-git-data",
    keys: ["delete files inside .git"],
    tier: "destructive",
    why: "deletes or overwrites a part of git's own records",
    safer: "Use the git command for it",
    example: "rm .git/index",
  },
  move: {
    id: "fs.move-vital",
    keys: ["move a system or home directory"],
    tier: "destructive",
    why: "takes away a folder that the system or a user depends on",
    safer: "Copy it instead",
    example: "mv /etc /tmp/etc",
  },
});

/** The floor's rule against deleting a vital folder, if one of these paths is one. */
export function wipeOf(targets: readonly Pick<Word, "text">[], call: Invocation, context: RuleContext): CheckResult {
  const vital = new Set(targets.map(({ text }) => vitalAt(text, call, context)));
  const worst = (["root", "system", "home"] as const).find((kind) => vital.has(kind));
  return worst && RULES[worst];
}

/** Whether a word is `/home/$USER` or the like, which is a home whoever the user is. */
function isHomeByUserName({ text, variables, feeds }: Word): boolean {
  return (
    /^\/(?:home|Users)\/\uFFFF(?:\/\*?)?$/.test(text) &&
    (variables.some((name) => /^(?:(?:SUDO_)?USER|LOGNAME)$/.test(name)) ||
      feeds.some(({ program }) => /^(?:whoami|logname|id)$/.test(program)))
  );
}

/** The program that hands a command its files. */
function feederOf(call: Invocation): Invocation | undefined {
  return launchersOf(call).find(({ program }) => /^(?:xargs|parallel|g?find|fd|fdfind)$/.test(program));
}

/** Git's own records in `.git`. Lock files are left out, since stale ones are there to be deleted. */
const GIT_RECORD = /\/\.git\/(?:index|HEAD|config|packed-refs|(?:objects|refs|logs)\/.*)$(?<!\.lock)/;

/** Arguments of `cp` that keep the old file, or that name a copy which was put aside. */
const SPARES_EDITS =
  /^-[a-zA-Z]*[nib]|^--(?:no-clobber|backup)|\/te?mp\/|\/var\/folders\/|\.(?:bak|orig|backup|tmp|new)$/;

const rmOptions = optionParser("r|R|recursive no-preserve-root");

const rm: RuleCheck = (call, context) => {
  const options = rmOptions(call.argv.slice(1));
  const { operands } = options;
  const isRecursive = options.has("recursive") || call.program === "rimraf" || call.program === "del-cli";
  const found = operands.filter(({ feeds }) => feeds.some(({ program }) => program === "find"));
  const wipe = wipeOf(isRecursive ? operands : found, call, context);
  if (wipe) return wipe;
  if (isRecursive && operands.some(isHomeByUserName)) return RULES.home;
  if (isRecursive && options.has("no-preserve-root")) return RULES.root;

  const feeder = feederOf(call);
  const weigh = byEvidence(call, context, (evidence) => evidence.removal(operands));
  if (!isRecursive) {
    if (feeder) return { ...(/^(?:xargs|parallel)$/.test(feeder.program) ? RULES.xargs : RULES.findExec), weigh };
    if (found.length > 0) return RULES.findExec;
    if (operands.some((word) => isOutside(word, call, context) || (word.isGlob && vitalAt(word.text, call, context))))
      return RULES.absolute;
    return (
      operands.some(({ text, isGlob }) => isGlob || PRECIOUS_FILE.test(text)) && {
        ...RULES.unsaved,
        isSuspicion: true,
        weigh: byEvidence(call, context, (evidence) => evidence.plainRemoval(operands)),
      }
    );
  }
  // Hermes Agent reports the first of its rules that matches, so an allowlist may know this act by that name.
  const aliases = operands[0]?.source.startsWith("/") ? RULES.absolute.keys : [];
  return {
    ...keyed(RULES.recursive, operands[0] === call.argv[1] && call.program === "rm" && "after operands"),
    aliases,
    weigh,
  };
};

function isOutside({ text }: Word, call: Invocation, context: RuleContext): boolean {
  const { cwd, host } = context;
  const path = pathOf(text, call.cwd);
  const isInside = !call.isRemote && isWithin(path, cwd) && !isInSystemFolder(cwd);
  if (isInside || path.startsWith(UNKNOWN)) return false;
  // A protected file has a more telling rule.
  if (context.protections("write", { text }, call).some(({ rule }) => rule !== "path.system")) return false;
  // The home may itself lie in a temporary folder.
  if (isTemporary(path, host.env.TMPDIR) && !isWithin(path, host.home.user)) return false;
  return (
    text.startsWith("/") ||
    (isInSystemFolder(path) && !isWithin(path, call.isRemote ? "/home" : cwd)) ||
    call.cwd === "/"
  );
}

const find: RuleCheck = (call, context) => {
  const { primaries } = searchOf(call);
  if (primaries.some(({ text }) => text === "-delete"))
    return (
      wipeOf(findPaths(call), call, context) || {
        ...RULES.find,
        weigh: byEvidence(call, context, (evidence) => evidence.search()),
      }
    );
  return (
    primaries.some(({ text, isGlob }) => /^-(?:d|e|ok)/.test(text) && (isGlob || text.includes(UNKNOWN))) &&
    RULES.findPattern
  );
};

const rsync: RuleCheck = (call, context) => {
  const { sources, destination } = transferOf(call);
  if (!destination) return undefined;
  if (!call.args.some((arg) => /^--del(?:ete.*)?$/.test(arg)))
    return call.args.includes("--remove-source-files") && RULES.sources;
  // A source without a final slash is copied as a folder of its own, and only that is pruned.
  const mirrorsAll = sources.some(({ text }) => /(?:\/|(?:^|\/)\.)$/.test(text));
  const text = destination.text.replace(/^[^/]+:(?=\/)/, "");
  const isLocal = !destination.text.includes(":") && !call.args.includes("--remove-source-files");
  const weigh = byEvidence(call, context, (evidence) => (isLocal ? evidence.outsideScratch([destination]) : undefined));
  return (mirrorsAll && wipeOf([{ text: `${text}/` }], call, context)) || { ...RULES.sync, weigh };
};

const truncate: RuleCheck = (call, context) =>
  !call.args.some((arg) => /^(?:-s|--size=)?[+>]/.test(arg)) &&
  (feederOf(call) !== undefined ||
    context.writesOf(call).some(({ target, how }) => how === "edit" && isOutside(target, call, context))) &&
  RULES.discard;

const tar: RuleCheck = (call, context) => {
  if (!call.args.includes("--remove-files")) return undefined;
  const paths = call.argv.slice(1).filter((_, at) => !/^(?:-C|--directory)$/.test(call.args[at - 1] ?? ""));
  // With a real archive the files live on in it.
  return (paths.some(({ text }) => text === "/dev/null") && wipeOf(paths, call, context)) || RULES.sources;
};

const mv: RuleCheck = (call, context) => {
  const { sources, destination } = transferOf(call);
  if (sources.some(({ text, isGlob }) => vitalAt(text, call, context) && (!isGlob || text.startsWith("/"))))
    return RULES.move;
  return destination?.text === "/dev/null" && RULES.discard;
};

/** Whether all that a command writes is nothing, as in `: > file` and `cp /dev/null file`. */
function writesNothing({ program, args, redirects, isGroup }: Invocation): boolean {
  if (isGroup || redirects.some(({ mode }) => mode === "append")) return false;
  if (program === "cat" || program === "cp") return args[0] === "/dev/null";
  return /^(?:|:|true|echo|printf)$/.test(program) && args.every((arg) => arg === "" || arg === "-n");
}

/** Whether a write replaces a file without regard to what it holds, unlike an edit or the return of a backup. */
function replacesBlindly({ target, how }: Write, call: Invocation): boolean {
  const { program, args, redirects } = call;
  if (program === "truncate") return /(?:^| )(?:-s ?|--size[ =])0 /.test(args.join(" "));
  if (program === "cp") return how === "copy" && !args.some((arg) => SPARES_EDITS.test(arg));
  if (!redirects.some((redirect) => redirect.target === target && redirect.mode === "write")) return false;
  if (program === "git") return args.includes("show") || args.includes("cat-file");
  return writesNothing(call) || program === "echo" || program === "printf";
}

/** Suspects a write of losing edits. Only a file that is there and holds something is worth a question to git. */
function overwriteOf({ target }: Write, call: Invocation, context: RuleContext): Hit {
  const weigh = (): Loss => {
    const stats = statOf(pathOf(target.text, call.cwd));
    return stats?.isFile() && stats.size > 0 ? byEvidence(call, context, (evidence) => evidence.edits(target))() : [];
  };
  return { ...RULES.edits, subject: redirectedSubject(call, target), isSuspicion: true, weigh };
}

const everyCall: RuleCheck = (call, context) =>
  context.writesOf(call).map((write) => {
    const { target, how } = write;
    if (how !== "create" && GIT_RECORD.test(pathOf(target.text, call.cwd)))
      return { ...RULES.repository, weigh: byEvidence(call, context, (evidence) => evidence.outsideScratch([target])) };
    const empties = writesNothing(call) && !/^\/(?:dev|proc|etc)\//.test(target.text);
    if (empties && isOutside(target, call, context))
      return { ...RULES.discard, subject: redirectedSubject(call, target) };
    return !target.text.startsWith("/dev/") && replacesBlindly(write, call) && overwriteOf(write, call, context);
  });

export const deletion: Family = {
  title: "Deleting files",
  rules: RULES,
  everyCall,
  programs: {
    "rm grm unlink srm rimraf del-cli": rm,
    "find gfind": find,
    rsync,
    truncate,
    "tar gtar": tar,
    zip: ({ args }) => args.some((arg) => /^(?:-[a-z\d]{0,3}m[a-z\d]{0,3}|--move)$/.test(arg)) && RULES.sources,
    journalctl: ({ args }) => args.some((arg) => arg.startsWith("--vacuum-")) && RULES.discard,
    "trash-empty": () => RULES.discard,
    "shred gshred srm wipe": (call, context) =>
      wipeOf(
        call.argv.filter(({ feeds }) => feeds.length > 0),
        call,
        context,
      ) || RULES.shred,
    mv,
  },
};
