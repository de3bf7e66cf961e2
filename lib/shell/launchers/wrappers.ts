import { optionParser } from "../options.ts";
import type { Word } from "../types.ts";
import { isKnown, joined, literal, partOf } from "../words.ts";
import { type Launcher, scriptOption, withAssignments, wrapper } from "./launch.ts";

export const SUDO_OPTIONS =
  "u|user= g|group= h|host= p|prompt= C|close-from= D|chdir= R|chroot= r|role= t|type= T|command-timeout= U|other-user= S|stdin A|askpass s|shell i|login l|list e|edit b|background";
const sudoOptions = optionParser(SUDO_OPTIONS, "stop");

const sudo: Launcher = (words) => {
  const options = sudoOptions(words);
  if (options.has("list", "edit")) return [];
  const { env, argv } = withAssignments(options.operands);
  const isText = options.has("shell", "login") && argv.length === 1;
  return [
    {
      ...(isText ? { script: argv[0] } : { argv }),
      env,
      cwd: options.value("chdir"),
      isBackground: options.has("background"),
    },
  ];
};

const envOptions = optionParser("u|unset= C|chdir= a|argv0= P= S|split-string=", "stop");

const env: Launcher = (words, invocation) => {
  // -S puts words back among env's own arguments, options included.
  for (const [index] of words.slice(0, 32).entries()) {
    const head = envOptions(words.slice(0, index + 1));
    const [text] = head.values("split-string");
    if (text)
      return [
        {
          argv: [...invocation.argv.slice(0, 1), ...splitString(text), ...words.slice(index + 1)],
          cwd: head.value("chdir"),
        },
      ];
    if (head.operands.length > 0) break;
  }
  const options = envOptions(words);
  return [
    {
      ...withAssignments(options.operands.slice(options.operands[0]?.text === "-" ? 1 : 0)),
      cwd: options.value("chdir"),
    },
  ];
};

/** Splits the value of `env -S` by GNU env's own quoting, in which shell punctuation is ordinary text. */
function splitString(word: Word): Word[] {
  const fields: (string | undefined)[] = [undefined];
  const append = (text: string): void => void fields.push((fields.pop() ?? "") + text);
  const unescaped = (text: string): string =>
    text.replace(/\\(.)/gs, (_, char: string) => ({ n: "\n", t: "\t", _: " " })[char] ?? char);
  for (const [token] of word.text.matchAll(/'(?:\\['\\]|[^'])*'|"(?:\\.|[^"\\])*"|\\.|\s+|[^\s'"\\]+/gs)) {
    if (token === "\\c" || (token.startsWith("#") && fields.at(-1) === undefined)) break;
    if (token === "\\_" || /^\s/.test(token)) fields.push(undefined);
    else if (token.startsWith("'")) append(token.slice(1, -1).replace(/\\(['\\])/g, "$1"));
    else append(unescaped(token.startsWith('"') ? token.slice(1, -1) : token));
  }
  return fields.flatMap((text) => (text === undefined ? [] : [{ ...partOf(word, text), source: text }]));
}

const suOptions = optionParser("c|session-command|command= s|shell= g|group= G= w= u|user=");

const su: Launcher = (words) => {
  const options = suOptions(words);
  const [script] = options.values("command");
  if (script) return [{ script }];
  return options.has("user") ? [{ argv: options.operands }] : [{ argv: [literal("sh")] }];
};

const watchOptions = optionParser("n|interval= q|equexit= d|differences? x|exec", "stop");

const watch: Launcher = (words) => {
  const options = watchOptions(words);
  return [options.has("exec") ? { argv: options.operands } : { script: joined(options.operands) }];
};

const tmuxOptions = optionParser("s= t= n= c= e= x= y= F= l= S= L= f=", "stop");

const tmux: Launcher = (words) => {
  const [verb, ...rest] = tmuxOptions(words).operands;
  const { operands } = tmuxOptions(rest);
  if (/^(?:new|neww|new-session|new-window|split-window|splitw|run-shell|run)$/.test(verb?.text ?? "")) {
    return [
      operands.length === 1 ? { script: operands[0], isBackground: true } : { argv: operands, isBackground: true },
    ];
  }
  return [];
};

const command = wrapper("v|V|idle");

/** How many values each of bubblewrap's options takes, which may be up to three. */
const BWRAP_VALUES: readonly [RegExp, number][] = [
  [/^--overlay$/, 3],
  [/^--(?:(?:ro-|dev-)?bind(?:-try|-data|-fd)?|symlink|setenv|file|chmod)$/, 2],
  [/^--(?:proc|dev|tmpfs|dir|chdir|unsetenv|[ug]id|hostname|perms|size|seccomp|remount-ro|cap-\w+|[\w-]+-fd)$/, 1],
];

const bwrap: Launcher = (words) => {
  let at = 0;
  for (let text = words[0]?.text; text?.startsWith("--"); text = words[at]?.text)
    at += 1 + (BWRAP_VALUES.find(([option]) => option.test(text))?.[1] ?? 0);
  return [{ argv: words.slice(at) }];
};

/** The commands in a PowerShell script block, which bash reads as mere arguments. */
const scriptBlock: Launcher = (words) => {
  const text = joined(words.map(({ source }) => literal(source)));
  const block = /\{(.*)/s.exec(text.text)?.[1];
  return block ? [{ argv: [literal("pwsh"), literal("-Command"), literal(block)] }] : [];
};

/** The system's programs that start another on this machine. */
export const WRAPPERS: Readonly<Record<string, Launcher>> = {
  sudo,
  env,
  su,
  runuser: su,
  watch,
  tmux,
  script: scriptOption("c|command|script="),
  bwrap,
  "foreach-object": scriptBlock,
  "invoke-command": scriptBlock,
  "%": scriptBlock,
  sg: wrapper("", 1),
  noglob: wrapper(""),
  nocorrect: wrapper(""),
  arch: wrapper("e= d="),
  xcrun: wrapper("sdk= toolchain= f|find|idle"),
  "sandbox-exec": wrapper("f= n= p= D="),
  numactl: wrapper("N|cpunodebind= m|membind= C|physcpubind= i|interleave= p|preferred="),
  setarch: wrapper("", 1),
  eatmydata: wrapper(""),
  faketime: wrapper("", 1),
  rlwrap: wrapper("f= H= C= S="),
  tini: wrapper("p= e="),
  "dumb-init": wrapper("r|rewrite="),
  "su-exec": wrapper("", 1),
  "dbus-run-session": wrapper(""),
  "systemd-inhibit": wrapper("what= who= why= mode="),
  at: () => [{ argv: [literal("sh")] }],
  batch: () => [{ argv: [literal("sh")] }],
  doas: wrapper("u= a= C|idle="),
  pkexec: wrapper("user="),
  run0: wrapper("u|user= g|group= D|chdir="),
  gosu: wrapper("", 1),
  // xargs cannot start a builtin, so its input does not become a program's name here.
  command: (words, call) =>
    call.launcher?.program === "xargs" && !words.slice(0, 1).every(isKnown) ? [] : command(words, call),
  builtin: wrapper(""),
  exec: wrapper("a="),
  busybox: wrapper(""),
  toybox: wrapper(""),
  nohup: wrapper("", 0, { isBackground: true }),
  setsid: wrapper("", 0, { isBackground: true }),
  screen: wrapper("S= t= c= e= p= T= h= X|r|x|idle", 0, { isBackground: true }),
  time: wrapper("f|format= o|output="),
  nice: wrapper("n|adjustment="),
  ionice: wrapper("c|class= n|classdata= p|P|u|pid|idle"),
  chrt: wrapper("T= P= D= p|m|pid|idle", 1),
  taskset: wrapper("p|pid|idle", 1),
  timeout: wrapper("s|signal= k|kill-after=", 1),
  gtimeout: wrapper("s|signal= k|kill-after=", 1),
  stdbuf: wrapper("i|input= o|output= e|error="),
  unbuffer: wrapper(""),
  chronic: wrapper(""),
  caffeinate: wrapper("t= w="),
  chroot: wrapper("userspec= groups=", 1, { cwd: "/" }),
  flock: wrapper("w|timeout= E|conflict-exit-code=", 1),
  nsenter: wrapper("t|target= S|setuid= G|setgid="),
  unshare: wrapper("R|root= w|wd|chdir= S|setuid= G|setgid="),
  setpriv: wrapper("reuid= regid= groups="),
  prlimit: wrapper(""),
  fakeroot: wrapper("i= s="),
  firejail: wrapper(""),
  "systemd-run": wrapper("u|unit= p|property= E|setenv= M|machine= uid= gid= working-directory|chdir="),
  strace: wrapper("e= o= p= s= u= E= P= a="),
  ltrace: wrapper("e= o= p= s= u="),
  valgrind: wrapper(""),
  proxychains: wrapper("f="),
  proxychains4: wrapper("f="),
  torsocks: wrapper(""),
  sshpass: wrapper("p= f= d= P="),
  "xvfb-run": wrapper("s|server-args= n|server-num= e= f="),
  "cross-env": wrapper(""),
  wsl: wrapper("d|distribution= u|user= cd|chdir="),
};
