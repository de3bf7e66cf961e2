import { redact } from "../guards/mod.ts";
import { SEVERITIES } from "../supplychain/mod.ts";
import type { Survey } from "./scope.ts";
import type { Finding } from "./types.ts";

/** One finding for each check and MCP server, with every config in which it is the same; the gravest first. */
export function findServerFaults(concerns: Survey["concerns"]): Finding[] {
  const alike = Map.groupBy(concerns, ({ check, server, detail }) => JSON.stringify([check.id, server.name, detail]));
  const findings = [...alike.values()].flatMap((same) =>
    same.slice(0, 1).map(
      ({ check, server, detail, package: subject }): Finding => ({
        ...check,
        kind: "mcp",
        package: subject ? { ecosystem: subject.ecosystem, name: subject.name, version: subject.version } : null,
        server: server.name,
        detail: redact(detail),
        locations: [...new Set(same.map((each) => each.server))].map(({ path, line, name }) => ({
          path,
          line: line(),
          via: [],
          server: name,
        })),
        acknowledged: false,
      }),
    ),
  );
  return findings.sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
}
