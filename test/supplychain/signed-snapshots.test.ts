import { expect, test } from "bun:test";
import { findHome } from "../../lib/config/home.ts";
import { loadConfig } from "../../lib/config/load.ts";
import { UrlGuard } from "../../lib/guards/url/guard.ts";
import { offlineResolver } from "../../lib/guards/url/resolve.ts";
import { HttpClient } from "../../lib/net/http/client.ts";
import { Failure } from "../../lib/platform/errors.ts";
import {
  declaredSnapshots,
  fetchSnapshot,
  type SnapshotDeclaration,
} from "../../lib/supplychain/feed/signed-snapshots.ts";
import { Machine } from "../support/machine.ts";
import { serve } from "../support/network.ts";
import { cosignKey, ISSUER, mockSigstore } from "../support/signing.ts";
import { testWith } from "../support/tools.ts";

const SNAPSHOT = Buffer.from(crypto.getRandomValues(new Uint8Array(4096)));
const SIGNER = "https://ci.example/advisories";

async function configured(entries: unknown[], files = {}) {
  const machine = new Machine({ "~/.hermes/config.yaml": { security: { advisory_snapshots: entries } }, ...files });
  const { env, project } = machine;
  const home = findHome(env, project);
  const config = await loadConfig(home, env);
  const declared: SnapshotDeclaration[] = declaredSnapshots(config.settings, home);
  return { declared, client: new HttpClient(new UrlGuard(config, { home, env, resolver: offlineResolver }), false) };
}

/** Serves `snapshot` and `bundle`, and fetches them. It gives the bytes, or the message of the Failure. */
async function fetched(served: object, signer: object, files = {}) {
  using server = serve(({ url }) => {
    const body = served[new URL(url).pathname.slice(1)];
    return new Response(body, { status: body === undefined ? 404 : 200 });
  });
  const [url, bundle] = ["snapshot", "bundle"].map((name) => server.url("me:sesame@127.0.0.1", `/${name}?t=sesame`));
  const { declared, client } = await configured([{ url, bundle, ...signer }], files);
  return await fetchSnapshot(declared[0], client).catch((error) => {
    expect(error).toBeInstanceOf(Failure);
    expect(error.message).toStartWith(server.url("127.0.0.1", "/snapshot: "));
    expect(error.message).not.toContain("sesame");
    return error.message;
  });
}

testWith(["cosign"], "a snapshot passes only whole, and with the declared key's signature", async () => {
  const [own, other] = await Promise.all([cosignKey(), cosignKey()]);
  const good = { snapshot: SNAPSHOT, bundle: await own.bundleFor(SNAPSHOT) };
  const signer = { key: own.publicKey };
  expect(await fetched(good, signer)).toEqual(SNAPSHOT);
  for (const [change, cause] of [
    [{ snapshot: SNAPSHOT.subarray(0, 2000) }, "cut short"],
    [{ snapshot: undefined }, "HTTP status 404"],
    [{ bundle: undefined }, "rejected: it is missing"],
    [{ bundle: "" }, "rejected: it is empty"],
    [{ bundle: good.bundle.slice(0, 90) }, "not a Sigstore bundle"],
    [{ bundle: await other.bundleFor(SNAPSHOT) }, "not made with this key"],
  ])
    expect(await fetched({ ...good, ...change }, signer)).toContain(cause);
  expect(await fetched(good, { key: "absent.pub" })).toContain(".hermes/absent.pub: no such file");
  expect(await fetched(good, { identity: SIGNER, issuer: ISSUER })).toContain("rejected");
});

testWith(["sigstore-mock"], "a keyless signature needs the exact identity, issuer and root", async () => {
  const sigstore = await mockSigstore();
  const served = { snapshot: SNAPSHOT, bundle: await sigstore.bundleFor(SNAPSHOT, SIGNER) };
  const signer = { identity: SIGNER, issuer: ISSUER, trusted_root: "root.json" };
  const by = (change: object) =>
    fetched(served, { ...signer, ...change }, { "~/.hermes/root.json": sigstore.trustedRoot });
  expect(await by({})).toEqual(SNAPSHOT);
  expect(await by({ identity: "https://ci.example/" })).toContain(`its signer is ${SIGNER}, not`);
  expect(await by({ issuer: "https://other.example" })).toContain("its issuer is");
  expect(await by({ trusted_root: undefined })).toContain("rejected");
});

const [url, bundle] = ["https://dl.example/a", "https://dl.example/a.json"];

test.each([
  [{ url }, "a snapshot must be signed"],
  [{ url, key: "a.pub" }, "a snapshot must be signed"],
  [{ url, bundle }, "name the signer"],
  [{ url, bundle, identity: SIGNER }, "name the signer"],
  [{ url, bundle, key: "a.pub", issuer: ISSUER }, "name the signer"],
  [{ url, bundle, key: "a.pub", trustedroot: "a" }, "trustedroot: not a known key"],
  [{ url: "a.snapshot", bundle, key: "a.pub" }, "url: expected an http or https URL"],
  [url, "expected a mapping"],
])("the entry %j is an error", async (entry, cause) => {
  await expect(configured([{ url, bundle, key: "a.pub" }, entry])).rejects.toThrow(
    `security.advisory_snapshots, entry 2: ${cause}`,
  );
});
