// Loopback registries that serve small, harmless packages made on the spot.
import { crc32, gzipSync } from "node:zlib";
import { packTar } from "modern-tar";

type Manifest = { name: string; version: string; [field: string]: unknown };

/** A gzipped tar archive with the files in one folder. It is the same bytes in every run. */
export async function tarball(folder: string, files: Record<string, string>) {
  const entries = Object.entries(files).map(([name, body]) => ({
    header: { name: `${folder}/${name}`, size: Buffer.byteLength(body), mtime: new Date("2020-01-01") },
    body,
  }));
  return gzipSync(await packTar(entries));
}

export function npmTarball(manifest: Manifest, files: Record<string, string> = {}) {
  return tarball("package", { "package.json": JSON.stringify(manifest, null, 2), "index.js": "", ...files });
}

export async function npmRegistry(manifests: Manifest[], files: Record<string, string> = {}) {
  const tarballs = await Promise.all(manifests.map((manifest) => npmTarball(manifest, files)));
  const pathOf = ({ name, version }: Manifest) => `/${name}/-/${name.split("/").at(-1)}-${version}.tgz`;
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    fetch(request) {
      const url = new URL(request.url);
      const path = decodeURIComponent(url.pathname);
      const download = tarballs[manifests.findIndex((manifest) => pathOf(manifest) === path)];
      if (download) return new Response(download);
      const releases = manifests.flatMap((manifest, index) => {
        const bytes = tarballs[index] ?? "";
        const dist = {
          tarball: url.origin + pathOf(manifest),
          integrity: `sha512-${Bun.SHA512.hash(bytes, "base64")}`,
          shasum: Bun.SHA1.hash(bytes, "hex"),
        };
        return path === `/${manifest.name}` ? [{ ...manifest, dist }] : [];
      });
      if (releases.length === 0) return Response.json({ error: "not found" }, { status: 404 });
      return Response.json({
        name: path.slice(1),
        "dist-tags": { latest: releases.at(-1)?.version },
        versions: Object.fromEntries(releases.map((release) => [release.version, release])),
        time: Object.fromEntries(releases.map((release) => [release.version, "2020-01-01T00:00:00.000Z"])),
      });
    },
  });
  return { url: server.url.origin, [Symbol.dispose]: () => void server.stop(true) };
}

/** An uncompressed zip archive. */
export function zip(files: Record<string, string | Uint8Array>) {
  return Buffer.concat(zipParts(files));
}

/** The archive in pieces, so that a huge file is not copied. */
export function zipParts(files: Record<string, string | Uint8Array>) {
  const bodies: Uint8Array[] = [];
  const directory: Buffer[] = [];
  let offset = 0;
  for (const [path, content] of Object.entries(files)) {
    const [name, data] = [Buffer.from(path), typeof content === "string" ? Buffer.from(content) : content];
    const common = Buffer.alloc(26);
    common.writeUInt16LE(20, 0);
    common.writeUInt16LE(0x21, 8);
    common.writeUInt32LE(crc32(data), 10);
    common.writeUInt32LE(data.length, 14);
    common.writeUInt32LE(data.length, 18);
    common.writeUInt16LE(name.length, 22);
    const tail = Buffer.alloc(14);
    tail.writeUInt32LE(offset, 10);
    const header = Buffer.concat([Buffer.from("PK\x03\x04"), common, name]);
    bodies.push(header, data);
    directory.push(Buffer.concat([Buffer.from("PK\x01\x02\x14\0"), common, tail, name]));
    offset += header.length + data.length;
  }
  const end = Buffer.alloc(22);
  end.write("PK\x05\x06");
  end.writeUInt16LE(directory.length, 8);
  end.writeUInt16LE(directory.length, 10);
  end.writeUInt32LE(Buffer.concat(directory).length, 12);
  end.writeUInt32LE(offset, 16);
  return [...bodies, ...directory, end];
}

type Release = {
  name: string;
  version: string;
  requires?: string[];
  files?: Record<string, string | Uint8Array>;
  extras?: string[];
  command?: string;
};

/** A wheel's name, its METADATA, and the files to put in it. */
export function wheelContents({ name, version, requires = [], extras = [], files: own, command }: Release) {
  const module = name.toLowerCase().replace(/[-.]/g, "_");
  const info = `${module}-${version}.dist-info`;
  const headers = [
    ...extras.map((each) => `Provides-Extra: ${each}\n`),
    ...requires.map((each) => `Requires-Dist: ${each}\n`),
  ];
  const metadata = `Metadata-Version: 2.1\nName: ${name}\nVersion: ${version}\n${headers.join("")}`;
  const files = {
    ...(own ?? { [`${module}.py`]: "" }),
    ...(command && { [`${info}/entry_points.txt`]: `[console_scripts]\n${command} = ${module}:main\n` }),
    [`${info}/METADATA`]: metadata,
    [`${info}/WHEEL`]: "Wheel-Version: 1.0\nGenerator: test\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
  };
  const record = [...Object.keys(files), `${info}/RECORD`].map((path) => `${path},,\n`).join("");
  return { file: `${module}-${version}-py3-none-any.whl`, metadata, files: { ...files, [`${info}/RECORD`]: record } };
}

export function wheel(release: Release) {
  const { file, files } = wheelContents(release);
  return { file, bytes: zip(files) };
}

/** A release with `file` and `bytes` is served as it is. `fault` may answer a request in the index's place. */
export function pythonIndex(releases: Release[], fault?: (path: string) => Response | Promise<Response> | undefined) {
  const paths: string[] = [];
  const wheels = releases.map((release) => ({
    ...wheel(release),
    ...release,
    project: release.name.toLowerCase().replace(/[-_.]+/g, "-"),
  }));
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    fetch(request) {
      const path = decodeURIComponent(new URL(request.url).pathname);
      paths.push(path);
      const faulty = fault?.(path);
      if (faulty) return faulty;
      const download = wheels.find(({ file }) => path === `/files/${file}`);
      if (download) return new Response(download.bytes);
      const links = wheels
        .filter(({ project }) => path === `/simple/${project}/`)
        .map(({ file, bytes }) => `<a href="/files/${file}#sha256=${Bun.SHA256.hash(bytes, "hex")}">${file}</a>`);
      return new Response(links.join("\n"), {
        status: links.length > 0 ? 200 : 404,
        headers: { "content-type": "text/html" },
      });
    },
  });
  return {
    paths,
    origin: server.url.origin,
    url: `${server.url.origin}/simple`,
    [Symbol.dispose]: () => void server.stop(true),
  };
}
