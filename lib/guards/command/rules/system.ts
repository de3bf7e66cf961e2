import { optionParser, SUDO_OPTIONS } from "../../../shell/mod.ts";
import { type Check, defineRules, type Family, keyed } from "../rule.ts";
import { textsOf } from "../scene.ts";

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
    why: "deletes an account, and perhaps its home",
    safer: "Lock the account with usermod --lock",
    example: "userdel -r deploy",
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
  "H|host= M|machine= t|type= p|property= s|signal= n|lines= o|output= state= root= dry-run",
);
const POWER = /^(?:poweroff|reboot|halt|kexec|soft-reboot)$/;

const systemctl: Check = ({ argv }) => {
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

const sudo: Check = ({ argv, args }, { host }) => {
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

const crontab: Check = ({ argv, stdin }) => {
  const options = crontabOptions(argv.slice(1));
  // `(crontab -l; echo …) | crontab -` adds a job and keeps the rest.
  const keepsJobs = stdin?.feeds.some(({ program }) => program === "crontab");
  return (options.has("r") || (!options.has("l", "e", "T", "V") && !keepsJobs)) && RULES.crontab;
};

export const system: Family = {
  title: "The system",
  rules: RULES,
  everyCall: (call, scene) =>
    scene.writesOf(call).some(({ target }) => target.text === "/proc/sysrq-trigger") && RULES.power,
  programs: {
    "shutdown reboot halt poweroff stop-computer restart-computer": ({ args }) =>
      !args.some((arg) => /^(?:-[ckw]|\/a|--show|--wtmp-only|-whatif)$/i.test(arg)) && RULES.power,
    "init telinit": ({ program, args }) =>
      args.some((arg) => /^[06]$/.test(arg)) && keyed(RULES.power, `${program} 0/6`),
    kexec: ({ args }) => args.some((arg) => arg === "-e" || arg === "--exec") && RULES.power,
    "systemctl loginctl": systemctl,
    "service rc-service invoke-rc.d": ({ args }) => /^(?:stop|restart)$/.test(args[1] ?? "") && RULES.service,
    launchctl: ({ args: [verb = ""] }) =>
      verb === "reboot" ? RULES.power : /^(?:bootout|unload|disable|remove)$/.test(verb) && RULES.service,
    sudo,
    crontab,
    "userdel deluser": () => RULES.accounts,
    "iptables ip6tables nft ufw": ({ args }) =>
      args.some((arg) => /^(?:-F|--flush|flush(?: .*)?|disable|reset)$/.test(arg)) && RULES.firewall,
  },
};
