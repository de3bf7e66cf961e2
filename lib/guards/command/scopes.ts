// Divides the rules that cover acts of very different weight, so that approving one kind does not approve another.
import { isWithin } from "../../platform/paths.ts";
import type { Invocation } from "../../shell/types.ts";
import { pathOf } from "../../shell/words.ts";
import type { Hit, Rule } from "./rule.ts";

/** One kind of act under a rule. */
interface Scope {
  /** Its name in the prompt and in `command_allowlist`. */
  readonly key: string;
  /** Tried on the program and its arguments, each followed by a space. Without it, the scope takes what is left. */
  readonly when?: RegExp | ((call: Invocation, cwd: string) => boolean);
  /** Whether the rule's own key does not cover it, since that key never meant as much to Hermes Agent. */
  readonly standsApart?: true;
}

const GLOBAL =
  /^(?:brew|pipx|gem|cargo|conda|\w*mamba) | (?:-g|--global|global|tool|--user|--system|--break-system-packages|--location[ =]global) /;

/** By rule, the first that fits. */
const SCOPES: Readonly<Record<string, readonly Scope[]>> = {
  "package.uninstall": [
    {
      key: "uninstall of system packages",
      when: /^(?:apt|apt-get|aptitude|dnf|yum|zypper|apk|snap|flatpak|pacman|dpkg|rpm) /,
      standsApart: true,
    },
    { key: "uninstall of global packages", when: (call) => GLOBAL.test(wordsOf(call)) || isElevated(call) },
    { key: "uninstall of a project's packages" },
  ],
  "system.service": [
    {
      key: "switch of the whole system to another mode",
      when: /^(?:tel)?init |^systemctl (?:-\S+ )*(?:isolate|rescue|emergency) /,
      standsApart: true,
    },
    { key: "disabling of a service", when: / (?:disable|mask|remove) / },
    { key: "stop or restart of a service" },
  ],
  "system.detach": [
    { key: "shutdown of a network interface or its routes", when: /^(?:ip|if\w+|nmcli) / },
    { key: "detaching of a file system or swap" },
  ],
  "permissions.world-writable": [
    { key: "world-writable mode on a tree or outside the working folder", when: isTreeOrOutside },
    { key: "world-writable mode on a file in the working folder" },
  ],
  "cloud.disable": [
    { key: "disabling of a cloud's audit log or key", when: / (?:stop-logging|disable-key) / },
    { key: "disabling of a CI workflow", when: /^gh / },
    { key: "stop of a hosted resource" },
  ],
  "cloud.access": [
    { key: "public access to cloud resources", when: /public-read|allUsers/ },
    { key: "revoking of access to cloud resources" },
  ],
  "windows.service": [
    { key: "deletion of a Windows service", when: / delete /i },
    { key: "stop of a Windows service" },
  ],
  "fs.recursive-delete": [
    { key: "recursive delete outside the working folder", when: reachesOutside },
    { key: "recursive delete in the working folder" },
  ],
  "db.drop": [
    {
      key: "SQL DROP of a database or schema",
      when: (call) => /^dropdb |\bdrop\s+(?:database|schema)\b/i.test(wordsOf(call) + (call.stdin?.text ?? "")),
    },
  ],
  "cloud.kubernetes": [
    {
      key: "kubectl delete of namespaces, volumes, nodes or all of a kind",
      when: / (?:(?:ns|namespaces?|pvc?|persistentvolume\w*|nodes?|crds?)[ /,]|(?:--all|-A|--all-namespaces) )/,
    },
  ],
  "cloud.forge-delete": [{ key: "deletion or exposure of a whole repository", when: /^\S+ repo (?:delete|edit) / }],
};

function wordsOf({ program, args }: Invocation): string {
  return `${[program, ...args].join(" ")} `;
}

function isElevated({ launcher }: Invocation): boolean {
  return launcher !== undefined && (/^(?:sudo|doas|su|pkexec|run0)$/.test(launcher.program) || isElevated(launcher));
}

function reachesOutside(call: Invocation, cwd: string): boolean {
  return call.isRemote || call.args.some((arg) => !arg.startsWith("-") && !isWithin(pathOf(arg, call.cwd), cwd));
}

function isTreeOrOutside(call: Invocation, cwd: string): boolean {
  return / (?:-[a-z]*R[a-z]*|--recursive) /.test(wordsOf(call)) || reachesOutside(call, cwd);
}

/** A hit with the kind of act that it is, if its rule has several. `cwd` is where the command line starts. */
export function scoped(hit: Hit, call: Invocation, cwd: string): Hit {
  const fits = ({ when }: Scope): boolean =>
    !when || (when instanceof RegExp ? when.test(wordsOf(call)) : when(call, cwd));
  const scope = hit.scope === undefined ? SCOPES[hit.id]?.find(fits) : undefined;
  if (!scope) return hit;
  const { key, standsApart } = scope;
  return standsApart
    ? { ...hit, scope: key, key, keys: [key], aliases: [] }
    : { ...hit, scope: key, aliases: [...(hit.aliases ?? []), key] };
}

/** Every name that `command_allowlist` takes for a rule, or for a part of it. */
export function allowlistKeysOf({ id, keys, aliases = [] }: Rule): string[] {
  return [...keys, ...aliases, ...(SCOPES[id] ?? []).map(({ key }) => key)];
}
