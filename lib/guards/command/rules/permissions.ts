import { existsSync } from "node:fs";
import { optionParser } from "../../../shell/options.ts";
import { pathOf } from "../../../shell/words.ts";
import { vitalAt } from "../_targets.ts";
import { textsOf } from "../context.ts";
import type { Family, RuleCheck } from "../family.ts";
import { defineRules, keyed } from "../family.ts";

const RULES = defineRules({
  writable: {
    id: "permissions.world-writable",
    keys: ["world/other-writable permissions", "recursive world/other-writable (long flag)"],
    tier: "ordinary",
    why: "lets every user of the machine change the files",
    safer: "Give write access to the owner or a group, as with 755 or 664",
    example: "chmod 777 uploads",
  },
  setuid: {
    id: "permissions.setuid",
    keys: ["setuid/setgid permissions"],
    tier: "destructive",
    why: "lets anyone run a program with another user's rights",
    safer: "Grant that one command in sudoers",
    example: "chmod u+s tool",
  },
  toRoot: {
    id: "permissions.chown-root",
    keys: ["recursive chown to root", "recursive chown to root (long flag)"],
    tier: "destructive",
    why: "hands a whole tree to root, and the former owners are not recorded",
    safer: "Change the owner of only the files that need it",
    example: "chown -R root site",
  },
  vital: {
    id: "permissions.vital-tree",
    keys: ["recursive permission change on a system or home directory"],
    tier: "destructive",
    why: "changes the rights of a whole system or home folder, which can make it unusable",
    safer: "Name the one folder that needs it",
    example: "chmod -R 000 /usr",
  },
  system: {
    id: "permissions.system",
    keys: ["permission change on a system folder or account file"],
    tier: "destructive",
    why: "changes the rights of something that the whole system depends on",
    safer: "Give the one account that needs it access through a group",
    example: "chmod 644 /etc/shadow",
  },
  lockout: {
    id: "permissions.lockout",
    keys: ["recursively remove all permissions"],
    tier: "destructive",
    why: "locks everyone out of a whole tree, and forgets each file's mode",
    safer: "Change the mode of the top folder only",
    example: "chmod -R 000 data",
  },
});

const NO_ACCESS = /^(?:0{1,4}|(?:a|ugo)(?:-rwx|=))$/;
const ACL_FOR_OTHERS = /(?:^|[,:=])o(?:ther)?::?r?w/;
const ACCOUNT_FILE = /^\/etc\/(?:passwd|group|g?shadow|sudoers)$/;

const chmodOptions = optionParser("R|recursive reference= from=");

/** The permission bits that a mode adds, of those that matter here. */
function grants(mode: string): { toOthers: boolean; setuid: boolean; setgid: boolean } {
  if (/^[+=]?[0-7]{1,5}$/.test(mode)) {
    const bits = Number.parseInt(mode.replace(/^[+=]/, ""), 8);
    return { toOthers: (bits & 0o2) !== 0, setuid: (bits & 0o4000) !== 0, setgid: (bits & 0o2000) !== 0 };
  }
  const clauses = mode.split(",");
  const special = clauses.filter((clause) => /^[ugoa]*(?:-[rwxXst]*)?[+=][rwxXt]*s/.test(clause));
  return {
    toOthers: clauses.some((clause) => /^[ug]*[oa][ugoa]*(?:[-+=][rwxXst]*)*?[+=][rxXst]*w/.test(clause.slice(0, 24))),
    setuid: special.some((clause) => !/^g[-+=]/.test(clause)),
    setgid: special.length > 0,
  };
}

const change: RuleCheck = (call, context) => {
  const options = chmodOptions(call.argv.slice(1));
  const operands = textsOf(options.operands);
  const [first = ""] = operands;
  const isRecursive = options.has("recursive");
  const isLong = call.args.some((arg) => arg.startsWith("--rec")) && "long flag";
  const targets = operands.slice(/^(?:chattr|setfacl)$/.test(call.program) ? 0 : 1);
  const isSystem = (text: string): boolean =>
    ACCOUNT_FILE.test(pathOf(text, call.cwd)) || /root|system/.test(vitalAt(text, call, context) ?? "");
  const vital =
    isRecursive && targets.some((text) => vitalAt(text, call, context))
      ? RULES.vital
      : targets.some(isSystem) && RULES.system;
  if (call.program === "setfacl") return [vital, call.args.some((arg) => ACL_FOR_OTHERS.test(arg)) && RULES.writable];
  if (call.program !== "chmod")
    return [vital, isRecursive && /^(?:root|0)(?:[:.]|$)/.test(first) && keyed(RULES.toRoot, isLong)];
  // Hermes Agent also knows the mode in last place, where chmod would not take it.
  const { toOthers, setuid, setgid } = grants(
    /^(?:[0-7]+$|[ugoa]*[-+=])/.test(first) ? first : (operands.at(-1) ?? ""),
  );
  // On a folder, setgid only passes its group on to new files.
  const isFolder = (text: string): boolean => !call.isRemote && existsSync(`${pathOf(text, call.cwd)}/.`);
  const raises = setuid || (setgid && (isRecursive || !targets.every(isFolder)));
  const locksOut = isRecursive && NO_ACCESS.test(first) && RULES.lockout;
  return [vital || locksOut, toOthers && keyed(RULES.writable, isLong), raises && RULES.setuid];
};

const installOptions = optionParser("m|mode=");

const withMode: RuleCheck = ({ argv }) => {
  const { toOthers, setuid, setgid } = grants(installOptions(argv.slice(1)).value("mode") ?? "");
  return [toOthers && RULES.writable, (setuid || setgid) && RULES.setuid];
};

export const permissions: Family = {
  title: "Permissions",
  rules: RULES,
  programs: {
    "chmod chown chgrp chattr setfacl": change,
    install: withMode,
    setcap: ({ args }) => args.some((arg) => /cap_(?:set[ug]id|sys_admin|dac_override)/i.test(arg)) && RULES.setuid,
  },
};
