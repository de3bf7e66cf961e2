import { packageId } from "../ecosystems/table.ts";
import type { Entry, Located, Problem } from "../inventory/types.ts";
import { type Concern, concernsOf } from "./concerns.ts";
import type { McpConfig, Server } from "./config.ts";
import { guardFor, launchOf, type PathGuardOptions, type ServerLaunch } from "./launch.ts";

/** One config, with the packages behind its servers. */
interface McpSource extends Located {
  readonly servers: number;
}

interface McpSurvey {
  readonly sources: readonly McpSource[];
  readonly concerns: readonly (Concern & { readonly server: Server })[];
  readonly problems: readonly Problem[];
}

/** Works out what the servers in these configs would run. It starts no server and no package manager. */
export function surveyMcp(read: readonly McpConfig[], host: PathGuardOptions): McpSurvey {
  const guard = guardFor(host);
  const configs = read.map((config) => ({
    ...config,
    launches: config.servers.map((server) => launchOf(server, guard)),
  }));
  const launches = configs.flatMap((config) => config.launches);
  return {
    sources: configs.flatMap(({ path, launches }) => (launches.length > 0 ? [sourceOf(path, launches)] : [])),
    concerns: launches.flatMap((launch) =>
      concernsOf(launch).map((concern) => ({ ...concern, server: launch.server })),
    ),
    problems: [...configs.flatMap(({ problems }) => problems), ...launches.flatMap(problemsOf)],
  };
}

function sourceOf(path: string, launches: readonly ServerLaunch[]): McpSource {
  const entries = launches.flatMap(({ server, plans }, index) => {
    const requests = new Map(plans.flatMap((plan) => plan.requests).map((request) => [packageId(request), request]));
    return [...requests.values()].map(
      ({ ecosystem, name, version, origin }): Entry => ({
        ecosystem,
        name,
        version,
        origin,
        key: String(index),
        server: server.name,
      }),
    );
  });
  const lines = (): Map<string, number> =>
    new Map(
      launches.flatMap(({ server }, index) =>
        [server.line()].flatMap((line) => (line === null ? [] : [[String(index), line]])),
      ),
    );
  return { path, format: "mcp-config", servers: launches.length, entries, lines };
}

function problemsOf({ server: { name, path, isDisabled }, plans, isUnparsed }: ServerLaunch): Problem[] {
  const causes = [
    plans.some(({ isUnresolved }) => isUnresolved) && "a variable hides its package or version",
    isUnparsed && "its script cannot be parsed",
  ];
  return causes.flatMap((cause) =>
    cause && !isDisabled ? [{ path, message: `server "${name.slice(0, 100)}": ${cause}` }] : [],
  );
}
