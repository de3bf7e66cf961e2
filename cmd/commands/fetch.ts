import { chmodSync, existsSync, openSync, renameSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { PathGuard } from "../../lib/guards/path/guard.ts";
import type { HttpClient } from "../../lib/net/http/client.ts";
import { type Download, download, downloadToDraft } from "../../lib/net/http/download.ts";
import { draftPath, removeAbandonedDrafts } from "../../lib/platform/atomic.ts";
import { causeOf, ExpectedError, Failure, UsageError } from "../../lib/platform/errors.ts";
import { withCleanUp } from "../../lib/platform/interrupts.ts";
import { landingPath } from "../../lib/platform/paths.ts";
import { byteSize } from "../../lib/platform/prose.ts";
import { MIB, readChunks } from "../../lib/platform/read.ts";
import { type Command, defineCommand, EXIT } from "../cli/command.ts";
import { httpClientFor } from "../cli/network.ts";
import { createProgress, isStdout, isTerminal, type Progress, STDERR, STDOUT, writeAll } from "../cli/output.ts";

export const fetch: Command = defineCommand({
  description: "Download a URL, refusing private and cloud metadata addresses at every hop",
  operands: { URL: "An http or https URL" },
  flags: {
    output: {
      alias: "o",
      valueHint: "FILE",
      description: "Save to this file, only once it is complete. Default: stdout",
    },
    sha256: { valueHint: "HEX", description: "Deliver nothing unless the download has this digest" },
    header: { alias: "H", valueHint: "NAME: VALUE", repeats: true, description: "Send a header, to this origin only" },
    "max-size": { valueHint: "SIZE", description: "Such as 500K or 20M, after decompression. Default: 2G" },
    timeout: { valueHint: "SECONDS", description: "For the whole download. Default: 3600" },
  },
  examples: ["fetch https://dl.example/tool.tar.gz -o tool.tar.gz --sha256 9f86d081…"],
  async run({ flags, operands: [url = ""] }, context) {
    if (flags.sha256 !== undefined && !/^[\da-f]{64}$/i.test(flags.sha256))
      throw new UsageError("--sha256 takes 64 hexadecimal digits");
    if (flags.output === undefined && isTerminal(STDOUT))
      throw new UsageError("a download could disturb your terminal; use -o FILE, or -o - to print it anyway");
    const progress = createProgress(context.env);
    const request: Download = {
      url,
      sha256: flags.sha256,
      headers: parseHeaders(flags.header ?? []),
      maxBytes: flags["max-size"] === undefined ? 2048 * MIB : parseSize(flags["max-size"]),
      timeoutMs: parseSeconds(flags.timeout ?? "3600") * 1000,
      onProgress: (bytes, total) =>
        progress.update(() => `Downloaded ${byteSize(bytes)}${total ? ` of ${byteSize(total)}` : ""}`),
    };
    const file = outputFile(flags.output, context.cwd);
    if (file !== undefined)
      refuseProtected(file, new PathGuard({ ...context, settings: (await context.config()).settings }));
    const client = await httpClientFor(context);
    const bytes = await deliver(client, request, file, progress).finally(progress.clear);
    if (file && isTerminal(STDERR))
      context.messages.info(`Saved ${flags.output} (${byteSize(bytes)}${flags.sha256 ? ", SHA-256 verified" : ""}).`);
    return EXIT.ok;
  },
});

/** The file to write; undefined for stdout. */
function outputFile(output: string | undefined, cwd: string): string | undefined {
  if (output === undefined || isStdout(output)) return undefined;
  if (output === "" || output.endsWith("/")) throw new UsageError("--output takes the name of a file, not of a folder");
  return resolve(cwd, output);
}

/** Throws if the path guard would stop a write to `file`, or ask about it: fetch has nobody to ask. */
function refuseProtected(file: string, paths: PathGuard): void {
  const isStream = /^\/dev\/(?:null|stderr|fd\/\d+)$/.test(file);
  // The safe root confines files, but a descriptor may still lead to a protected one.
  const [finding] = isStream ? paths.protections("write", file, "/") : paths.judge("write", file, "/");
  if (finding) throw new Failure(`${finding.message} Nothing was downloaded. [${finding.rule}]`);
}

async function deliver(
  client: HttpClient,
  request: Download,
  file: string | undefined,
  progress: Progress,
): Promise<number> {
  if (file === undefined && request.sha256 === undefined)
    return (await download(client, request, (chunk) => pass(STDOUT, chunk))).bytes;
  try {
    const existing = file === undefined ? undefined : statSync(file, { throwIfNoEntry: false });
    if (existing?.isDirectory()) throw new UsageError(`${file} is a folder`);
    if (file !== undefined && (existing?.isFile() ?? true)) {
      const target = landingPath(file);
      statSync(dirname(target));
      return await withDraft(dirname(target), progress, async (draft) => {
        const { bytes } = await downloadToDraft(client, request, draft, existing ? 0o600 : 0o666);
        if (existing) chmodSync(draft, existing.mode & 0o777);
        renameSync(draft, target);
        return bytes;
      });
    }
    // A pipe or a device cannot be replaced, and must not see a byte before the digest is known.
    const [bytes, source] = await withDraft(
      tmpdir(),
      progress,
      async (draft) => [(await downloadToDraft(client, request, draft, 0o600)).bytes, openSync(draft, "r")] as const,
    );
    // These may block, and no signal handler would run meanwhile, so the draft and its handlers are gone by now.
    const destination = file === undefined ? STDOUT : openSync(file, "w");
    for (const chunk of readChunks(source)) pass(destination, chunk);
    return bytes;
  } catch (error) {
    throw error instanceof ExpectedError
      ? error
      : new Failure(`could not write ${file ?? "the download"}: ${causeOf(error)}`);
  }
}

function pass(destination: number, chunk: Uint8Array): void {
  if (!writeAll(destination, chunk)) throw new Failure("the program reading the download has stopped");
}

/** Lends an unused name in `folder`, and removes what is left under it, even if the process is interrupted. */
async function withDraft<T>(folder: string, progress: Progress, use: (draft: string) => Promise<T>): Promise<T> {
  removeAbandonedDrafts(folder);
  const draft = draftPath(join(folder, "hermes-download"));
  const cleanUp = (): void => {
    if (existsSync(draft)) rmSync(draft);
    progress.clear();
  };
  return withCleanUp(cleanUp, () => use(draft));
}

/** Parses the `--header` values. A name that is given twice sends both values, joined as HTTP does. */
function parseHeaders(texts: readonly string[]): Record<string, string> {
  const headers = new Headers();
  for (const text of texts) {
    const [, name, value] = /^([\w-]+):[ \t]*([ -~]*)$/.exec(text) ?? [];
    if (name === undefined || value === undefined) throw new UsageError("--header takes NAME: VALUE in plain ASCII");
    if (/^host$/i.test(name)) throw new UsageError("--header cannot set Host, which is the name that was checked");
    headers.append(name, value);
  }
  return Object.fromEntries(headers);
}

function parseSize(text: string): number {
  const [, count, unit = ""] = /^(\d+(?:\.\d+)?) ?([kmg]?)(?:i?b)?$/i.exec(text) ?? [];
  if (count === undefined) throw new UsageError("--max-size takes a size such as 500K or 20M");
  return Number(count) * 1024 ** ["", "k", "m", "g"].indexOf(unit.toLowerCase());
}

function parseSeconds(text: string): number {
  if (!(Number(text) > 0)) throw new UsageError("--timeout takes a number of seconds above zero");
  return Number(text);
}
