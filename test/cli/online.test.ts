import { expect, test } from "bun:test";
import { symlinkSync } from "node:fs";
import { Machine } from "../support/machine.ts";
import { osvApi, record } from "../support/osv.ts";
import { distInfo, packageLock } from "../support/samples.ts";

const unavailable = () => new Response("", { status: 503 });

test("doctor --online asks in batches of 1,000, follows token-only pages and fetches each record", async () => {
  using osv = osvApi([
    record("MAL-2026-1", "demo-2400"),
    record("MAL-2026-2", "demo-2400@1.0.0"),
    record("GHSA-aaaa-bbbb-cccc", "demo-1"),
  ]);
  const machine = new Machine({
    "package-lock.json": packageLock(...Array.from({ length: 2500 }, (_, n) => `demo-${n}@1.0.0`)),
  });
  const report = (await machine.hermes("doctor . --online --json", osv)).json();
  expect(report.findings).toMatchObject([
    { id: "MAL-2026-1", title: "Malicious code in demo-2400" },
    { id: "MAL-2026-2" },
  ]);
  expect([report.problems, report.sources.at(-1).name, osv.queries.length]).toEqual([[], "osv", 2500]);
  // What only live OSV has reported can be acknowledged too.
  await machine.hermes("doctor --ack MAL-2026-1 --ack MAL-2026-2");
  expect((await machine.hermes("doctor . --online", osv)).code).toBe(0);
});

test("without --online nothing is asked, and offline it is incomplete", async () => {
  using osv = osvApi();
  const machine = new Machine({ "package-lock.json": packageLock("demo@1.0.0") });
  expect((await machine.hermes("doctor .", osv)).code).toBe(0);
  expect((await machine.hermes("doctor . --online --offline", osv)).code).toBe(3);
  expect(osv.paths).toEqual([]);
});

test("private, git and local packages are never sent", async () => {
  using osv = osvApi();
  const machine = new Machine({
    "package.json": {
      dependencies: { "@acme/tool": "1.0.0", forked: "github:a/b", near: "file:../near", open: "1.0.0" },
    },
    "requirements.txt": "Acme_Models==1.0\n",
    "~/.hermes/config.yaml": 'security: {osv: {private_packages: ["@acme/*", acme-*]}}',
  });
  expect((await machine.hermes("doctor . --online", osv)).stdout).toContain("2 private packages not sent");
  expect(osv.queries).toEqual([{ package: { ecosystem: "npm", name: "open" }, version: "1.0.0" }]);
});

test.each([
  ["Demo-Org/Changed-Files", "demo-org/changed-files"],
  ["demo/scan-action", "Demo/scan-action"],
  ["sonarsource/demo-action", "SonarSource/demo-action"],
  ["myOrg/setUp", "myOrg/setUp"],
])("an action written %s is found when OSV has it as %s", async (written, listed) => {
  using osv = osvApi([record("MAL-2026-1", `GitHub Actions:${listed}@1.0.0`)]);
  const steps = [written, written.toLowerCase()].map((name) => ({ uses: `${name}@1.0.0` }));
  const machine = new Machine({ ".github/workflows/ci.yml": JSON.stringify({ jobs: { build: { steps } } }) });
  const { findings } = (await machine.hermes("doctor . --online --json", osv)).json();
  expect(findings.map(({ id }) => id)).toEqual(["MAL-2026-1"]);
});

test("one bad query costs only its own answer", async () => {
  using osv = osvApi([record("MAL-2026-1", "zebra")]);
  const machine = new Machine({ "package-lock.json": packageLock("ant@1.0.0", "unaskable@1.0.0", "zebra@1.0.0") });
  expect((await machine.hermes("doctor . --online --json", osv)).json()).toMatchObject({
    findings: [{ id: "MAL-2026-1" }],
    problems: [{ message: expect.stringContaining("unaskable@1.0.0") }],
  });
});

test.each([
  ["a 503", unavailable, 3],
  ["a login page", () => new Response("<html>"), 1],
  ["an error with status 200", () => Response.json({ code: 13, message: "internal" }), 1],
  ["too few results", () => Response.json({ results: [] }), 1],
  ["pages without end", () => Response.json({ results: [{ next_page_token: "more" }] }), 50],
])("%s is exit 3, after a bounded number of requests", async (_, fault, requests) => {
  using osv = osvApi([], fault);
  const { code, json } = await new Machine({ "requirements.txt": "demo==1.0\n" }).hermes(
    "doctor . --online --json",
    osv,
  );
  expect([code, json().status, osv.paths.length]).toEqual([3, "incomplete", requests]);
});

test("a passing fault is retried, and a MAL id counts even if its record cannot be had", async () => {
  using osv = osvApi([record("MAL-2026-1", "PyPI:demo-py")], (path, count) =>
    count === 1 || path.includes("vulns") ? unavailable() : undefined,
  );
  const { code, json } = await new Machine({ "requirements.txt": "Demo.Py==1.0\n" }).hermes(
    "doctor . --online --json",
    osv,
  );
  expect([code, json().findings[0].id, json().problems.length]).toEqual([1, "MAL-2026-1", 1]);
});

function agent(files = {}) {
  return new Machine({
    ...distInfo("~/.hermes/hermes-agent/venv", "demo-lib", "1.0"),
    "~/.hermes/plugins/notes/requirements.txt": "demo-plugin==2.0\ndemo-loose>=1\n",
    "~/.hermes/config.yaml": "mcp_servers:\n  files: {command: npx, args: [-y, demo-server@3.0.0]}\n",
    ...files,
  });
}

test("security audit reports each source in Hermes Agent's JSON, with a CVSS vector's severity", async () => {
  const range = { type: "ECOSYSTEM", events: [{ introduced: "0" }, { fixed: "1.1" }] };
  using osv = osvApi([
    record("PYSEC-2026-1", "PyPI:demo-lib", {
      summary: "Crashes on long input",
      aliases: ["CVE-2026-1"],
      severity: [{ type: "CVSS_V3", score: "CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:N/I:N/A:H" }],
      affected: [{ package: { ecosystem: "PyPI", name: "demo-lib" }, ranges: [range] }],
    }),
    record("GHSA-aaaa-bbbb-cccc", "PyPI:demo-plugin@2.0", { database_specific: { severity: "MODERATE" } }),
    record("GHSA-dddd-eeee-ffff", "demo-server@3.0.0"),
  ]);
  const machine = agent();
  const { code, json } = await machine.hermes("security audit --json", osv);
  expect(code).toBe(0);
  expect(json()).toMatchObject({
    total_components_scanned: 3,
    finding_count: 3,
    findings: [
      {
        package: "demo-lib",
        version: "1.0",
        ecosystem: "PyPI",
        source: "venv",
        vuln_id: "PYSEC-2026-1",
        severity: "HIGH",
        summary: "Crashes on long input",
        fixed_versions: ["1.1"],
      },
      { source: "plugin:notes", severity: "MODERATE" },
      { source: "mcp:files", severity: "UNKNOWN" },
    ],
    unpinned: [{ package: "demo-loose" }],
  });
  expect((await machine.hermes("security --fail-on high", osv)).code).toBe(1);
  expect((await machine.hermes("security audit --fail-on high --skip-venv", osv)).code).toBe(0);
  expect(
    (await machine.hermes("security audit --skip-venv --skip-plugins --skip-mcp --json", osv)).json().finding_count,
  ).toBe(0);
});

test("security audit always fails on malware, and exits 2 on an outage", async () => {
  using osv = osvApi([record("MAL-2026-1", "demo-server", { database_specific: { severity: "LOW" } })]);
  expect(await agent().hermes("security audit", osv)).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("MALWARE"),
  });
  using down = osvApi([], unavailable);
  expect(await agent().hermes("security audit", down)).toMatchObject({
    code: 2,
    stdout: expect.stringContaining("incomplete"),
  });
  expect(
    (await agent(distInfo("~/.hermes/hermes-agent/venv", "mistralai", "2.4.6")).hermes("security audit", down)).code,
  ).toBe(1);
});

test("a folder of plugins or profiles that cannot be listed makes the answer incomplete", async () => {
  const machine = new Machine({ "~/.hermes/config.yaml": "" });
  for (const name of ["plugins", "profiles"]) symlinkSync(name, machine.path(`~/.hermes/${name}`));
  expect(await machine.hermes("security audit")).toMatchObject({ code: 2, stderr: expect.stringContaining("plugins") });
  expect(await machine.hermes("mcp check")).toMatchObject({ code: 3, stdout: expect.stringContaining("profiles") });
});
