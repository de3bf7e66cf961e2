import { expect, test } from "bun:test";
import { columns, wrapped } from "../../lib/platform/prose.ts";
import { Machine } from "../support/machine.ts";

test("wide and combining characters are padded by their width on screen", () => {
  expect(
    columns([
      ["日本語", "1"],
      ["e\u0301", "2"],
      ["abc", "3"],
    ]),
  ).toEqual(["日本語  1", "e\u0301       2", "abc     3"]);
});

test("text wraps at 100 columns, however wide its characters are", () => {
  const widths = (word: string) =>
    wrapped(Array(20).fill(word).join(" "), "注意 ").map((line) => Bun.stringWidth(line));
  expect(widths("日本語a")).toEqual([100, 68]);
  expect(widths("abcdefg")).toEqual([100, 68]);
});

test("doctor -v aligns a Japanese path with the others", async () => {
  const machine = new Machine({ "日本語/requirements.txt": "six==1.17.0\n", "api/requirements.txt": "six==1.17.0\n" });
  const { stdout } = await machine.hermes("doctor -v");
  expect(stdout).toContain("  日本語/requirements.txt  1 package");
  expect(stdout).toContain("  api/requirements.txt     1 package");
});
