import { causeOf, errorCode, Failure } from "../../lib/platform/errors.ts";
import { readChunks } from "../../lib/platform/read.ts";
import { Redactor } from "../../lib/redact/stream.ts";
import { type Command, defineCommand, EXIT } from "../cli/command.ts";
import { STDOUT, writeAll } from "../cli/output.ts";

export const redact: Command = defineCommand({
  description: "Copy stdin to stdout with secrets masked",
  flags: {},
  examples: ["redact < build.log > shareable.log"],
  run() {
    try {
      copyMasked(readChunks(0));
    } catch (error) {
      throw errorCode(error) === undefined ? error : new Failure(`could not read the input: ${causeOf(error)}`);
    }
    return EXIT.ok;
  },
});

/** A way to turn bytes into text and back that changes none of them. */
interface Codec {
  readonly width: number;
  readonly decode: (bytes: Buffer) => string;
  readonly encode: (text: string) => Buffer;
}

const BYTES: Codec = {
  width: 1,
  decode: (bytes) => bytes.toString("latin1"),
  encode: (text) => Buffer.from(text, "latin1"),
};

/** By byte order mark. Windows PowerShell saves redirected output as UTF-16. */
const UTF16: Readonly<Record<string, Codec>> = {
  fffe: { width: 2, decode: (bytes) => bytes.toString("utf16le"), encode: (text) => Buffer.from(text, "utf16le") },
  feff: {
    width: 2,
    decode: (bytes) => Buffer.from(bytes).swap16().toString("utf16le"),
    encode: (text) => Buffer.from(text, "utf16le").swap16(),
  },
};

function copyMasked(chunks: Iterable<Buffer>): void {
  const redactor = new Redactor();
  let codec: Codec | undefined;
  let odd = Buffer.alloc(0);
  for (const chunk of chunks) {
    const bytes = odd.length > 0 ? Buffer.concat([odd, chunk]) : chunk;
    codec ??= UTF16[bytes.toString("hex", 0, 2)] ?? BYTES;
    const whole = bytes.length - (bytes.length % codec.width);
    odd = Buffer.from(bytes.subarray(whole));
    if (!writeAll(STDOUT, codec.encode(redactor.push(codec.decode(bytes.subarray(0, whole)))))) return;
  }
  writeAll(STDOUT, Buffer.concat([(codec ?? BYTES).encode(redactor.end()), odd]));
}
