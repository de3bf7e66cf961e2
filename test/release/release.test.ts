import { expect, test } from "bun:test";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { dependencies, version } from "../../package.json";
import { librariesOf } from "../../scripts/release/materials.ts";
import { hostTarget } from "../../scripts/release/targets.ts";
import { Machine, ROOT } from "../support/machine.ts";
import { npmRegistry } from "../support/registries.ts";
import { releaseServer } from "../support/releases.ts";
import { cycloneDxErrorsOf } from "../support/schemas.ts";
import { mockSigstore } from "../support/signing.ts";
import { testWith } from "../support/tools.ts";

const RELEASE = join(ROOT, "dist/release");
const ARCHIVE = `hermes-${version}-${hostTarget().name}.tar.gz`;
const release = (target: string, env = {}) =>
  new Machine().run([process.execPath, "scripts/release/main.ts", target], { cwd: ROOT, env });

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
