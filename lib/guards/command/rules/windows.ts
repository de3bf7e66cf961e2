import type { Invocation } from "../../../shell/types.ts";
import type { Family, RuleCheck } from "../family.ts";
import { defineRules, keyed } from "../family.ts";
import type { Rule } from "../rule.ts";
import { deletion } from "./deletion.ts";
import { system } from "./system.ts";

const DISK = {
  tier: "destructive",
  why: "erases or repartitions a disk",
  safer: "Back up the data, and check which disk this is",
} as const;
const RECOVERY = {
  tier: "destructive",
  why: "removes or alters the means to recover the machine",
  safer: "Leave it to an administrator",
} as const;

const RULES = defineRules({
  systemDrive: {
    id: "windows.format-system",
    keys: ["format the Windows system drive"],
    tier: "floor",
    why: "erases the drive that Windows runs from",
    safer: "Name the drive that should be erased",
    example: "format C:",
  },
  delete: {
    id: "windows.delete",
    keys: [
      "Windows destructive delete (recursive/quiet switch)",
      "Windows cmd destructive delete",
      "Windows PowerShell destructive delete",
      "PowerShell destructive delete (Remove-Item)",
    ],
    tier: "destructive",
    why: "deletes files without the Recycle Bin",
    safer: "List the files first, as with -WhatIf",
    example: "rd /s /q build",
  },
  encoded: {
    id: "windows.encoded",
    keys: ["PowerShell encoded command execution"],
    tier: "destructive",
    why: "runs encoded text, which cannot be read here",
    safer: "Pass it in plain text with -Command",
    example: "pwsh -enc ZABpAHIA",
  },
  kill: {
    id: "windows.force-kill",
    keys: ["force kill processes (taskkill /F)", "force kill processes (Stop-Process -Force)"],
    tier: "destructive",
    why: "ends processes with no chance to save their work",
    safer: "Ask them to close, without the force switch",
    example: "taskkill /F /IM node.exe",
  },
  format: {
    id: "windows.format",
    keys: ["format drive (format.com)", "format filesystem (Format-Volume)"],
    ...DISK,
    example: "format E:",
  },
  clear: { id: "windows.clear-disk", keys: ["wipe disk (Clear-Disk)"], ...DISK, example: "Clear-Disk 1" },
  partition: { id: "windows.diskpart", keys: ["disk partitioning (diskpart)"], ...DISK, example: "diskpart" },
  freeSpace: {
    id: "windows.cipher",
    keys: ["wipe free space (cipher /w)"],
    ...DISK,
    why: "makes deleted files unrecoverable",
    example: "cipher /w:D",
  },
  rights: {
    id: "windows.acl",
    keys: ["grant Everyone access (icacls)", "reset ACLs recursively (icacls /reset)"],
    tier: "destructive",
    why: "opens files to everyone, or discards their access lists",
    safer: "Grant access to the one account that needs it",
    example: "icacls data /grant Everyone:F",
  },
  shadows: {
    id: "windows.shadow-copies",
    keys: ["delete volume shadow copies (vssadmin)"],
    ...RECOVERY,
    example: "vssadmin delete shadows /all",
  },
  backups: {
    id: "windows.backups",
    keys: ["delete backups (wbadmin)"],
    ...RECOVERY,
    example: "wbadmin delete catalog",
  },
  boot: {
    id: "windows.boot",
    keys: ["modify boot configuration (bcdedit /set)"],
    ...RECOVERY,
    example: "bcdedit /set recoveryenabled no",
  },
  registry: {
    id: "windows.registry",
    keys: ["registry delete (reg delete)", "registry value delete (Remove-ItemProperty -Force)"],
    tier: "destructive",
    why: "deletes settings from the registry",
    safer: "Save them first with reg export",
    example: "reg delete HKCU/Software/Demo",
  },
  service: {
    id: "windows.service",
    keys: ["stop/delete service (sc)", "force stop service (Stop-Service -Force)"],
    tier: "ordinary",
    why: "stops or removes a service that others may rely on",
    safer: "Check its status first",
    example: "sc stop spooler",
  },
  safeguard: {
    id: "windows.safeguard",
    keys: ["switch off Defender or the firewall, or clear an event log"],
    tier: "destructive",
    why: "switches off a protection of the system, or erases its records",
    safer: "Leave it to an administrator",
    example: "wevtutil cl System",
  },
  secrets: {
    id: "windows.secrets",
    keys: ["access to SSH keys (Windows path)", "access to Hermes secrets (Windows path)"],
    tier: "destructive",
    why: "reaches into a store of keys or credentials",
    safer: "Let the program that owns them read them",
    example: "type C:/Users/me/.ssh/id_ed25519",
  },
});

/** The arguments as Windows would see them: bash drops their backslashes. */
function typed({ argv }: Invocation): string[] {
  return argv
    .slice(1)
    .map(({ source, text }) =>
      (/[\\$]/.test(source) ? source.replace(/["']/g, "") : text).replaceAll("\\", "/").toLowerCase(),
    );
}

/** Whether a PowerShell parameter is given. Any unambiguous start of its name will do. */
function hasParameter({ args }: Invocation, name: string, shortest: number): boolean {
  return args.some((arg) => arg.length > shortest && `-${name}`.startsWith(arg.toLowerCase().replace(/:\$?true$/, "")));
}

function when(pattern: RegExp, rule: Rule | undefined, key?: string): RuleCheck {
  return (call) => rule && pattern.test(typed(call).join(" ")) && !hasParameter(call, "whatif", 2) && keyed(rule, key);
}

const VITAL: readonly [RegExp, Rule | undefined][] = [
  [/^(?:c:|%systemdrive%|\$env:systemdrive)$/, deletion.rules.root],
  [
    /^(?:c:\/(?:windows(?:\/system32)?|users|program files)|%(?:windir|systemroot)%|\$env:(?:windir|systemroot))$/,
    deletion.rules.system,
  ],
  [/^(?:c:\/users\/[^/]+|%userprofile%|\$env:userprofile|\$home|~)$/, deletion.rules.home],
];

const remove: RuleCheck = (call) => {
  const { program, launcher } = call;
  const words = typed(call);
  const shell = launcher?.code?.language === "windows" ? launcher.program : undefined;
  if (hasParameter(call, "whatif", 2) || (program === "rm" && !shell)) return undefined;
  const isRecursive =
    hasParameter(call, "recurse", 1) || words.some((word) => /^(?:\/[a-z])*\/s(?:\/[a-z])*$/.test(word));
  const paths = words.map((word, at) =>
    call.argv[at + 1]?.source === "~" ? "~" : word.replace(/\/(?:\*(?:\.\*)?)?(?: .*)?$/, ""),
  );
  const wipe = isRecursive && VITAL.find(([pattern]) => paths.some((path) => pattern.test(path)))?.[1];
  if (wipe) return wipe;
  if (shell) return keyed(RULES.delete, shell === "cmd" ? "cmd" : "Windows PowerShell");
  const isForced = hasParameter(call, "force", 2) || words.some((word) => /^(?:\/[qf])+$/.test(word));
  return (isRecursive || isForced) && keyed(RULES.delete, /^r(?:i|emove-item)$/.test(program) && "Remove-Item");
};

const powershell: RuleCheck = ({ args, code }) => {
  const names = args.flatMap((arg) => /^[-/]+(\w+)$/.exec(arg.toLowerCase())?.[1] ?? []);
  return (
    code?.from !== "flag" && names.some((name) => name === "ec" || "encodedcommand".startsWith(name)) && RULES.encoded
  );
};

const everyCall: RuleCheck = (call) => {
  if (
    !call.argv.some(({ source }) => source.length > 15 && /\.ssh|appdata/i.test(source)) ||
    /^(?:echo|printf|git|ssh|ssh-add|grep|rg)$/.test(call.program)
  )
    return undefined;
  return typed(call).map((word) => {
    if (/^(?:[a-z]:\/users\/[^/]+|%userprofile%|\$env:userprofile)\/\.ssh(?:\/|$)(?!.*\.pub$)/.test(word))
      return RULES.secrets;
    return (
      /(?:appdata\/local|localappdata%?)\/hermes\/(?:.*\/)?(?:\.env|auth\.json)$/.test(word) &&
      keyed(RULES.secrets, "Hermes")
    );
  });
};

export const windows: Family = {
  title: "Windows",
  rules: RULES,
  everyCall,
  programs: {
    "rd rmdir del erase remove-item ri rm": remove,
    "powershell pwsh": powershell,
    taskkill: when(/(?:^| )(?:\/\/?|-)f(?: |$)/, RULES.kill),
    "stop-process spps": (call) => hasParameter(call, "force", 1) && keyed(RULES.kill, "Stop-Process"),
    format: (call, context) =>
      when(/(?:^| )c:/, RULES.systemDrive)(call, context) || when(/(?:^| )[a-z]:/, RULES.format)(call, context),
    "format-volume": (call, context) =>
      when(/-driveletter c\b/, RULES.systemDrive)(call, context) ||
      when(/^/, RULES.format, "Format-Volume")(call, context),
    "clear-disk remove-partition": when(/^/, RULES.clear),
    diskpart: () => RULES.partition,
    cipher: when(/(?:^| )\/w/, RULES.freeSpace),
    icacls: (call, context) =>
      when(/\/grant\S* (?:everyone|\*s-1-1-0)/, RULES.rights)(call, context) ||
      when(/\/reset\b/, RULES.rights, "reset")(call, context),
    vssadmin: when(/^(?:delete|resize) shadow/, RULES.shadows),
    wmic: when(/^shadowcopy .*delete/, RULES.shadows),
    wbadmin: when(/^delete\b/, RULES.backups),
    bcdedit: when(/\/(?:set|delete)/, RULES.boot),
    reg: when(/^delete\b/, RULES.registry),
    "remove-itemproperty": when(/^/, RULES.registry, "Remove-ItemProperty"),
    "stop-service": (call) => hasParameter(call, "force", 1) && keyed(RULES.service, "Stop-Service"),
    "set-mppreference": when(/-disable\w+[ :](?:\$true|1)/, RULES.safeguard),
    netsh: when(/firewall .*state off/, RULES.safeguard),
    wevtutil: when(/^(?:cl|clear-log) /, RULES.safeguard),
    "clear-eventlog": when(/^/, RULES.safeguard),
    robocopy: when(/^(?!.* \/l(?: |$)).* \/(?:mir|purge)\b/, RULES.delete),
    "clear-recyclebin": when(/^/, RULES.delete),
    wsl: when(/^--unregister /, RULES.delete),
    net: when(/^user .*\/del/, system.rules.accounts),
    sc: when(/^(?:\/\/\S+ )?(?:stop|delete)\b/, RULES.service),
  },
};
