import { existsSync, rmSync } from "node:fs";
import type { Machine } from "./machine.ts";

/** Names a made-up release, in every ecosystem, in the team advisory TEAM-1. */
export function listAsMalware(machine: Machine, name: string, version: string) {
  const affected = ["npm", "PyPI", "crates.io"].map((ecosystem) => ({
    package: { ecosystem, name },
    versions: [version],
  }));
  return machine.write({ "~/.hermes/advisories/TEAM-1.json": { id: "TEAM-1", summary: "Made up", affected } });
}

/** Runs a command under guard, and reads the firewall's report. */
export async function firewalled(machine: Machine, argv: string[], ...flags: string[]) {
  const path = machine.path("~/report.json");
  rmSync(path, { force: true });
  const { code, stdout, stderr } = await machine.hermes(["guard", "--report", path, ...flags, "--", ...argv]);
  return { code, stdout, stderr, report: existsSync(path) ? JSON.parse(machine.read(path)) : undefined };
}
