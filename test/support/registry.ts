// A loopback registry that serves one list of releases to npm, PyPI and Cargo clients, as the public ones would.
import { readFileSync } from "node:fs";
import { privateAuthority } from "./network.ts";
import { asCrate, asNpm, asWheel, pythonName, type Release, unscoped, wheelName } from "./packages.ts";

interface Options {
  /** Plain HTTP in place of TLS. */
  plain?: boolean;
  /** Lets several registries share a CA. */
  authority?: Awaited<ReturnType<typeof privateAuthority>>;
  /** Wanted as a Bearer token, as the Basic password, or bare as Cargo sends it. A second origin does not ask. */
  token?: string;
  /** npm is served at `/`, as by the public registry, in place of `/npm/`. */
  npmAtRoot?: boolean;
  noDates?: boolean;
  /** The Python index has no JSON. */
  htmlOnly?: boolean;
  /** Metadata links to files on another port, as PyPI's does to another host. */
  filesElsewhere?: boolean;
  /** A file answers 302 to an address that does not name it, on the second origin if there is one. */
  redirect?: boolean;
  /** Wants `registry.client` in the handshake. */
  clientCertificate?: boolean;
  /** May answer a request in the registry's place. */
  fault?: (request: Request) => Response | undefined | Promise<Response | undefined>;
}

interface Seen {
  method: string;
  origin: string;
  /** Decoded, without the query. */
  path: string;
  headers: Record<string, string>;
  status?: number;
}

/** What an address holds. Metadata has `text`, and a file has `body`. */
type Metadata = { text: string; type: string; maxAge: number; modified?: Date };
type Download = { body: Blob; release?: Release };
type Resource = Metadata | Download | undefined;

const ABBREVIATED = "application/vnd.npm.install-v1+json";
const SIMPLE_JSON = "application/vnd.pypi.simple.v1+json";

const json = (value: unknown, maxAge: number, type = "application/json") => ({
  text: JSON.stringify(value),
  type,
  maxAge,
});
const tarballPath = ({ name, version }: Release) => `${name}/-/${unscoped(name)}-${version}.tgz`;

/** The three protocols, apart from HTTP. */
class Shelf {
  readonly #byName = new Map<string, Release[]>();
  readonly #start = Math.floor(Date.now() / 1000) * 1000;
  readonly #options: Options;
  /** The origin that links to files name. */
  files = "";
  readonly npmPath: string;

  constructor(options: Options) {
    this.#options = options;
    this.npmPath = options.npmAtRoot ? "/" : "/npm/";
  }

  add(releases: Release[]) {
    for (const release of releases) {
      this.#byName.set(pythonName(release.name), [...this.#named(release.name), release]);
    }
  }

  published({ hoursOld = 2400 }: Release) {
    return new Date(this.#start - Math.round(hoursOld * 3600) * 1000);
  }

  async find(path: string, accept: string): Promise<Resource> {
    const [, kind, rest = ""] = path.match(/^\/(\w+)\/(.*)/) ?? [];
    if (kind === "pypi") return rest.startsWith("files/") ? this.#wheel(rest) : this.#project(rest, accept);
    if (kind === "cargo") return this.#cargo(rest);
    return path.startsWith(this.npmPath) ? this.#npm(path.slice(this.npmPath.length), accept) : undefined;
  }

  #named(name = "") {
    return this.#byName.get(pythonName(name)) ?? [];
  }

  #date(release: Release) {
    return this.#options.noDates ? undefined : this.published(release).toISOString();
  }

  #modified(releases: Release[]) {
    return new Date(Math.max(...releases.map((release) => this.published(release).getTime())));
  }

  async #npm(path: string, accept: string): Promise<Resource> {
    const [, name, wanted] = path.match(/^((?:@[^/]+\/)?[^/]+)\/?(.*)/) ?? [];
    const releases = this.#named(name).filter((release) => release.name === name);
    if (releases.length === 0) return undefined;
    const release = releases.find((each) => tarballPath(each) === path);
    if (release) return { body: (await asNpm(release)).body, release };

    const tags: Record<string, string | undefined> = {
      latest: (releases.findLast((each) => !each.tags) ?? releases.at(-1))?.version,
      ...Object.fromEntries(releases.flatMap(({ tags = [], version }) => tags.map((tag) => [tag, version]))),
    };
    const isShort = !wanted && accept.includes(ABBREVIATED);
    const versions: Record<string, object> = {};
    for (const each of releases) {
      const { manifest, abbreviated, hashes } = await asNpm(each);
      const dist = { tarball: this.files + this.npmPath + tarballPath(each), ...hashes };
      versions[each.version] = { ...(isShort ? abbreviated : manifest), dist };
    }
    if (wanted) {
      const manifest = versions[tags[wanted] ?? wanted];
      return manifest && json(manifest, 300);
    }
    const packument = { name, "dist-tags": tags, versions };
    if (this.#options.noDates) return json(packument, 300, isShort ? ABBREVIATED : undefined);
    const modified = this.#modified(releases);
    if (isShort) return { ...json({ ...packument, modified }, 300, ABBREVIATED), modified };
    const dates = Object.fromEntries(releases.map((each) => [each.version, this.#date(each)]));
    const time = { created: Object.values(dates).sort()[0], modified, ...dates };
    return { ...json({ ...packument, time }, 300), modified };
  }

  #wheel(path: string): Resource {
    const [, file, name, isMetadata] = path.match(/^files\/((\w+)-.*\.whl)(\.metadata)?$/) ?? [];
    const release = this.#named(name).find((each) => wheelName(each) === file);
    if (!release) return undefined;
    return isMetadata ? { body: new Blob([asWheel(release).metadata]) } : { body: asWheel(release).body, release };
  }

  #project(path: string, accept: string): Resource {
    const name = path.match(/^simple\/([^/]+)\/?$/)?.[1] ?? "";
    const releases = this.#named(name);
    if (releases.length === 0) return undefined;
    const files = releases.map((release) => {
      const { body, metadata, sha256 } = asWheel(release);
      return {
        filename: wheelName(release),
        url: `${this.files}/pypi/files/${wheelName(release)}`,
        hashes: { sha256 },
        size: body.size,
        "core-metadata": { sha256: Bun.SHA256.hash(metadata, "hex") },
        "upload-time": this.#date(release)?.replace("Z", "000Z"),
      };
    });
    if (accept.includes(SIMPLE_JSON) && !this.#options.htmlOnly) {
      const versions = releases.map(({ version }) => version);
      return json({ meta: { "api-version": "1.1" }, name: pythonName(name), versions, files }, 600, SIMPLE_JSON);
    }
    const links = files.map(
      ({ url, hashes, filename, "core-metadata": core }) =>
        `<a href="${url}#sha256=${hashes.sha256}" data-core-metadata="sha256=${core.sha256}">${filename}</a><br>\n`,
    );
    return { text: `<!DOCTYPE html>\n<html><body>\n${links.join("")}</body></html>\n`, type: "text/html", maxAge: 600 };
  }

  async #cargo(path: string): Promise<Resource> {
    if (path === "index/config.json") {
      return json({ dl: `${this.files}/cargo/crates`, "auth-required": this.#options.token !== undefined }, 600);
    }
    const [, name, version] = path.match(/^crates\/([^/]+)\/([^/]+)\/download$/) ?? [];
    const release = this.#named(name).find((each) => each.version === version);
    if (release) return { body: (await asCrate(release)).body, release };
    const indexed = path.match(/^index\/.+\/([^/]+)$/)?.[1];
    const releases = this.#named(indexed).filter((each) => each.name.toLowerCase() === indexed);
    if (releases.length === 0) return undefined;
    let text = "";
    for (const each of releases) {
      text += `${JSON.stringify({ ...(await asCrate(each)).entry, pubtime: this.#date(each)?.replace(".000", "") })}\n`;
    }
    return { text, type: "text/plain", maxAge: 600, modified: this.#modified(releases) };
  }
}

function tokenIn(authorization = "") {
  if (!authorization.startsWith("Basic ")) return authorization.replace(/^Bearer /, "");
  return atob(authorization.slice("Basic ".length)).replace(/^[^:]*:/, "");
}

function sendMetadata({ text, type, maxAge, modified }: Metadata, asked: Seen["headers"]) {
  const etag = `"${Bun.MD5.hash(text, "hex")}"`;
  const headers = {
    etag,
    "cache-control": `public, max-age=${maxAge}`,
    vary: "accept-encoding, accept",
    ...(modified && { "last-modified": modified.toUTCString() }),
  };
  const isCurrent = asked["if-none-match"]
    ? asked["if-none-match"].includes(etag)
    : modified && modified <= new Date(asked["if-modified-since"] ?? Number.NaN);
  if (isCurrent) return new Response(null, { status: 304, headers });
  const isZipped = asked["accept-encoding"]?.includes("gzip");
  return new Response(isZipped ? Bun.gzipSync(text) : text, {
    headers: { ...headers, "content-type": type, ...(isZipped && { "content-encoding": "gzip" }) },
  });
}

function sendFile({ body }: Download, { path, headers: asked }: Seen) {
  const etag = `"${Bun.MD5.hash(path, "hex")}"`;
  const headers = { etag, "cache-control": "public, max-age=31557600, immutable" };
  if (asked["if-none-match"] === etag) return new Response(null, { status: 304, headers });
  return new Response(body, { headers: { ...headers, "content-type": "application/octet-stream" } });
}

export type Registry = Awaited<ReturnType<typeof startRegistry>>;

export async function startRegistry(releases: Release[], options: Options = {}) {
  const shelf = new Shelf(options);
  shelf.add(releases);
  const requests: Seen[] = [];
  const downloads: Release[] = [];
  const uploads: { path: string; body: string }[] = [];

  async function answer(request: Request, seen: Seen) {
    const { method, path, headers } = seen;
    const isOpen = options.token === undefined || seen.origin === elsewhere?.origin;
    if (!isOpen && tokenIn(headers.authorization) !== options.token) {
      const challenge = { "www-authenticate": 'Basic realm="registry"' };
      return Response.json({ error: "a token is needed" }, { status: 401, headers: challenge });
    }
    if (method === "POST" && path.includes("/-/npm/v1/security/")) return Response.json({});
    if (method !== "GET" && method !== "HEAD") {
      uploads.push({ path, body: await request.text() });
      return Response.json({ ok: true }, { status: 201 });
    }
    const moved = path.match(/^\/blobs\/(\w+)$/)?.[1];
    const found = await shelf.find(moved ? Buffer.from(moved, "hex").toString() : path, headers.accept ?? "");
    if (!found) return Response.json({ error: "Not found" }, { status: 404 });
    if ("text" in found) return sendMetadata(found, headers);
    if (found.release && method === "GET") downloads.push(found.release);
    if (!options.redirect || moved) return sendFile(found, seen);
    return Response.redirect(`${(elsewhere ?? main).origin}/blobs/${Buffer.from(path).toString("hex")}`, 302);
  }

  const authority = options.authority ?? (await privateAuthority());
  const tls = {
    ...(await authority.issue("DNS:localhost,IP:127.0.0.1")),
    ...(options.clientCertificate && { ca: readFileSync(authority.file), requestCert: true, rejectUnauthorized: true }),
  };
  function listen() {
    const server = Bun.serve({
      hostname: "127.0.0.1",
      port: 0,
      idleTimeout: 120,
      tls: options.plain ? undefined : tls,
      async fetch(request): Promise<Response> {
        const path = decodeURIComponent(new URL(request.url).pathname);
        const seen: Seen = { method: request.method, origin, path, headers: request.headers.toJSON() };
        requests.push(seen);
        const response = (await options.fault?.(request)) ?? (await answer(request, seen));
        seen.status = response.status;
        return response;
      },
    });
    const origin: string = `${options.plain ? "http" : "https"}://localhost:${server.port}`;
    return { origin, stop: () => void server.stop(true) };
  }
  const main = listen();
  const elsewhere = options.filesElsewhere ? listen() : undefined;
  shelf.files = (options.redirect ? main : (elsewhere ?? main)).origin;

  return {
    origin: main.origin,
    filesOrigin: (elsewhere ?? main).origin,
    npm: main.origin + shelf.npmPath,
    pypi: `${main.origin}/pypi/simple/`,
    /** Cargo wants `sparse+` before it. */
    cargo: `${main.origin}/cargo/index/`,
    authority,
    /** A key and a certificate as PEM text. */
    client: options.clientCertificate ? await authority.issue("DNS:client") : undefined,
    token: options.token,
    requests,
    /** What was published. It is recorded, not served. */
    uploads,
    /** Serves more releases from now on. */
    add: (...more: Release[]) => shelf.add(more),
    published: (release: Release) => shelf.published(release),
    /** Whether a release's tarball, wheel or crate was asked for. A wheel's `.metadata` does not count. */
    fetched: (name: string, version?: string) =>
      downloads.some((each) => each.name === name && (version === undefined || each.version === version)),
    /** Empties `requests`, and what `fetched` knows. */
    forget() {
      requests.length = 0;
      downloads.length = 0;
    },
    [Symbol.dispose]() {
      main.stop();
      elsewhere?.stop();
    },
  };
}
