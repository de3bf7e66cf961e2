import type { Invocation } from "../../shell/types.ts";
import { DEFINITIONS } from "../ecosystems/table.ts";
import { registeredCalls } from "./_registrations.ts";
import { managerNameOf, registersServer } from "./programs.ts";
import { isUnresolved } from "./specs.ts";
import type { Install, Manager, ManagerName, RequestedPackage, Spec } from "./types.ts";

const MANAGERS: ReadonlyMap<string, Manager> = new Map(
  Object.values(DEFINITIONS).flatMap(({ managers }) => Object.entries(managers())),
);

/** What one call would install, as far as its arguments say. */
export interface InstallPlan extends Install {
  readonly call: Invocation;
  readonly manager: ManagerName;
  readonly requests: readonly RequestedPackage[];
  /** What `project.renewed` names. */
  readonly renewals: readonly RequestedPackage[];
  /** Reads more specifiers as this call's manager would. */
  readonly requestsFor: (specs: readonly Spec[]) => RequestedPackage[];
  /** A variable hides a package or its version. */
  readonly isUnresolved: boolean;
  /** The calls that come before it in the same text. */
  readonly earlier: () => readonly Invocation[];
  /** It is an MCP server's command, which is only written down for now. */
  readonly isDeferred?: boolean;
}

/** The installs among some calls, and in the MCP servers that they register. */
export function plansOf(calls: readonly Invocation[]): InstallPlan[] {
  return calls.flatMap((call, at) =>
    registersServer(call)
      ? registeredCalls(call).flatMap((each) => planOf(each, () => []).map((plan) => ({ ...plan, isDeferred: true })))
      : planOf(call, () => calls.slice(0, at)),
  );
}

function planOf(call: Invocation, earlier: InstallPlan["earlier"]): InstallPlan[] {
  const manager = MANAGERS.get(managerNameOf(call) ?? "");
  const install = manager?.read(call.args, call.cwd);
  if (!manager || !install) return [];
  const named = requestsFor(install.specs, manager);
  return [
    {
      ...install,
      call,
      earlier,
      manager: install.manager ?? manager.name,
      requests: install.isRunner ? withLikeliest(named) : named,
      renewals: requestsFor(install.project?.renewed ?? [], manager),
      requestsFor: (specs) => requestsFor(specs, manager),
      isUnresolved: install.specs.some(({ text, isDoubtful }) => !isDoubtful && isUnresolved(text)),
    },
  ];
}

/** The start of a longer one still names its package. */
const MAX_SPEC_LENGTH = 2000;

function requestsFor(specs: readonly Spec[], manager: Manager): RequestedPackage[] {
  return specs.flatMap(({ text, isDoubtful }) => {
    const request = manager.request(text.trim().slice(0, MAX_SPEC_LENGTH));
    return request ? [{ ...request, isDoubtful }] : [];
  });
}

/** In `npx --novel a@1.0.0 serve`, what has a version is hardly the option's value, so it is `serve` that is in doubt. */
function withLikeliest(requests: readonly RequestedPackage[]): readonly RequestedPackage[] {
  const pinned = requests.find(({ isDoubtful, version }) => isDoubtful && version !== null);
  return pinned ? requests.map((request) => ({ ...request, isDoubtful: request !== pinned })) : requests;
}
