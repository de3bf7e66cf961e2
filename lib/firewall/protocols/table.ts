import { CARGO_PROTOCOL } from "./cargo.ts";
import { NPM_PROTOCOL } from "./npm.ts";
import type { Offer, RegistryProtocol } from "./protocol.ts";
import { PYPI_PROTOCOL } from "./pypi.ts";

/** Every kind of registry that the firewall understands. The first that knows a request takes it, and npm's test is the loosest. */
export const PROTOCOLS: readonly RegistryProtocol[] = [CARGO_PROTOCOL, PYPI_PROTOCOL, NPM_PROTOCOL];

export interface ReleaseFile {
  readonly protocol: RegistryProtocol;
  readonly offer: Offer;
}

/** The release whose file a URL is. An npm tarball's name would pass for a Python source archive's, so npm is asked first. */
export function releaseFileAt(url: URL): ReleaseFile | undefined {
  return PROTOCOLS.toReversed()
    .values()
    .flatMap((protocol) => [protocol.fileAt(url) ?? []].flat().map((offer) => ({ protocol, offer })))
    .next().value;
}
