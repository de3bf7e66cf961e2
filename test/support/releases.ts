import { packTar } from "modern-tar";
import { serve } from "./network.ts";

export const script = (body: string) => `#!/bin/sh\n${body}\n`;

/** Each entry is a file's text, or a tar header. */
export async function tarGz(...entries: [name: string, content: string | Uint8Array | object][]) {
  const members = entries.map(([name, content]) => {
    const body = typeof content === "string" || content instanceof Uint8Array ? Buffer.from(content) : undefined;
    return { header: { name, size: body?.length ?? 0, ...(body ? {} : content) }, body };
  });
  return Bun.gzipSync(await packTar(members));
}

export function checksumsOf(files: Record<string, string | Uint8Array>) {
  return Object.entries(files)
    .map(([name, content]) => `${Bun.SHA256.hash(content, "hex")}  ${name}\n`)
    .join("");
}

/** Serves `files` by the last part of the path. A function answers in a file's place. */
export function releaseServer(files: Record<string, unknown>) {
  return serve((request) => {
    const file = files[new URL(request.url).pathname.split("/").at(-1)];
    return typeof file === "function" ? file() : new Response(file ?? "", { status: file === undefined ? 404 : 200 });
  });
}
