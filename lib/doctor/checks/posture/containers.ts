import { isAbsolute, resolve } from "node:path";
import { expandTilde } from "../../../config/home.ts";
import type { WrittenValue } from "../../../config/written.ts";
import { isWithin } from "../../../platform/paths.ts";
import { type Check, defineCheck } from "../../../supplychain/advisories/advisory.ts";
import { terminalSetting, textOf } from "./_running.ts";
import { issueAt, type PostureIssue } from "./_source.ts";
import { itemsOf, type Profile } from "./profile.ts";

export const CONTAINER_CHECKS: Readonly<Record<"mount" | "privileged", Check>> = {
  mount: defineCheck({
    id: "posture.container-mount",
    severity: "high",
    title: "The agent's container has too much of this machine mounted",
    summary:
      "Commands in a container run unasked, because it is taken to hold them. Read-only still gives secrets away.",
    remediation: ["Remove the volume, and mount only the folder that the work needs."],
  }),
  privileged: defineCheck({
    id: "posture.container-privileged",
    severity: "high",
    title: "The agent's container is privileged",
    summary: "Commands in a container run unasked, and from this one they can reach the machine itself.",
    remediation: ["Take the option out of docker_extra_args. For hardware, name the one --device or --gpus."],
  }),
};

/** An option of `docker run`, at the item that holds it. */
type RunOption = WrittenValue<string> & { readonly option: string };

/** The options that undo a container, and the values with which they do. */
const PRIVILEGES: ReadonlyMap<string, RegExp> = new Map([
  ["--privileged", /^(?:|true|t|1)$/i],
  ["--cap-add", /(?:^|,)(?:CAP_)?(?:ALL|SYS_ADMIN|SYS_MODULE)(?:,|$)/i],
  ["--pid", /^host$/],
]);

const ENGINE_SOCKET = /\/(?:docker(?:\.raw)?|podman|containerd|crio)\.sock$|\/pipe\/docker_engine$/;
const SOCKET_FOLDER =
  /^(?:\/private)?(?:\/var|(?:\/var)?\/run(?:\/user(?:\/\d+)?)?(?:\/(?:docker|podman|containerd))?)$|\/\.docker\/(?:run|desktop)$/;
const HOME_FOLDER = /^\/(?:root|(?:home|Users)(?:\/(?!Shared$|linuxbrew$)[^/]+)?)$/;

export function examineContainers(profile: Profile): PostureIssue[] {
  // With no backend named here, the service that starts the agent may name it.
  if (!/^(?:|docker|podman|\$.*)$/i.test(textOf(terminalSetting(profile, "backend"), profile))) return [];

  const items = (key: string): WrittenValue<string>[] =>
    itemsOf(terminalSetting(profile, key)).map((item) => ({ ...item, value: textOf(item, profile) }));
  const options = [
    ...items("docker_volumes").map((item) => ({ ...item, option: "--volume" })),
    ...optionsIn(items("docker_extra_args")),
  ];
  return options.flatMap((each) => {
    const { option, value } = each;
    if (PRIVILEGES.get(option)?.test(value)) {
      const name = option === "--privileged" ? option : `${option}=${value}`;
      return [issueAt(CONTAINER_CHECKS.privileged, { ...each, name }, "is passed to every container")];
    }
    const source = mountedBy(each);
    const danger = source && dangerOf(source, profile);
    return danger ? [issueAt(CONTAINER_CHECKS.mount, { ...each, name: source }, `is mounted, and ${danger}`)] : [];
  });
}

/** Pairs each option with its value, whether that is attached or is the next item. */
function optionsIn(items: readonly WrittenValue<string>[]): RunOption[] {
  const words = items.flatMap((item) =>
    item.value.startsWith("-") ? item.value.split(/\s+(?=-)/).map((value) => ({ ...item, value })) : [item],
  );
  return words.flatMap((word, index) => {
    const [, option, attached] = /^(--[\w-]+|-v)[=\s]*(.*)$/s.exec(word.value) ?? [];
    if (option === undefined) return [];
    const next = option === "--privileged" ? undefined : words[index + 1];
    return [{ ...word, option, value: attached || (next?.value ?? "") }];
  });
}

/** The host's side of a mount. A volume with one part is anonymous, and has none. */
function mountedBy({ option, value }: RunOption): string | undefined {
  if (option === "--mount") return /(?:^|,)"?(?:source|src)=([^,"]+)/i.exec(value)?.[1];
  return option === "--volume" || option === "-v" ? /^((?:[a-z]:(?=\\))?[^:]+):/i.exec(value)?.[1] : undefined;
}

/** Says what mounting a path gives away, if anything. A named volume passes. */
function dangerOf(source: string, { home, paths }: Profile): string | undefined {
  const expanded = expandTilde(source.replace(/^\$(?:HOME|\{HOME\})(?=\/|$)/, "~"), home.user);
  const landing = (path: string): string => paths().places.landingOrSelf(path);
  const spellings = isAbsolute(expanded) ? [resolve(expanded), landing(resolve(expanded))] : [];
  if ([expanded, ...spellings].some((path) => ENGINE_SOCKET.test(path)))
    return "is the container engine's socket, which is as good as root";
  const [written, real] = spellings;
  if (written === undefined || real === undefined) return undefined;
  if (real === "/") return "is the whole file system";
  if (isWithin(landing(home.user), real) || spellings.some((path) => HOME_FOLDER.test(path)))
    return "holds a whole home folder";
  if (spellings.some((path) => SOCKET_FOLDER.test(path))) return "holds the container engine's socket";
  if (isWithin(landing(home.profile), real)) return "holds the Hermes home, with its secrets";
  return written === "/etc" ? "holds the system's settings and password hashes" : undefined;
}
