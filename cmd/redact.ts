import { Redactor } from "../lib/guards/mod.ts";
import { readChunks } from "../lib/platform/mod.ts";
import { type Command, defineCommand, EXIT } from "./_command.ts";
import { STDOUT, writeAll } from "./_output.ts";

export const redact: Command = defineCommand({
  description: "Copy stdin to stdout with secrets masked",
  flags: {},
  examples: ["redact < build.log > shareable.log"],
  run() {
    const redactor = new Redactor();
    // Latin-1 maps bytes to characters one to one, so everything that is not masked passes through unchanged.
    const pass = (text: string): boolean => writeAll(STDOUT, Buffer.from(text, "latin1"));
    for (const chunk of readChunks(0)) if (!pass(redactor.push(chunk.toString("latin1")))) break;
    pass(redactor.end());
    return EXIT.ok;
  },
});
