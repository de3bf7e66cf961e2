import { expect } from "bun:test";
import { certificatesFor } from "../../lib/firewall/authority.ts";
import { Machine } from "../support/machine.ts";
import { testWith, tool } from "../support/tools.ts";

async function openssl(hosts, ...args) {
  const { authority, cert } = certificatesFor(hosts, new Date());
  return new Machine({ "ca.pem": authority, "leaf.pem": cert }).run([...tool("openssl"), ...args]);
}

testWith(["openssl"], "openssl's strict check accepts the certificate for its hosts, and for no other", async () => {
  const hosts = ["registry.example", "127.0.0.1", "::1", ...Array.from({ length: 40 }, (_, at) => `host${at}.example`)];
  const verify = async (...name) =>
    (await openssl(hosts, "verify", "-x509_strict", "-purpose", "sslserver", "-CAfile", "ca.pem", ...name, "leaf.pem"))
      .code;
  expect(await verify("-verify_hostname", "registry.example")).toBe(0);
  expect(await verify("-verify_ip", "::1")).toBe(0);
  expect(await verify("-verify_hostname", "bank.example")).not.toBe(0);
});

testWith(["openssl"], "the authority is limited to those names, and can have no authority below it", async () => {
  const { stdout } = await openssl(
    ["registry.example"],
    "x509",
    "-in",
    "ca.pem",
    "-noout",
    "-ext",
    "nameConstraints,basicConstraints",
  );
  expect(stdout.replace(/\s+/g, " ")).toBe(
    "X509v3 Basic Constraints: critical CA:TRUE, pathlen:0 X509v3 Name Constraints: critical " +
      "Permitted: DNS:registry.example Excluded: IP:0.0.0.0/0.0.0.0 IP:0:0:0:0:0:0:0:0/0:0:0:0:0:0:0:0 ",
  );
});
