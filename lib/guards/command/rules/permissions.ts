import { optionParser } from "../../../shell/mod.ts";
import { vitalAt } from "../_targets.ts";
import { type Check, defineRules, type Family, keyed } from "../rule.ts";
import { textsOf } from "../scene.ts";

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
});

const chmodOptions = optionParser("R|recursive reference= from=");

/** The permission bits that a mode adds, of those that matter here. */
function grants(mode: string): { toOthers: boolean; setuid: boolean } {
  if (/^[+=]?[0-7]{1,5}$/.test(mode)) {
    const bits = Number.parseInt(mode.replace(/^[+=]/, ""), 8);
    return { toOthers: (bits & 0o2) !== 0, setuid: (bits & 0o6000) !== 0 };
  }
  const clauses = mode.split(",");
  return {
    toOthers: clauses.some((clause) => /^[ug]*[oa][ugoa]*(?:[-+=][rwxXst]*)*?[+=][rxXst]*w/.test(clause.slice(0, 24))),
    setuid: clauses.some((clause) => /^[ugoa]*(?:-[rwxXst]*)?[+=][rwxXt]*s/.test(clause)),
  };
}

const change: Check = (call, scene) => {
  const options = chmodOptions(call.argv.slice(1));
  const operands = textsOf(options.operands);
  const [first = ""] = operands;
  const isRecursive = options.has("recursive");
  const isLong = call.args.some((arg) => arg.startsWith("--rec")) && "long flag";
  const vital = isRecursive && operands.slice(1).some((text) => vitalAt(text, call, scene)) && RULES.vital;
  if (call.program !== "chmod")
    return [vital, isRecursive && /^(?:root|0)(?:[:.]|$)/.test(first) && keyed(RULES.toRoot, isLong)];
  // Hermes Agent also knows the mode in last place, where chmod would not take it.
  const { toOthers, setuid } = grants(/^(?:[0-7]+$|[ugoa]*[-+=])/.test(first) ? first : (operands.at(-1) ?? ""));
  return [vital, toOthers && keyed(RULES.writable, isLong), setuid && RULES.setuid];
};

const installOptions = optionParser("m|mode=");

const withMode: Check = ({ argv }) => {
  const { toOthers, setuid } = grants(installOptions(argv.slice(1)).value("mode") ?? "");
  return [toOthers && RULES.writable, setuid && RULES.setuid];
};

export const permissions: Family = {
  title: "Permissions",
  rules: RULES,
  programs: {
    "chmod chown chgrp": change,
    install: withMode,
    setcap: ({ args }) => args.some((arg) => /cap_(?:set[ug]id|sys_admin|dac_override)/i.test(arg)) && RULES.setuid,
  },
};
