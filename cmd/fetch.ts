import { closeSync, openSync, renameSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { isatty } from "node:tty";
import { type Download, download, downloadToDraft, type HttpClient } from "../lib/guards/mod.ts";
import {
  byteSize,
  causeOf,
  draftPath,
  ExpectedError,
  Failure,
  landingPath,
  MIB,
  readChunks,
  UsageError,
} from "../lib/platform/mod.ts";
import { type Command, defineCommand, EXIT } from "./_command.ts";
import { httpClientFor } from "./_network.ts";
import { createProgress, STDERR, STDOUT, writeAll } from "./_output.ts";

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
    if (flags.output === undefined && isatty(STDOUT))
      throw new UsageError("a download could disturb your terminal; use -o FILE, or -o - to print it anyway");
    const progress = createProgress(context.env);
    const request: Download = {
      url,
      sha256: flags.sha256,
      headers: Object.fromEntries(flags.header?.map(parseHeader) ?? []),
      maxBytes: flags["max-size"] === undefined ? 2048 * MIB : parseSize(flags["max-size"]),
      timeoutMs: parseSeconds(flags.timeout ?? "3600") * 1000,
      onProgress: (bytes, total) =>
        progress.update(() => `Downloaded ${byteSize(bytes)}${total ? ` of ${byteSize(total)}` : ""}`),
    };
    const client = await httpClientFor(context);
    const file = flags.output === undefined || flags.output === "-" ? undefined : resolve(context.cwd, flags.output);
    const bytes = await deliver(client, request, file).finally(progress.clear);
    if (file && isatty(STDERR))
      context.messages.info(`Saved ${flags.output} (${byteSize(bytes)}${flags.sha256 ? ", SHA-256 verified" : ""}).`);
    return EXIT.ok;
  },
});

async function deliver(client: HttpClient, request: Download, file: string | undefined): Promise<number> {
  if (file === undefined && request.sha256 === undefined) {
    const pass = (chunk: Uint8Array): void => {
      if (!writeAll(STDOUT, chunk)) throw new Failure("the program reading the download has stopped");
    };
    return (await download(client, request, pass)).bytes;
  }
  let draft: string | undefined;
  const discard = (): void => rmSync(draft ?? "", { force: true });
  try {
    const existing = file === undefined ? undefined : statSync(file, { throwIfNoEntry: false });
    if (existing?.isDirectory()) throw new UsageError(`${file} is a folder`);
    // A pipe or a device cannot be replaced, and must not see a byte before the digest is known.
    const target = file !== undefined && (existing?.isFile() ?? true) ? landingPath(file) : undefined;
    if (target) statSync(dirname(target));
    draft = draftPath(target ?? join(tmpdir(), "hermes-download"));
    onInterrupt(discard);
    const { bytes } = await downloadToDraft(client, request, draft, target ? (existing?.mode ?? 0o666) & 0o777 : 0o600);
    if (target) renameSync(draft, target);
    else copyInto(draft, file === undefined ? STDOUT : openSync(file, "w"));
    return bytes;
  } catch (error) {
    throw error instanceof ExpectedError ? error : new Failure(`could not write ${file}: ${causeOf(error)}`);
  } finally {
    if (draft) discard();
  }
}

function copyInto(path: string, destination: number): void {
  const source = openSync(path, "r");
  for (const chunk of readChunks(source)) writeAll(destination, chunk);
  closeSync(source);
}

/** Cleans up, and then dies of the signal as if it had not been caught. */
function onInterrupt(cleanUp: () => void): void {
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    process.once(signal, () => {
      cleanUp();
      process.kill(process.pid, signal);
    });
  }
}

function parseHeader(text: string): [string, string] {
  const [, name, value] = /^([\w-]+):[ \t]*([ -~]*)$/.exec(text) ?? [];
  if (name === undefined || value === undefined) throw new UsageError("--header takes NAME: VALUE in plain ASCII");
  return [name, value];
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
