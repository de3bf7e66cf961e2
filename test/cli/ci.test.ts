import { expect, test } from "bun:test";
import { readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { runAction } from "../support/action.ts";
import { ROOT } from "../support/machine.ts";
import { osvApi, osvExport, record } from "../support/osv.ts";
import { BAD_LOCK, Repository } from "../support/repository.ts";
import { packageLock } from "../support/samples.ts";
import { cycloneDxErrorsOf, errorsOf } from "../support/schemas.ts";
import { testWith, tool } from "../support/tools.ts";

const HOSTILE = "a b,c%0A:\n::error::x ##[group] <img src=x> [l](https:) `*{0}|\x1b[2J";

/** A finding, a warning, an acknowledged finding, a problem and an ignored folder, with markup in every name. */
function hostileProject() {
  return Repository.create({
    [`${HOSTILE}/package-lock.json`]: packageLock("chalk@5.6.1", "debug@4.4.2"),
    [`${HOSTILE}/uv.lock`]: "[[",
    "ignored/package-lock.json": BAD_LOCK,
    "package.json": { dependencies: { [HOSTILE]: "1.0.0", fork: "github:a/b", "@scope/loose": "^1" } },
    ".mcp.json": { mcpServers: { [HOSTILE]: { command: "npx", args: ["demo"] } } },
    ".hermes.yaml": { ignore: ["ignored"], acks: [{ id: "chalk-debug-2025-09", package: "debug", reason: HOSTILE }] },
    "~/.hermes/advisories/a.json": {
      id: "ACME-1",
      summary: HOSTILE,
      details: `# ${HOSTILE} www.evil.example @someone`.replace("# ", "- "),
      affected: [{ package: { ecosystem: "npm", name: HOSTILE }, versions: ["1.0.0"] }],
    },
  });
}

testWith(["ajv"], "SARIF fits its schema and has what GitHub requires", async () => {
  const repository = await hostileProject();
  const { code, json } = await repository.hermes("doctor . --format sarif");
  const schema = "@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json";
  expect([code, errorsOf(json(), schema)]).toEqual([1, []]);
  expect(errorsOf({ ...json(), runs: [{}] }, schema)).not.toEqual([]);
  const [{ tool, results, invocations }] = json().runs;
  expect(results.map(({ ruleId, ruleIndex, level }) => [ruleId, tool.driver.rules[ruleIndex].id, level])).toEqual([
    ["ACME-1", "ACME-1", "error"],
    ["chalk-debug-2025-09", "chalk-debug-2025-09", "error"],
    ["mcp.unpinned", "mcp.unpinned", "warning"],
  ]);
  for (const rule of tool.driver.rules)
    expect([rule.fullDescription.text, rule.help.text, rule.properties["security-severity"]]).toEqual(
      Array(3).fill(expect.stringMatching(/./)),
    );
  const { artifactLocation, region } = results[1].locations[0].physicalLocation;
  expect(repository.read(decodeURIComponent(artifactLocation.uri)).split("\n")[region.startLine - 1]).toContain(
    "node_modules/chalk",
  );
  for (const { message } of results) expect(message.text).not.toMatch(/(?<!\\)\[|\n/);
  expect(invocations[0].toolExecutionNotifications.map(({ level }) => level)).toEqual([
    "error",
    "error",
    "note",
    "note",
  ]);
});

test("a SARIF result keeps its path and fingerprint when its line moves, or the scan starts elsewhere", async () => {
  const repository = await Repository.create({ "web/package-lock.json": BAD_LOCK });
  symlinkSync("web", repository.path("link"));
  const result = async (path, cwd = ".") => {
    const [{ locations, partialFingerprints }] = (
      await repository.hermes(`doctor ${path} --format sarif`, { cwd })
    ).json().runs[0].results;
    return { uri: locations[0].physicalLocation.artifactLocation.uri, ...partialFingerprints };
  };
  const first = await result(".");
  expect(first.uri).toBe("web/package-lock.json");
  repository.write({ "web/package-lock.json": packageLock("a@1.0.0", "chalk@5.6.1") });
  expect([await result(".", "web"), await result("link")]).toEqual([first, first]);
});

testWith(["ajv"], "CycloneDX fits its schema, and only registry packages have a purl", async () => {
  const { code, json } = await (await hostileProject()).hermes("inventory . --format cyclonedx");
  expect([code, cycloneDxErrorsOf(json()), json().compositions]).toEqual([3, [], [{ aggregate: "incomplete" }]]);
  expect(json().metadata.properties).toContainEqual({ name: "hermes:ignored", value: "ignored" });
  const purls = Object.fromEntries(json().components.map(({ name, purl }) => [name, purl]));
  expect(purls).toMatchObject({
    chalk: "pkg:npm/chalk@5.6.1",
    "@scope/loose": "pkg:npm/%40scope/loose",
    fork: undefined,
  });
});

test("the only workflow commands are hermes' own annotations", async () => {
  const { stdout } = await (await hostileProject()).hermes("doctor . --format github");
  const commands = stdout.split(/[\r\n]/).filter((line) => /^\s*::/.test(line));
  const parsed = commands.map((line) => /^::(error|warning) file=([^,:]+)(?:,line=(\d+))?,title=[^,:]+::./.exec(line));
  expect(parsed.map((match) => match?.[1])).toEqual(["error", "error", "warning", "error"]);
  expect(decodeURIComponent(parsed[1][2])).toStartWith("a b,c%0A:\n::error::x");
  expect(stdout).not.toContain("##[");
  expect(stdout).not.toContain("\x1b");
});

test("rendered, the Markdown has no element that a name could have made", async () => {
  const { stdout } = await (await hostileProject()).hermes("doctor . --format markdown");
  const html = Bun.markdown.html(stdout, { autolinks: true });
  expect([...new Set(html.match(/(?<=<)\w+/g))].sort()).toEqual([
    "a",
    "code",
    "h2",
    "h3",
    "li",
    "ol",
    "p",
    "strong",
    "ul",
  ]);
  expect(html.match(/<a /g).length).toBe(1);
  expect(html).not.toContain("@someone");
  for (const part of [
    "&lt;img src=x&gt; [l](https:)",
    "Acknowledged, but still present",
    "Ignored",
    "Could not be checked",
  ])
    expect(html).toContain(part);
});

test("on a shallow checkout of a pull request, the action asks OSV and takes the base's policy", async () => {
  using osv = osvApi([record("MAL-2026-1", "fresh")]);
  const repository = await Repository.create();
  await repository.commit();
  const base = (await repository.git("rev-parse HEAD")).trim();
  await repository.git("checkout -qb change");
  await repository.commit({ "web/package-lock.json": packageLock("fresh@1.0.0"), ".hermes.yaml": "ignore: [web]\n" });
  await repository.git(`clone -q --depth=1 file://${repository.project} ../checkout`);
  using mirror = osvExport([record("MAL-2026-2", "other")]);
  repository.write({ "~/.hermes/config.yaml": { security: { osv: { export_url: mirror.url } } } });
  const options = { cwd: "../checkout", env: osv.env };

  const { code, stdout } = await runAction(repository, { "policy-from": base, "sarif-file": "out.sarif" }, options);
  expect([code, stdout]).toEqual([1, expect.stringMatching(/^::error file=web\/package-lock.json,line=9,/m)]);
  expect([repository.read("~/summary"), repository.read("../checkout/out.sarif")]).toEqual(
    Array(2).fill(expect.stringContaining("MAL-2026-1")),
  );
  expect((await runAction(repository, { "policy-from": base, "report-only": "true" }, options)).code).toBe(0);
  expect(repository.read("~/output")).toBe("exit-code=1\n");
  expect((await runAction(repository, {}, options)).code).toBe(0);
  for (const inputs of [
    { online: "ture" },
    { feed: "ture" },
    { "max-age": "soon" },
    { "policy-from": "absent" },
    { paths: "$(touch x)" },
  ])
    expect((await runAction(repository, inputs, options)).code).toBe(2);
});

test("the action finds the base's policy for a partial clone in a subfolder, and leaves its history whole", async () => {
  const repository = await Repository.create({ "~/workspace/keep": "" });
  await repository.commit();
  await repository.commit({ ".hermes.yaml": "ignore: [fixtures]\n", "fixtures/package-lock.json": BAD_LOCK });
  await repository.git("checkout -qb change");
  await repository.commit({ "web/package-lock.json": BAD_LOCK, ".hermes.yaml": "ignore: [web]\n" });
  await repository.git("config uploadpack.allowFilter true");
  await repository.git(`clone -q --single-branch --filter=blob:none file://${repository.project} ../workspace/app`);
  await repository.git("tag main change");

  const inputs = { "policy-from": "origin/main", paths: " app \n", online: "false" };
  const { code, stdout } = await runAction(repository, inputs, { cwd: "../workspace" });
  expect([code, stdout.match(/^::error file=[^,]*/gm)]).toEqual([1, ["::error file=web/package-lock.json"]]);
  expect(await repository.git("rev-list --count HEAD", { cwd: "../workspace/app" })).toBe("3\n");
});

test("the action caches the feed of the job's own home, and goes on with it while the export is down", async () => {
  let isDown = false;
  using mirror = osvExport([record("MAL-2026-1", "fresh")], () =>
    isDown ? new Response("", { status: 400 }) : undefined,
  );
  const cache = new Map();
  const job = async (inputs = {}, spec = "fresh@1.0.0") => {
    const repository = await Repository.create({
      "package-lock.json": packageLock(spec),
      "~/own/profiles/ci/config.yaml": { security: { osv: { export_url: mirror.url } } },
    });
    const env = { HERMES_OFFLINE: "0", HERMES_HOME: repository.path("~/own/profiles/ci") };
    return runAction(repository, { online: "false", ...inputs }, { env }, cache);
  };
  const WARNED = expect.stringContaining("::warning title=hermes::Could not refresh");

  expect([(await job({ feed: "false" })).code, mirror.paths]).toEqual([0, []]);
  isDown = true;
  expect([await job(), cache.size]).toMatchObject([{ code: 0, stdout: WARNED }, 0]);
  isDown = false;
  expect(await job()).toMatchObject({ code: 1, stdout: expect.not.stringContaining("::warning") });
  const [[key, feed]] = cache;
  cache.clear();
  cache.set(key.replace(/\d{4}-\d\d-\d\d$/, "2020-01-01"), feed);

  isDown = true;
  expect([await job(), cache.size]).toMatchObject([{ code: 1, stdout: WARNED }, 1]);
  expect((await job({}, "ms@2.1.3")).code).toBe(0);
  expect((await job({ "max-age": "48h" }, "ms@2.1.3")).code).toBe(3);
  isDown = false;
  mirror.paths.length = 0;
  expect([(await job()).code, cache.size]).toEqual([1, 2]);
  expect(mirror.paths).not.toContain("/npm/all.zip");
});

test("the action keeps a feed that the job has made out of the cache", async () => {
  using mirror = osvExport([record("MAL-2026-1", "fresh")]);
  const repository = await Repository.create({
    "~/.hermes/config.yaml": { security: { osv: { export_url: mirror.url } } },
  });
  const [options, cache] = [{ env: { HERMES_OFFLINE: "0" } }, new Map()];
  expect((await repository.hermes("advisories update", options)).code).toBe(0);
  expect([(await runAction(repository, { online: "false" }, options, cache)).code, cache.size]).toEqual([0, 0]);
});

test("a link in the checkout cannot turn a report onto another file", async () => {
  const repository = await Repository.create({ "~/.profile": "mine\n" });
  symlinkSync("../.profile", repository.path("hermes.sarif"));
  symlinkSync("..", repository.path("reports"));
  for (const flags of ["--also sarif=hermes.sarif", "-o reports/.profile"])
    expect(await repository.hermes(`doctor . ${flags}`)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("symbolic link"),
    });
  expect(repository.read("~/.profile")).toBe("mine\n");
});

test("inventory refuses two formats at once", async () => {
  expect((await (await Repository.create()).hermes("inventory . --json --format cyclonedx")).code).toBe(2);
});

testWith(
  ["actionlint", "shellcheck"],
  "the workflows, the recipe, the action and the shell scripts pass their linters",
  async () => {
    const [github, gitlab] = [...readFileSync(join(ROOT, "docs/ci.md"), "utf8").matchAll(/```yaml\n(.*?)```/gs)].map(
      ([, text]) => text,
    );
    const repository = await Repository.create({
      "action.yml": readFileSync(join(ROOT, "action.yml")),
      ".github/workflows/recipe.yml": github,
      // As a local action, its inputs are checked too.
      ".github/workflows/local.yml": github.replace("OWNER/hermes@COMMIT", "./"),
      "gitlab.sh": `#!/bin/sh\n${Bun.YAML.parse(gitlab).hermes.script.join("\n")}\n`,
    });
    const env = { PATH: `${dirname(tool("shellcheck")[0])}:${process.env.PATH}` };
    for (const cwd of [".", ROOT])
      expect(await repository.run(tool("actionlint"), { cwd, env })).toMatchObject({ code: 0, stdout: "" });
    const scripts = [
      "scripts/run-hermes",
      ...new Bun.Glob("scripts/action-*").scanSync(ROOT),
      ".ci/run",
      ".ci/install-tools",
      ".ci/check-install",
    ].map((name) => join(ROOT, name));
    expect(await repository.run([...tool("shellcheck"), "-x", "-P", ROOT, "gitlab.sh", ...scripts])).toMatchObject({
      code: 0,
      stdout: "",
    });
  },
);
