// Made-up OSV records, and loopback servers that treat them as OSV's documentation says.
import { readFileSync, writeFileSync } from "node:fs";
import { zip } from "./registries.ts";

const EVERY_VERSION = [{ type: "SEMVER", events: [{ introduced: "0" }] }];

/** `spec` is `name` for every version, or `name@1,2`. A `PyPI:` prefix names another ecosystem than npm. */
export function record(id: string, spec: string, fields: object = {}) {
  const [, ecosystem = "npm", name, versions] = /^(?:([\w. ]+):)?(@?[^@]+)(?:@(.*))?$/.exec(spec);
  const extent = versions ? { versions: versions.split(",") } : { ranges: EVERY_VERSION };
  return {
    id,
    modified: "2026-06-01T00:00:00Z",
    summary: `Malicious code in ${name}`,
    affected: [{ package: { ecosystem, name }, ...extent }],
    ...fields,
  };
}

export function exportOf(...records) {
  return zip(Object.fromEntries(records.map((each) => [`${each.id}.json`, JSON.stringify(each)])));
}

const ECOSYSTEMS = [
  "npm",
  "PyPI",
  "Go",
  "crates.io",
  "RubyGems",
  "Packagist",
  "GitHub Actions",
  "VSCode",
  "Maven",
  "NuGet",
];

/**
 * OSV's API. Every answer comes a record a page, after a first page with only a token.
 * `fault` may answer a request in its place.
 */
export function osvApi(
  records = [],
  fault?: (path: string, count: number) => Response | Promise<Response> | undefined,
) {
  const paths: string[] = [];
  const queries = [];
  const invalid = (message: string) => Response.json({ code: 3, message }, { status: 400 });
  const flawOf = ({ package: { ecosystem, name } }) =>
    !ECOSYSTEMS.includes(ecosystem) ? "invalid ecosystem" : name.includes("unaskable") ? "invalid query" : undefined;
  const pageFor = (query, shown) => {
    if (!query.page_token) queries.push(query);
    const found = records.filter(
      ({ withdrawn, affected }) =>
        !withdrawn &&
        affected.some(
          ({ package: { ecosystem, name }, versions, ranges }) =>
            ecosystem === query.package.ecosystem &&
            name === query.package.name &&
            (!query.version || ranges || versions.includes(query.version)),
        ),
    );
    if (found.length === 0) return {};
    const at = Number(query.page_token ?? -1);
    return { vulns: found[at] && [shown(found[at])], next_page_token: found[at + 1] && String(at + 1) };
  };
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    async fetch(request) {
      const path = new URL(request.url).pathname;
      const faulty = fault?.(path, paths.push(path));
      if (faulty) return faulty;
      if (request.method === "GET") {
        const found = records.find(({ id }) => path === `/v1/vulns/${id}`);
        return found ? Response.json(found) : Response.json({ code: 5, message: "Bug not found." }, { status: 404 });
      }
      const body = await request.json();
      if (path === "/v1/query")
        return flawOf(body) ? invalid(flawOf(body)) : Response.json(pageFor(body, (each) => each));
      if (body.queries.length > 1000) return invalid("too many queries");
      const bad = body.queries.findIndex(flawOf);
      if (bad >= 0) return invalid(`error in query at index ${bad}: ${flawOf(body.queries[bad])}`);
      return Response.json({
        results: body.queries.map((each) => pageFor(each, ({ id, modified }) => ({ id, modified }))),
      });
    },
  });
  return {
    paths,
    queries,
    url: server.url.origin,
    env: { HERMES_OFFLINE: "0", OSV_ENDPOINT: `${server.url.origin}/v1/query` },
    [Symbol.dispose]: () => void server.stop(true),
  };
}

/** OSV's bulk export, of whatever `records` holds when it is asked. */
export function osvExport(records, fault?: (path: string) => Response | undefined) {
  const paths: string[] = [];
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    fetch(request) {
      const path = decodeURIComponent(new URL(request.url).pathname);
      paths.push(path);
      const [, ecosystem, file] = path.split("/");
      const own = records.filter(({ affected }) => (affected?.[0].package.ecosystem ?? "[EMPTY]") === ecosystem);
      const changes = own
        .map(({ id, modified }) => `${modified},${id}\n`)
        .sort()
        .reverse();
      const bodies = {
        "all.zip": exportOf(...own),
        "modified_id.csv": changes.join(""),
        ...Object.fromEntries(own.map((each) => [`${each.id}.json`, JSON.stringify(each)])),
      };
      return (
        fault?.(path) ??
        (own.length > 0 && bodies[file] ? new Response(bodies[file]) : new Response("", { status: 404 }))
      );
    },
  });
  return { paths, url: server.url.origin, [Symbol.dispose]: () => void server.stop(true) };
}

/** Rewrites a feed as if it had been fetched so much earlier. */
export function backdate(path: string, ms: number) {
  const bytes = readFileSync(path);
  const [line, length] = /^hermes-feed 2 (\d+) \d+\n/.exec(bytes.toString("latin1"));
  const end = line.length + Number(length);
  const header = bytes.toString("utf8", line.length, end).replace(/(?<="fetched":)\d+/g, (time) => `${time - ms}`);
  const start = `hermes-feed 2 ${Buffer.byteLength(header)} ${Bun.hash.crc32(header)}\n${header}`;
  writeFileSync(path, Buffer.concat([Buffer.from(start), bytes.subarray(end)]));
}
