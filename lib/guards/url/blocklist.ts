import { resolve } from "node:path";
import { expandTilde, type Home } from "../../config/home.ts";
import type { Settings } from "../../config/schema.ts";
import { asTyped } from "../../config/typography.ts";
import { causeOf } from "../../platform/errors.ts";
import { fnmatch } from "../../platform/fnmatch.ts";
import { MIB, readText } from "../../platform/read.ts";
import { hostOf } from "./host.ts";

export interface Blocklist {
  /** The rule that blocks a host, and where it is written. */
  readonly ruleFor: (host: string) => string | undefined;
  /** Shared files that could not be read. With one of these, no host is known to be allowed. */
  readonly unreadable: readonly string[];
  readonly warnings: readonly string[];
}

const MAX_WARNINGS = 5;

/** The website blocklist: `a.example` blocks that host and all below it, and `*.a.example` only those below. */
export function loadBlocklist(settings: Settings, home: Home): Blocklist {
  const hosts = new Map<string, string>();
  const globs: { matches: (host: string) => boolean; label: string }[] = [];
  const unreadable: string[] = [];
  const warnings: string[] = [];
  const add = (written: string, source: string): void => {
    const rule = normalised(asTyped(written));
    const label = `${written} (${source})`;
    if (rule === undefined) warnings.push(`${source}: this blocklist entry is not a host name, so it blocks nothing`);
    else if (/^(?:\*\.)?[^*]+$/.test(rule)) hosts.set(rule, label);
    else globs.push({ matches: fnmatch(rule), label });
  };

  if (settings["security.website_blocklist.enabled"]) {
    for (const [index, rule] of settings["security.website_blocklist.domains"].entries())
      add(rule, `blocklist entry ${index + 1}`);
    for (const file of settings["security.website_blocklist.shared_files"]) {
      const path = resolve(home.profile, expandTilde(file, home.user));
      try {
        const lines = readText(path, 64 * MIB).split(/\r\n?|\n/);
        for (const [index, line] of lines.entries())
          for (const rule of rulesIn(line)) add(rule, `${path}:${index + 1}`);
      } catch (error) {
        unreadable.push(`the shared blocklist ${path} cannot be read: ${causeOf(error)}`);
      }
    }
  }
  const ruleFor = (host: string): string | undefined => {
    const parents = [...host.matchAll(/\./g)].map(({ index }) => host.slice(index + 1));
    const rules = [host, ...parents, ...parents.map((parent) => `*.${parent}`)];
    return rules.map((rule) => hosts.get(rule)).find(Boolean) ?? globs.find(({ matches }) => matches(host))?.label;
  };
  const unshown = warnings.splice(MAX_WARNINGS).length;
  if (unshown > 0) warnings.push(`${unshown} more blocklist entries are not host names`);
  return { ruleFor, unreadable, warnings: [...unreadable, ...warnings] };
}

/** The rules on a line of a plain list, a hosts file, an ad blocker's list or a spreadsheet's export. */
function rulesIn(line: string): string[] {
  const text = line.replace(/#.*|^\s*!.*/, "").trim();
  const [first = "", ...names] = text.split(/\s+/);
  // These lines also name the machine itself, which nobody means to block.
  if (names.length > 0 && /^(?:0\.0\.0\.0|127\.0\.0\.1|::1?)$/.test(first))
    return names.filter((name) => !/^(?:localhost(?:\.localdomain)?|local|ip6-.*|0\.0\.0\.0)$/.test(name));
  const [cell = "", ...others] = text
    .split(/[,;\t]/)
    .map((each) => each.trim().replace(/^"(.*)"$|^\|\|(.*)\^$/, "$1$2"));
  // Later cells are remarks, unless all of them are hosts.
  const isList = others.every((other) => other === "" || /^[^\s@]+\.\p{L}[^\s.]*$/u.test(other));
  return [cell, ...(isList ? others : [])].filter(Boolean);
}

/** The host of a rule, which may be written as a URL, in any case, or in Unicode. */
function normalised(rule: string): string | undefined {
  const bare = rule
    .trim()
    .replace(/^[a-z]+:\/\//i, "")
    .replace(/^\./, "");
  // 10.0.0.0/8 would read as one address and a path.
  const url = /\s|^[\d.]+\/\d+$/.test(bare)
    ? null
    : URL.parse(`http://${/^[\da-f]*:[\da-f:.]*:[\da-f.]*$/i.test(bare) ? `[${bare}]` : bare}`);
  const host = url && hostOf(url).replaceAll("%2A", "*");
  return host && /^[\w.*:-]+$/.test(host) ? host : undefined;
}
