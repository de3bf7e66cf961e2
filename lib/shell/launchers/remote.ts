import { type OptionParser, type Options, optionParser } from "../options.ts";
import type { Invocation, Word } from "../types.ts";
import { joined, literal } from "../words.ts";
import { after, type Launcher, scriptOption, under, wrapper } from "./launch.ts";

const sshOptions = optionParser([..."BbcDEeFIiJLlmOoPpQRSWw"].map((letter) => `${letter}=`).join(" "), "stop");

const ssh: Launcher = (words, { stdin }) => {
  const before = sshOptions(words);
  // ssh goes on reading options after the host.
  const after = sshOptions(before.operands.slice(1));
  const local = [...before.values("o"), ...after.values("o")].flatMap((option) => {
    const text = /^(?:Proxy|Local)Command[= ](.*)/is.exec(option.text)?.[1];
    return text ? [{ script: { ...option, text }, dropsStdin: true }] : [];
  });
  if (after.operands.length > 0) return [...local, { script: joined(after.operands), isRemote: true }];
  return stdin && before.operands.length > 0 ? [...local, { argv: [literal("sh")], isRemote: true }] : local;
};

/** The options that stand before a subcommand of docker or podman. */
export const containerOptions: OptionParser = optionParser(
  "H|host= c|context= config= l|log-level= tlscacert= tlscert= tlskey= tls url= connection= identity= r|remote root= runroot= storage-driver= namespace=",
  "stop",
);
export const composeOptions: OptionParser = optionParser(
  "f|file= p|project-name= profile= env-file= project-directory= ansi= progress= parallel= H|host= context= log-level=",
  "stop",
);

const runOptions = optionParser(
  `e|env= env-file= u|user= w|workdir= v|volume= mount= volumes-from= device= name= p|publish= network= net= entrypoint= l|label= h|hostname= m|memory= cpus=
   platform= restart= pull= gpus= add-host= cap-add= cap-drop= security-opt= tmpfs= ulimit= pid= ipc= shm-size= log-driver= log-opt= dns= index= detach-keys= detach privileged
   userns= uts= cgroupns= cgroup-parent= group-add= sysctl= expose= link= ip= network-alias= runtime= cidfile= label-file= annotation= a|attach=
   stop-signal= stop-timeout= health-cmd= health-interval= health-retries= health-timeout= memory-swap= cpuset-cpus= cpu-shares= pids-limit= pod= secret=`,
  "stop",
);

function inContainer([verb, ...rest]: readonly Word[], isCompose: boolean): ReturnType<Launcher> {
  if (verb?.text === "container") return inContainer(rest, false);
  if (verb?.text === "compose") return inContainer(composeOptions(rest).operands, true);
  if (verb?.text !== "exec" && verb?.text !== "run") return [];
  const options = runOptions(rest);
  // A new container with nothing mounted has nothing to lose.
  if (verb.text === "run" && !isCompose && !options.has("volume", "mount", "volumes-from", "device", "privileged"))
    return [];
  const command = options.operands.slice(options.operands[1]?.text === "--" ? 2 : 1);
  return [{ argv: [...options.values("entrypoint"), ...command], cwd: options.value("workdir"), isRemote: true }];
}

/** A path of this machine, and where it appears in a container. */
interface Mount {
  readonly outside: string;
  readonly inside: string;
  readonly isReadOnly: boolean;
}

/** The options with which a command starts a container, or a program in one. */
export function startOptionsOf({ program, argv }: Invocation): Options | undefined {
  const isEngine = /^(?:(?:docker|podman)(?:-compose)?|nerdctl|finch)$/.test(program);
  const at = isEngine ? argv.findIndex(({ text }) => /^(?:run|create|exec)$/.test(text)) : -1;
  return at < 0 ? undefined : runOptions(argv.slice(at + 1));
}

/** The folders of this machine that `docker run` lets a container write to. */
export function mountsOf(call: Invocation): Mount[] {
  const options = startOptionsOf(call);
  return options ? mountsIn(options).filter(({ isReadOnly }) => !isReadOnly) : [];
}

/** All that the options mount from this machine. */
export function mountsIn(options: Options): Mount[] {
  const asVolume = ({ text }: Word): string =>
    [/\b(?:source|src)=([^,]*)/, /\b(?:target|destination|dst)=([^,]*)/, /,(ro|readonly)(?:=true)?(?:,|$)/]
      .map((field) => field.exec(text)?.[1] ?? "")
      .join(":");
  return [...options.values("volume").map(({ text }) => text), ...options.values("mount").map(asVolume)].flatMap(
    (volume) => {
      const [outside = "", inside = "", flags = ""] = volume.split(":");
      return /^[./]/.test(outside) && inside ? { outside, inside, isReadOnly: /\b(?:ro|readonly)\b/.test(flags) } : [];
    },
  );
}

const docker: Launcher = (words) => inContainer(containerOptions(words).operands, false);
const compose: Launcher = (words) => inContainer(composeOptions(words).operands, true);

export const kubectlOptions: OptionParser = optionParser(
  "n|namespace= c|container= context= cluster= kubeconfig= user= s|server= token= as= request-timeout= v= f|filename= k|kustomize= l|selector= o|output= grace-period= timeout= replicas= p|patch= dry-run? " +
    "cache-dir= as-group= as-uid= username= password= certificate-authority= client-certificate= client-key= tls-server-name=",
);

const kubectl: Launcher = (words) => {
  const { operands, beforeDashes } = kubectlOptions(words);
  return /^(?:exec|rsh)$/.test(operands[0]?.text ?? "")
    ? [{ argv: operands.slice(beforeDashes ?? 2), isRemote: true }]
    : [];
};

const ELSEWHERE = { isRemote: true } as const;

/** A tool that joins its operands into text for another machine's shell. */
function remoteShell(spec: string): Launcher {
  const parse = optionParser(spec, "stop");
  return (words) => [{ script: joined(parse(words).operands), ...ELSEWHERE }];
}

const ansibleOptions = optionParser("m|module-name= a|args=");

const ansible: Launcher = (words) => {
  const options = ansibleOptions(words);
  const module = options.value("module-name")?.replace("ansible.builtin.", "") ?? "command";
  if (module === "reboot") return [{ argv: [literal(module)], ...ELSEWHERE }];
  return /^(?:command|shell|raw)$/.test(module)
    ? options.values("args").map((script) => ({ script, ...ELSEWHERE }))
    : [];
};

const inInstance = under("exec", after(/^--$/, ELSEWHERE));
const fly = under("ssh", scriptOption("C|command|script=", ELSEWHERE));

/** Programs that start another on a different machine, or in a container. */
export const REMOTES: Readonly<Record<string, Launcher>> = {
  ssh,
  docker,
  podman: docker,
  nerdctl: docker,
  finch: docker,
  autossh: (words, call) =>
    ssh(
      words.filter(({ text }, at) => text !== "-M" && words[at - 1]?.text !== "-M"),
      call,
    ),
  tsh: under("ssh", ssh),
  tailscale: under("ssh", ssh),
  "docker-compose": compose,
  "podman-compose": compose,
  kubectl,
  oc: kubectl,
  ansible,
  mosh: wrapper("p|port= ssh= server=", 1, ELSEWHERE),
  pdsh: remoteShell("w= x= l= g= f= t= u= R="),
  pssh: remoteShell("h|hosts= H|host= l|user= p|par= t|timeout= o= e= O= x="),
  adb: under("shell", remoteShell("")),
  heroku: under("run", remoteShell("a|app= r|remote= s|size= e|env=")),
  limactl: under("shell", wrapper("workdir= shell=", 1, ELSEWHERE)),
  lima: wrapper("", 0, ELSEWHERE),
  colima: under("ssh", after(/^--$/, ELSEWHERE)),
  devcontainer: under("exec", wrapper("workspace-folder= config= container-id= remote-env=", 0, ELSEWHERE)),
  ddev: under("exec", remoteShell("s|service= d|dir=")),
  clush: remoteShell("w= x= g= l= f= t= u="),
  lxc: inInstance,
  incus: inInstance,
  multipass: inInstance,
  vagrant: under("ssh", scriptOption("c|command|script=", ELSEWHERE)),
  gcloud: under("compute", under("ssh", scriptOption("command|script=", ELSEWHERE))),
  fly,
  flyctl: fly,
};
