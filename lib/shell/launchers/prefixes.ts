import { optionParser } from "../options.ts";
import { joined, literal } from "../words.ts";
import { after, type Launcher, scriptOption, under, wrapper } from "./launch.ts";

const plain = wrapper("");
const afterDashes = after(/^--$/);
const BACKGROUND = { isBackground: true } as const;

/** A tool whose command follows `--` if that is there, and otherwise is found by `launcher`. */
function dashesOr(launcher: Launcher): Launcher {
  return (words, call) => {
    const launches = launcher(words, call);
    const at = words.findIndex(({ text }) => text === "--");
    // The command may have a `--` of its own, as in `git checkout -- .`.
    return at < 0
      ? launches
      : [...afterDashes(words, call), ...launches.filter(({ argv }) => argv?.[0] !== words[at + 1])];
  };
}

/** A tool that takes its command as words, or as one word of shell text. */
function wordsOrText(spec: string): Launcher {
  const parse = optionParser(spec, "stop");
  return (words) => {
    const options = parse(words);
    const { operands } = options;
    const script = options.values("script")[0] ?? (operands.length === 1 ? joined(operands) : undefined);
    return [script ? { script } : { argv: operands }];
  };
}

const retry = dashesOr(wrapper("t|times|tries= d|delay= s|sleep= u|until= w|while="));
const rtkOptions = optionParser("", "stop");
const rtkCommand = wordsOrText("c|command|script=");

/** What rtk starts to shorten its output: the program that its subcommand names, or the command after that. */
const rtk: Launcher = (words, call) => {
  const { operands } = rtkOptions(words);
  const [verb, ...rest] = operands;
  if (/^(?:proxy|run|err|test|summary)$/.test(verb?.text ?? "")) return rtkCommand(rest, call);
  if (/^(?:read|json|log|smart)$/.test(verb?.text ?? "")) return [{ argv: [literal("cat"), ...rest] }];
  return /^(?:init|rewrite|gain|discover|config|env|help)$/.test(verb?.text ?? "") ? [] : [{ argv: operands }];
};

/** Tools that are put before a command to filter, limit, trace or furnish it. A key lists the names that share a form. */
export const PREFIXES: Readonly<Record<string, Launcher>> = {
  // Output filters and recorders.
  rtk,
  "snip grc annotate-output ifne nq winpty faketty reattach-to-user-namespace": plain,
  tokf: under("run", wordsOrText("")),
  logsave: wrapper("", 1),
  asciinema: scriptOption("c|command|script="),
  gum: under("spin", afterDashes),
  // Limits, locks, retries and services.
  "gnice gstdbuf gtime genv gnohup nocache gamemoderun prime-run optirun catchsegv run-one run-this-one keep-one-running cronic":
    wrapper("n= u= o= e= i= f="),
  "setuidgid envuidgid envdir setlock s6-setuidgid s6-envdir lckdo lockf runcon envchain": wrapper("t=", 1),
  chpst: wrapper("u= U= b= e= n= l= L= m= d= o= p= f= c="),
  cpulimit: wrapper("l|limit= p|e|pid|exe|idle="),
  cgexec: wrapper("g="),
  choom: wrapper("n|adjust= p|pid|idle="),
  trickle: wrapper("u= d= w= t= l="),
  taskpolicy: wrapper("c= d= g= t= l="),
  timelimit: wrapper("t= T= s= S="),
  retry: (words, call) => retry(words.slice(/^\d+$/.test(words[0]?.text ?? "") ? 1 : 0), call),
  "daemonize daemon tsp": wrapper("c= e= o= p= u= l= E= n|name=", 0, BACKGROUND),
  pueue: under("add", wordsOrText("g|group= l|label= a|after= d|delay= w|working-directory=")),
  "systemd-cat": wrapper("t|identifier= p|priority="),
  "viddy hwatch": wordsOrText("n|interval="),
  "wait-for-it wait-for-it.sh wait-for reflex bear onchange": afterDashes,
  // Other accounts, namespaces and networks.
  "gsudo sudo-rs please pfexec gksudo kdesudo": wrapper("u|user= g|group="),
  "fakechroot linux32 linux64 dbus-launch flatpak-spawn host-spawn distrobox-host-exec steam-run torify tsocks socksify ssh-agent":
    wrapper("a= t= E= P="),
  proot: wrapper("r|R|S|rootfs= b|m|bind= w|cwd|chdir= q= i= k="),
  "aa-exec": wrapper("p|profile= n|namespace="),
  ip: under("netns", under("exec", wrapper("", 1))),
  "schroot nsjail landrun nono fence distrobox distrobox-enter": afterDashes,
  srt: wordsOrText("s|settings= c|script="),
  toolbox: under("run", wrapper("c|container= d|distro= r|release=")),
  // Debuggers and profilers.
  perf: under("stat record trace", dashesOr(wrapper("e|event= o|output= r|repeat= F|freq= p|pid= C|cpu="))),
  gdb: after(/^--args$/),
  "lldb py-spy flamegraph": afterDashes,
  "rr samply": under("record", wrapper("o|output=")),
  "heaptrack dtruss ktrace truss memusage": wrapper("o= p= t="),
  // Tools that load settings or secrets first.
  "env-cmd": wrapper("f|file= e|environments= r|rc-file="),
  "cross-env-shell": (words) => [{ script: joined(words) }],
  "with-contenv godotenv": wrapper("f="),
  "chamber berglas saml2aws aws-okta aws-sso granted fnox vals opam": under("exec", afterDashes),
  "bws teller varlock phase secretspec esc dotenv-vault": under("run", afterDashes),
  summon: wrapper("p|provider= e|environment= f= D= yaml="),
  sops: under("exec-env exec-file", (words) => words.slice(-1).map((script) => ({ script }))),
  "foreman honcho": under("run", wrapper("e|env= f|procfile= d|root=")),
  // Toolchains and workspaces.
  "goenv jenv plenv phpenv stack cabal carton composer": under("exec", dashesOr(plain)),
  rvm: after(/^do$/),
  "flox devenv guix": under("activate shell", afterDashes),
  "lerna melos": under("exec", dashesOr(wordsOrText("scope= ignore= concurrency="))),
};
