import { errorCode } from "../../platform/errors.ts";
import { MIB, readTextIfPresent } from "../../platform/read.ts";

/** Looks up every address of a host name. It rejects, with the cause, if there is none. */
export type Resolver = (host: string) => Promise<readonly string[]>;

const DEADLINE_MS = 10_000;

/** The operating system's own look-up, which is what other programs on this machine would get. */
export const systemResolver: Resolver = async (host) => {
  const { promise: late, reject } = Promise.withResolvers<never>();
  const timer = setTimeout(() => reject(new Error("no answer in time")), DEADLINE_MS);
  try {
    const answers = await Promise.race([Bun.dns.lookup(host, { backend: "system" }), late]);
    return answers.map(({ address }) => address);
  } catch (error) {
    throw errorCode(error) === undefined ? error : new Error(errorCode(error)?.replace("DNS_", ""));
  } finally {
    clearTimeout(timer);
  }
};

/** Looks names up in the hosts file only, since a DNS query is a connection too. */
export const offlineResolver: Resolver = async (host) => {
  const rows = (readTextIfPresent("/etc/hosts", 64 * MIB) ?? "")
    .split("\n")
    .map((line) => line.replace(/#.*/, "").trim().toLowerCase().split(/\s+/));
  const addresses = rows.flatMap(([address = "", ...names]) => (names.includes(host) ? [address] : []));
  if (addresses.length === 0) throw new Error("hermes is offline");
  return addresses;
};
