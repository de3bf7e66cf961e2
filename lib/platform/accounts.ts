import { quietly } from "./errors.ts";
import { MIB, readText } from "./read.ts";

export interface Account {
  readonly name: string;
  readonly uid: number;
  readonly home: string;
}

/** The accounts in /etc/passwd. Those of a directory service, and so most on macOS, are not among them. */
export function accounts(): Account[] {
  const lines = quietly(() => readText("/etc/passwd", 16 * MIB))?.split("\n") ?? [];
  return lines
    .map((line) => line.split(":"))
    .flatMap(([name, , uid, , , home]) => (name && home?.startsWith("/") ? [{ name, uid: Number(uid), home }] : []));
}
