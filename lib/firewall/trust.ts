// The authorities that each side trusts: the managers ours too, and we only theirs.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { getCACertificates } from "node:tls";
import { lazy, remembered } from "../platform/lazy.ts";
import { MIB, readText } from "../platform/read.ts";
import type { PemSource, TlsSettings } from "../supplychain/ecosystems/access.ts";
import { certificatesFor } from "./authority.ts";

const CERTIFICATE = /-----BEGIN CERTIFICATE-----[\w+/=\s]+-----END CERTIFICATE-----/g;

/** Mozilla's authorities and the system's. */
const usualRoots: () => string[] = lazy(() => [...getCACertificates("bundled"), ...getCACertificates("system")]);

/** A source's text. A file that cannot be read holds nothing, and whatever it would have vouched for is refused. */
const textOfSource: (source: PemSource) => string = remembered((source) => {
  try {
    return source.includes("-----BEGIN") ? source : readText(source, 16 * MIB);
  } catch {
    return "";
  }
});

/** Only certificates are taken from a file, since a project's settings may name any, and a sandbox sees the result. */
function certificatesIn(sources: readonly PemSource[] = []): string[] {
  return sources.flatMap((source) => textOfSource(source).match(CERTIFICATE) ?? []);
}

function rootsOf({ roots = [], extraRoots }: TlsSettings): string[] {
  const all = roots.length > 0 ? certificatesIn(roots) : [...usualRoots(), ...certificatesIn(extraRoots)];
  // The two usual lists mostly agree, but break their lines differently.
  return [...new Map(all.map((pem) => [pem.replace(/\s/g, ""), pem.trim()])).values()];
}

/** What makes a connection verify its server, and introduce itself, as the manager with these settings would. */
export function tlsOptionsOf(settings: TlsSettings): Bun.TLSOptions {
  const [cert, key = cert] = (settings.identity ?? []).map(textOfSource);
  // No authorities at all would mean the runtime's own.
  const ca = rootsOf(settings).join("\n") || certificatesFor(["nothing.invalid"], new Date()).authority;
  return { ca, rejectUnauthorized: !settings.isUnverified, ...(cert && { cert, key }) };
}

/** Files of authorities for the managers, each with the run's own authority added. */
export class TrustFiles {
  readonly #fileOf: (text: string) => string;

  constructor(folder: string, authority: string) {
    let count = 0;
    this.#fileOf = remembered((text) => {
      const path = join(folder, `authorities-${++count}.pem`);
      writeFileSync(path, `${authority}${text}\n`, { mode: 0o644 });
      return path;
    });
  }

  /** For a setting that replaces a program's authorities. */
  whole(settings: TlsSettings): string {
    return this.#fileOf(rootsOf(settings).join("\n"));
  }

  /** For a setting that adds to them. */
  extra(sources: readonly PemSource[]): string {
    return this.#fileOf(certificatesIn(sources).join("\n"));
  }
}
