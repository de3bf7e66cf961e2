// The package managers that a command may start, each with the settings that it would find.

import { launchersOf } from "../guards/command/context.ts";
import type { Invocation } from "../shell/types.ts";
import { UNKNOWN } from "../shell/types.ts";
import { pathOf } from "../shell/words.ts";
import type { RegistryAccess } from "../supplychain/ecosystems/access.ts";
import type { SettingsPlace } from "../supplychain/ecosystems/settings.ts";
import { isSettled } from "../supplychain/installs/fetching.ts";
import type { InstallPlan } from "../supplychain/installs/plan.ts";
import type { Client } from "./clients/client.ts";
import { CLIENTS } from "./clients/table.ts";
import type { ProjectFiles } from "./lockfiles.ts";

/** One program that may fetch packages during the run. */
export interface ManagerUse {
  readonly name: string;
  readonly client: Client;
  readonly place: SettingsPlace;
  readonly access: RegistryAccess;
  /** The command line's call of it. Without one, only a script would start it. */
  readonly plan?: InstallPlan | undefined;
}

/** The managers that the plans call, and then all others, which an install script or a Makefile may start. */
export function managersFor(plans: readonly InstallPlan[], place: SettingsPlace, files: ProjectFiles): ManagerUse[] {
  const use = (name: string, client: Client, own: SettingsPlace, plan?: InstallPlan): ManagerUse => ({
    name,
    client,
    place: own,
    access: client.access(own),
    plan,
  });
  const called = plans.flatMap((plan) => {
    const assigned = Object.fromEntries([...plan.call.env].map(([name, { text }]) => [name, text]));
    const own = {
      ...place,
      env: { ...place.env, ...assigned },
      cwd: projectFolderOf(plan) ?? place.cwd,
      args: [...ownArguments(plan), ...listedOptions(plan, files)],
    };
    return CLIENTS[plan.manager].map((client) => use(plan.manager, client, own, plan));
  });
  const others = Object.entries(CLIENTS).flatMap(([name, clients]) => clients.map((client) => ({ name, client })));
  const uncalled = others.filter(
    ({ client }, index) => ![...called, ...others.slice(0, index)].some((each) => each.client === client),
  );
  return [...called, ...uncalled.map(({ name, client }) => use(name, client, place))];
}

/** The folder of the project that a plan works in, if the command line shows it. */
export function projectFolderOf({ call, folder = ".", project }: InstallPlan): string | undefined {
  const path = pathOf(project?.folder ?? ".", pathOf(folder, call.cwd));
  return path.includes(UNKNOWN) ? undefined : path;
}

/** The arguments that are the manager's, and not those of the program that it runs. pipx passes some on in one word. */
function ownArguments({ call: { args }, isRunner, specs }: InstallPlan): string[] {
  const end = args.findIndex(
    (arg) => arg === "--" || (isRunner && arg === specs.findLast(({ isDoubtful }) => !isDoubtful)?.text),
  );
  return args.slice(0, end < 0 ? undefined : end).flatMap((arg) => arg.replace(/^--pip-args=/, "").split(" "));
}

/** The options that pip takes from its requirements files, and that change how it connects. */
function listedOptions({ manager, lists = [] }: InstallPlan, files: ProjectFiles): string[] {
  return manager === "pip" && lists.length > 0 ? files.trustedHosts().map((host) => `--trusted-host=${host}`) : [];
}

const PROXY_VARIABLE = /^(?:(?:p?npm_config|yarn|pip|cargo)_)?(?:https?_|all_|no_?)?proxy$/i;
const TRUST_VARIABLE =
  /^(?:NODE_EXTRA_CA_CERTS|SSL_CERT_FILE|(?:REQUESTS|CURL)_CA_BUNDLE|PIP_CERT|CARGO_HTTP_CAINFO|DENO_CERT|p?npm_config_cafile|YARN_\w*CA_?FILE\w*)$/i;
const TRUST_OPTION = /^--(?:config\.)?(?:ca|cafile|cert)(?==|$)|^(?:--config=)?http\.cainfo/;
const CACHE_SETTING = /offline(?:mode)?$|cache-dir$|cached-only$/i;
const CLEARS_VARIABLES = /^(?:sudo|doas|su|runuser|pkexec|run0)$/;

/** The settings, options, variables and launchers that take a manager around the firewall. */
export function bypassesOf({ client, access, place, plan }: ManagerUse): string[] {
  const launchers = plan ? launchersOf(plan.call) : [];
  const clears = ({ program, args }: Invocation): boolean =>
    CLEARS_VARIABLES.test(program) ||
    (program === "env" && /^(?:-[iu]?|-u\w+|--ignore-environment|--unset.*)$/.test(args[0] ?? ""));
  const causes = [
    ...(client.bypasses?.(access) ?? []).map((key) => `its setting ${key}`),
    ...(place.args ?? []).flatMap((arg) => client.bypassOptions?.exec(arg)?.[0] ?? []),
    ...assignedBy(plan, PROXY_VARIABLE),
    ...launchers.filter(clears).map(({ program }) => `${program}, which drops variables,`),
  ];
  // The gate has checked all that a lockfile settles, so taking that from a cache goes around nothing.
  return plan && isSettled(plan) ? causes.filter((cause) => !CACHE_SETTING.test(cause)) : causes;
}

/** The settings, options and variables with which a manager would reject the run's certificate. */
export function distrustsOf({ client, access, place, plan }: ManagerUse): string[] {
  return [
    ...(client.distrusts?.(access) ?? []).map((key) => `its setting ${key}`),
    ...(place.args ?? []).flatMap((arg) => TRUST_OPTION.exec(arg)?.[0] ?? []),
    ...assignedBy(plan, TRUST_VARIABLE),
  ];
}

function assignedBy(plan: InstallPlan | undefined, names: RegExp): string[] {
  return [...(plan?.call.env.keys() ?? [])]
    .filter((name) => names.test(name))
    .map((name) => `the command's own ${name}`);
}
