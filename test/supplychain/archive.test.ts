import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { FormatError } from "../../lib/platform/errors.ts";
import { programIn } from "../../lib/supplychain/tools/_archive.ts";
import { Machine } from "../support/machine.ts";
import { tarGz } from "../support/releases.ts";

const noise = (size: number) => crypto.getRandomValues(new Uint8Array(size));
const read = (archive: Uint8Array, file?: string) =>
  programIn(Buffer.from(archive), { name: "demo", file, url: "demo.tar.gz" });

test.each([10, 131_072 - 512, 3_000_000])(
  "a tar.gz with entries of %d bytes is read whole, and refused if cut anywhere",
  async (size) => {
    const program = noise(size);
    const archive = await tarGz(["before", noise(size)], ["demo", program], ["empty", ""], ["after", noise(size)]);
    expect((await read(archive)).equals(program)).toBe(true);
    const tar = Bun.gunzipSync(archive).slice(0, -1024);
    for (let part = 1; part < 16; part++) {
      const start = (bytes: Uint8Array) => bytes.slice(0, Math.floor((bytes.length * part) / 16));
      for (const cut of [start(archive), Bun.gzipSync(start(tar), { level: 0 })])
        expect(await read(cut).catch((error) => error)).toBeInstanceOf(FormatError);
    }
  },
);

test.each(["gnutar", "pax", "ustar"])("a long path is read from the system tar's %s format", async (format) => {
  const path = `${"é".repeat(40)}/${"d".repeat(60)}/demo`;
  const machine = new Machine({ [`in/${path}`]: "program", "in/demo": "another" });
  const isGnu = (await machine.must(["tar", "--version"])).includes("GNU");
  const flag = `--format=${isGnu ? format.replace("gnutar", "gnu") : format}`;
  await machine.must(["tar", flag, "-czf", "out.tgz", "-C", "in", "."]);
  expect(String(await read(readFileSync(machine.path("out.tgz")), path))).toBe("program");
});

test("a second tar after the end, a changed header and a broken pax record are refused", async () => {
  const tar = Buffer.from(Bun.gunzipSync(await tarGz([`${"d".repeat(200)}/demo`, "program"])));
  const changed = (from: string, to: string) => Buffer.from(tar.toString("latin1").replace(from, to), "latin1");
  for (const [bytes, cause] of [
    [Buffer.concat([tar, tar]), "goes on after its end"],
    [changed("ustar", "ustaz"), "fails its checksum"],
    [changed("215 path", "000 path"), "pax record"],
    [changed("215 path", "215 size"), "size is unreadable"],
  ])
    await expect(read(Bun.gzipSync(bytes))).rejects.toThrow(cause);
});
