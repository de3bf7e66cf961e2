import { type OptionParser, optionParser } from "../options.ts";
import type { Word } from "../types.ts";
import { joined, literal } from "../words.ts";
import type { Launcher } from "./launch.ts";

const sshOptions = optionParser([..."BbcDEeFIiJLlmOoPpQRSWw"].map((letter) => `${letter}=`).join(" "), "stop");

export const ssh: Launcher = (words, { stdin }) => {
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
   platform= restart= pull= gpus= add-host= cap-add= cap-drop= security-opt= tmpfs= ulimit= pid= ipc= shm-size= log-driver= log-opt= dns= index= detach-keys= detach privileged`,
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

export const docker: Launcher = (words) => inContainer(containerOptions(words).operands, false);
export const compose: Launcher = (words) => inContainer(composeOptions(words).operands, true);

export const kubectlOptions: OptionParser = optionParser(
  "n|namespace= c|container= context= cluster= kubeconfig= user= s|server= token= as= request-timeout= v= f|filename= k|kustomize= l|selector= o|output= grace-period= timeout= replicas= p|patch= dry-run?",
);

export const kubectl: Launcher = (words) => {
  const { operands, beforeDashes } = kubectlOptions(words);
  return /^(?:exec|rsh)$/.test(operands[0]?.text ?? "")
    ? [{ argv: operands.slice(beforeDashes ?? 2), isRemote: true }]
    : [];
};
