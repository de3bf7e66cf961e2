import { expect, test } from "bun:test";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { dependencies, version } from "../../package.json";
import { librariesOf } from "../../scripts/release/materials.ts";
import { hostTarget } from "../../scripts/release/targets.ts";
import { Machine, ROOT } from "../support/machine.ts";
import { exportOf, osvExport, record } from "../support/osv.ts";
import { npmRegistry } from "../support/registries.ts";
import { releaseServer } from "../support/releases.ts";
import { packageLock } from "../support/samples.ts";
import { cycloneDxErrorsOf } from "../support/schemas.ts";
import { mockSigstore } from "../support/signing.ts";
import { testWith } from "../support/tools.ts";

const RELEASE = join(ROOT, "dist/release");
const ARCHIVE = `hermes-${version}-${hostTarget().name}.tar.gz`;
const release = (target: string, env = {}, advisories = "none") =>
  new Machine().run([process.execPath, "scripts/release/main.ts", "--advisories", advisories, target], {
    cwd: ROOT,
    env,
  });

testWith(["ajv", "sigstore-mock"], "a release is reproducible and complete, and hermes installs it", async () => {
  expect(await release(hostTarget().name)).toMatchObject({ code: 0, stderr: expect.stringContaining(" passed\n") });
  const files = Object.fromEntries(readdirSync(RELEASE).map((name) => [name, readFileSync(join(RELEASE, name))]));
  const machine = new Machine();
  await machine.must(["sha256sum", "--check", "--strict", "checksums.txt"], { cwd: RELEASE });
  expect(await machine.must(["tar", "--utc", "-xvvzf", join(RELEASE, ARCHIVE)])).toMatch(
    /^-rwxr-xr-x 0\/0 +\d+ 2000-01-01 00:00 hermes\n.* LICENSE\n.* NOTICE\n.* THIRD-PARTY-LICENSES.txt\n$/,
  );
  await machine.must(["cmp", "hermes", join(ROOT, "dist/hermes")]);

  const sbom = JSON.parse(files[`hermes-${version}.cdx.json`].toString());
  expect(cycloneDxErrorsOf(sbom)).toEqual([]);
  const { bun, ...libraries } = dependencies;
  const listed = Object.fromEntries(sbom.components.map(({ name, version }) => [name, version]));
  expect(listed).toEqual({ ...libraries, [hostTarget().runtime]: bun });
  for (const [name, pin] of Object.entries(libraries))
    expect(machine.read("THIRD-PARTY-LICENSES.txt")).toContain(`\n${name} ${pin} (`);

  // The declaration is the manual's own, with a Sigstore and a server of ours in the real ones' place.
  const [, declaration] = /```yaml\n(.*?)```/s.exec(readFileSync(join(ROOT, "docs/install.md"), "utf8"));
  const settings = Bun.YAML.parse(declaration);
  const declared = settings.security.tools["hermes-guard"];
  const sigstore = await mockSigstore();
  const signer = declared.identity.replace("{version}", version);
  files["checksums.sigstore.json"] = await sigstore.bundleFor(files["checksums.txt"], signer);
  Object.assign(declared, { version, issuer: "https://id.example", trusted_root: "root.json" });
  declared.mirror = releaseServer(files).url("127.0.0.1");
  machine.write({ "~/.hermes/config.yaml": settings, "~/.hermes/root.json": sigstore.trustedRoot });
  const installed = await machine.hermes("tools install hermes-guard --require-signature", {
    env: { HERMES_OFFLINE: "0" },
  });
  expect(installed).toMatchObject({ code: 0 });
  expect(await machine.must([machine.path("~/.hermes/bin/hermes-guard"), "--version"])).toBe(`hermes ${version}\n`);
});

testWith(["npm"], "a Bun that differs from the lockfile's is not built on", async () => {
  using registry = await npmRegistry([{ name: "@oven/bun-windows-aarch64", version: dependencies.bun }]);
  const { code, stderr } = await release("windows-arm64", { npm_config_registry: registry.url });
  expect([code, stderr]).toEqual([1, expect.stringContaining("differs from its digest")]);
  expect(existsSync(join(RELEASE, "checksums.txt"))).toBe(false);
});

test("only pinned packages may be in the binary", () => {
  for (const path of ["tuf-js/index.js", "yaml/node_modules/valibot/index.js"])
    expect(() => librariesOf([join(ROOT, "node_modules", path)])).toThrow("pin it under dependencies");
});

test("an unknown target is misuse", async () => {
  expect(await release("amiga")).toMatchObject({ code: 2, stderr: expect.stringContaining("there are linux-x64, ") });
});

test("a release holds OSV's malware, and a newer feed overrides that", async () => {
  const names = ["kept", "withdrawn", "narrowed", "moved", "emptied"];
  const records = names.map((name, index) => record(`MAL-2026-${index}`, name));
  using mirror = osvExport(records);
  expect(await release(hostTarget().name, { HERMES_OFFLINE: "0" }, mirror.url)).toMatchObject({ code: 0 });
  const later = { modified: "2026-07-01T00:00:00Z" };
  const machine = new Machine({
    "package-lock.json": packageLock(...names.map((name) => `${name}@1.0.0`)),
    "older.zip": exportOf(record("MAL-2026-0", "kept", { modified: "2026-01-01", withdrawn: "2026-01-01" })),
  });
  await machine.must(["tar", "-xzf", join(RELEASE, ARCHIVE)]);
  const hermes = (...args: string[]) => machine.run(["./hermes", ...args], { env: { HERMES_OFFLINE: "0" } });
  const found = async () =>
    (await hermes("doctor", "package-lock.json", "--json")).json().findings.map((each) => each.package.name);
  expect((await found()).sort()).toEqual(names.toSorted());
  // Without the note of where the feed lies, as on other systems or after `strip`, it is found all the same.
  const binary = readFileSync(machine.path("hermes"));
  expect(binary.toString("latin1", binary.lastIndexOf("\n"))).toMatch(/^\nhermes-feed-at \d+ \d+$/);
  writeFileSync(machine.path("bare"), binary.subarray(0, binary.lastIndexOf("\n")), { mode: 0o755 });
  expect((await machine.run(["./bare", "doctor", "package-lock.json", "--json"])).json().findings).toHaveLength(
    names.length,
  );
  expect((await hermes("advisories", "update", "--from", "older.zip")).code).toBe(0);
  expect(await found()).toContain("kept");

  records.splice(
    0,
    5,
    record("MAL-2026-1", "withdrawn", { ...later, withdrawn: later.modified }),
    record("MAL-2026-2", "narrowed@2.0.0", later),
    record("MAL-2026-3", "elsewhere", later),
    { id: "MAL-2026-4", ...later, withdrawn: later.modified },
  );
  expect((await hermes("advisories", "update", "--from", mirror.url)).code).toBe(0);
  expect(await found()).toEqual(["kept"]);
  expect(readFileSync(join(RELEASE, "checksums.txt"), "utf8")).toContain("  advisories.snapshot\n");
});

test("without the advisories there is no release", async () => {
  using mirror = osvExport([]);
  const { code, stderr } = await release(hostTarget().name, { HERMES_OFFLINE: "0" }, mirror.url);
  expect([code, stderr]).toEqual([1, expect.stringContaining("a release needs the advisories")]);
  expect(existsSync(join(RELEASE, "checksums.txt"))).toBe(false);
});
