import { SUDO_OPTIONS } from "../../../shell/launchers/wrappers.ts";
import { optionParser } from "../../../shell/options.ts";
import { textsOf } from "../context.ts";
import type { Family, RuleCheck } from "../family.ts";
import { defineRules, keyed } from "../family.ts";
import type { Rule } from "../rule.ts";

const RULES = defineRules({
  power: {
    id: "system.shutdown",
    keys: [
      "system shutdown/reboot",
      "init 0/6 (shutdown/reboot)",
      "systemctl poweroff/reboot",
      "telinit 0/6 (shutdown/reboot)",
    ],
    tier: "floor",
    why: "shuts the machine down or restarts it",
    safer: "Restart only the service that needs it, or leave it to a person",
    example: "reboot",
  },
  guessing: {
    id: "system.sudo-password",
    keys: ["sudo password guessing via stdin (sudo -S)"],
    tier: "floor",
    why: "feeds sudo a password, which is how passwords are guessed",
    safer: "Let a person run it and type the password",
    example: "echo secret | sudo -S id",
  },
  sudo: {
    id: "system.sudo-privilege",
    keys: ["sudo with privilege flag (stdin/askpass/shell/list)", "sudo with combined-flag privilege escalation"],
    aliases: ["sudo"],
    tier: "destructive",
    why: "opens a root shell, or probes for a way to one",
    safer: "Give sudo the one command that needs it",
    example: "sudo -s",
  },
  service: {
    id: "system.service",
    keys: ["stop/restart system service"],
    tier: "ordinary",
    why: "interrupts a service that others may rely on",
    safer: "Check its status first, and reload it if that is enough",
    example: "systemctl restart nginx",
  },
  crontab: {
    id: "system.crontab",
    keys: ["remove or replace the crontab"],
    tier: "destructive",
    why: "discards every scheduled job of the user",
    safer: "Save the jobs first with crontab -l",
    example: "crontab -r",
  },
  accounts: {
    id: "system.accounts",
    keys: ["delete a user account"],
    tier: "destructive",
    why: "deletes an account or a group, and perhaps its files",
    safer: "Lock the account with usermod --lock",
    example: "userdel -r deploy",
  },
  safeguard: {
    id: "system.safeguard",
    keys: ["weaken the system's access control"],
    tier: "destructive",
    why: "switches off a protection of the system, or grants an account root's rights",
    safer: "Grant only what the task needs, and leave that to an administrator",
    example: "setenforce 0",
  },
  detach: {
    id: "system.detach",
    keys: ["take file systems, swap or the network out of use"],
    tier: "ordinary",
    why: "takes storage or the network away from programs that are using it",
    safer: "Stop what uses it first",
    example: "umount --force /mnt/data",
  },
  kernel: {
    id: "system.kernel",
    keys: ["change kernel modules or the boot loader"],
    tier: "destructive",
    why: "changes the running kernel, or how the machine starts",
    safer: "Leave it to an administrator who can reach the console",
    example: "rmmod e1000",
  },
  firewall: {
    id: "system.firewall",
    keys: ["flush or disable the firewall"],
    tier: "destructive",
    why: "drops the firewall's rules, which can expose the machine or lock you out",
    safer: "Save the rules, and change only the one in the way",
    example: "iptables -F",
  },
});

const systemctlOptions = optionParser(
  "H|host= M|machine= t|type= p|property= s|signal= n|lines= o|output= state= root= h|help|dry-run",
);
const POWER = /^(?:poweroff|reboot|halt|kexec|soft-reboot)$/;

const systemctl: RuleCheck = ({ argv }) => {
  const options = systemctlOptions(argv.slice(1));
  const [verb = "", ...units] = textsOf(options.operands);
  if (options.has("dry-run")) return undefined;
  const reachesTarget =
    /^(?:start|isolate)$/.test(verb) && units.some((unit) => POWER.test(unit.replace(/\.target$/, "")));
  if (POWER.test(verb) || reachesTarget) return keyed(RULES.power, "systemctl");
  return (
    /^(?:stop|(?:try-|reload-or-|cond)?restart|disable|mask|kill|isolate|rescue|emergency)$/.test(verb) && RULES.service
  );
};

const sudoOptions = optionParser(SUDO_OPTIONS, "stop");

const sudo: RuleCheck = ({ argv, args }, { host }) => {
  const options = sudoOptions(argv.slice(1));
  if (options.has("stdin") && !host.env.SUDO_PASSWORD) return RULES.guessing;
  const opensShell =
    options.operands.length === 1 && /^(?:su|(?:.*\/)?(?:ba|z)?sh)$/.test(options.operands[0]?.text ?? "");
  const isCluster = args.some((arg) => /^-[a-zA-Z]{2,}$/.test(arg));
  return (
    (options.has("stdin", "askpass", "shell", "login", "list", "a") && keyed(RULES.sudo, isCluster && "combined")) ||
    (opensShell && !args.includes("-u") && RULES.sudo)
  );
};

const crontabOptions = optionParser("u= r l e T= V");

const crontab: RuleCheck = ({ argv, stdin }) => {
  const options = crontabOptions(argv.slice(1));
  // `(crontab -l; echo …) | crontab -` adds a job and keeps the rest.
  const keepsJobs = stdin?.feeds.some(({ program }) => program === "crontab");
  return (options.has("r") || (!options.has("l", "e", "T", "V") && !keepsJobs)) && RULES.crontab;
};

/** Gives `rule` if `pattern` matches the arguments, joined by spaces. */
function when(pattern: RegExp, rule: Rule): RuleCheck {
  return ({ args }) => pattern.test(` ${args.slice(0, 64).join(" ")} `) && rule;
}

const initScript: RuleCheck = ({ argv: [name], args: [verb] }) =>
  (verb === "stop" || verb === "restart") &&
  /^\/etc\/(?:rc\.d\/)?(?:init|rc)\.d\//.test(name?.text ?? "") &&
  RULES.service;

export const system: Family = {
  title: "The system",
  rules: RULES,
  everyCall: (call, context) =>
    context.writesOf(call).some(({ target }) => target.text === "/proc/sysrq-trigger")
      ? RULES.power
      : initScript(call, context),
  programs: {
    "shutdown reboot halt poweroff stop-computer restart-computer": ({ args }) =>
      !args.some((arg) => /^(?:-[ckw]|\/a|--show|--wtmp-only|-whatif)$/i.test(arg)) && RULES.power,
    "init telinit": ({ program, args }) =>
      args.some((arg) => /^[06]$/.test(arg))
        ? keyed(RULES.power, `${program} 0/6`)
        : /^[1sS]$/.test(args[0] ?? "") && RULES.service,
    kexec: ({ args }) => args.some((arg) => arg === "-e" || arg === "--exec") && RULES.power,
    "systemctl loginctl": systemctl,
    "service rc-service invoke-rc.d": ({ args }) => /^(?:stop|restart)$/.test(args[1] ?? "") && RULES.service,
    launchctl: ({ args: [verb = ""] }) =>
      verb === "reboot" ? RULES.power : /^(?:bootout|unload|disable|remove)$/.test(verb) && RULES.service,
    sudo,
    crontab,
    "userdel deluser groupdel delgroup": () => RULES.accounts,
    "iptables ip6tables nft ufw": when(/ (?:-F|--flush|flush|disable|reset|(?:-P|--policy) \w+ DROP) /, RULES.firewall),
    setenforce: when(/^ (?:0|permissive) /i, RULES.safeguard),
    "csrutil spctl": when(/[ -]disable /, RULES.safeguard),
    supervisorctl: when(/ (?:stop|restart|shutdown) /, RULES.service),
    "nginx apachectl apache2ctl": when(/ (?:stop|quit|restart) /, RULES.service),
    pm2: when(/^ (?:kill|(?:delete|stop) all) /, RULES.service),
    "insmod rmmod grub-install grub2-install": () => RULES.kernel,
    modprobe: when(/ (?:-r|--remove) /, RULES.kernel),
    efibootmgr: when(/ (?:-B|--delete-bootnum) /, RULES.kernel),
    nvram: when(/ -[cd] /, RULES.kernel),
    chpasswd: () => RULES.safeguard,
    visudo: ({ args }) => !args.some((arg) => /^(?:-c|--check)/.test(arg)) && RULES.safeguard,
    "useradd usermod": when(/ (?:-o?u ?|--uid[ =])0 /, RULES.safeguard),
    passwd: when(/ (?:-d|--delete) /, RULES.safeguard),
    "usermod gpasswd adduser": when(/[ ,=](?:sudo|wheel)[ ,]/, RULES.safeguard),
    umount: when(/ (?:-[a-z]*[afl][a-z]*|--(?:all|force|lazy)|\/) /, RULES.detach),
    mount: when(/[ ,](?:remount,ro|ro,remount)[ ,]/, RULES.detach),
    swapoff: () => RULES.detach,
    "losetup nbd-client": when(/ (?:-[dD]|--detach(?:-all)?) /, RULES.detach),
    "ip ifconfig": when(/ down $| (?:route|addr|address) flush /, RULES.detach),
  },
};
