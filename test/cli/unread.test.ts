import { expect, test } from "bun:test";
import { Machine } from "../support/machine.ts";
import { GOOD_LOCK, Repository } from "../support/repository.ts";

const FILES = {
  "package-lock.json": GOOD_LOCK,
  "app/pubspec.lock": "packages: {}\n",
  "app/pubspec.yaml": "name: app\n",
  "api/mix.exs": "defmodule Api do\nend\n",
  "locked/build.gradle": "plugins {}\n",
  "locked/gradle.lockfile": "empty=\n",
  "loose/build.gradle.kts": "plugins {}\n",
  "ios/Package.resolved": new Uint8Array([1, 0, 0, 0, 2]),
  "node_modules/shipped/bower.json": "{}",
};
const UNREAD = ["api/mix.exs", "app/pubspec.lock", "ios/Package.resolved", "loose/build.gradle.kts"];

test("a dependency file that is not read is named in every report, and fails only a strict scan", async () => {
  const machine = new Machine(FILES);
  const { code, json } = await machine.hermes("doctor . --json");
  expect([code, json().unread.map(({ path }) => path)]).toEqual([0, UNREAD]);
  expect(json().scanned.map(({ path }) => path)).not.toContain("app/pubspec.lock");
  for (const format of ["text", "markdown", "sarif", "github", "gitlab"]) {
    for (const [flags, exits] of [
      ["", 0],
      [" --strict", 3],
    ]) {
      const report = await machine.hermes(`doctor . --format ${format}${flags}`);
      expect(report).toMatchObject({ code: exits, stdout: expect.stringContaining("app/pubspec.lock") });
    }
  }
  expect((await machine.hermes("doctor .")).stdout).toEndWith("found; 4 dependency files not fully read.\n");
  expect((await machine.hermes("inventory .")).stderr).toContain("Not read: app/pubspec.lock");
  expect((await machine.hermes("doctor app/pubspec.lock")).code).toBe(3);
  machine.write({ ".hermes.yaml": "ignore: [api, app, ios, loose]" });
  expect((await machine.hermes("doctor . --strict")).code).toBe(0);
});

test("the commit hook and a bare repository's history name it too", async () => {
  const repository = await Repository.create();
  repository.write({ "mix.lock": "%{}\n" });
  await repository.git("add mix.lock");
  expect(await repository.hermes("doctor --staged")).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("mix.lock"),
  });
  await repository.commit({});
  await repository.git("clone -q --bare . ../app.git");
  expect((await repository.hermes("doctor ../app.git --history --strict")).code).toBe(3);
});
