import { delimiter, isAbsolute, resolve, sep } from "node:path";
import type { RunContext } from "../../config/home.ts";
import { expandTilde } from "../../config/home.ts";
import type { Settings } from "../../config/schema.ts";
import { causeOf, quietly } from "../../platform/errors.ts";
import { lazy, remembered } from "../../platform/lazy.ts";
import { isWithin } from "../../platform/paths.ts";
import type { Finding } from "../verdict.ts";
import { pathRules } from "./_rules.ts";
import { usualSpellings } from "./_spellings.ts";
import { folded, isAtOrBelow, Places } from "./places.ts";
import { holdsPrivateKey } from "./private-key.ts";
import type { Access, PathRule } from "./protected.ts";
import { userGlobMatcher } from "./user-globs.ts";

/** Windows device paths: `\??\`, `\\.\` and `\\?\` with no drive letter. Resolving one can leak a password hash. */
const DEVICE_NAMESPACE = /^\s*(?:[\\/]\?\?[\\/]|[\\/]{2}\.[\\/]|[\\/]{2}\?[\\/](?![a-z]:))/i;
const MAX_LENGTH = 32_767;
/** No place in the rules is longer. */
const MAX_PLACE = 200;

/** A rule's places in lower case: all by name, and those that may lie in any folder as a list. */
const foldedPlacesOf = remembered(({ places }: PathRule) => {
  // There are hundreds, and at start-up one pass over a text is much quicker than a step for each.
  const lines = places.join("\n").toLowerCase();
  return { named: new Set(lines.split("\n")), bare: (lines.match(/^[^~$/].*/gm) ?? []).map((place) => `/${place}/`) };
});

const READ_PATTERNS = lazy(() => pathRules().flatMap(({ access, pattern }) => (access === "read" && pattern) || []));

/** Judges reads and writes by where a path really lands. */
export class PathGuard {
  readonly places: Places;
  readonly #safeRoots: () => string[] | undefined;
  readonly #userGlobs: Readonly<Record<Access, () => (path: string) => string | undefined>>;
  readonly #managed: string;
  readonly #profile: string;
  readonly #usualSpellings: (path: string) => string[];

  constructor({ home, env, cwd, settings }: RunContext & { settings: Settings }) {
    this.places = new Places(home);
    this.#managed = folded(home.managed);
    this.#profile = home.profile;
    this.#usualSpellings = usualSpellings(env);
    this.#safeRoots = lazy(() => {
      const roots = env.HERMES_WRITE_SAFE_ROOT?.split(delimiter).filter((root) => root.trim() !== "");
      return roots?.length
        ? roots.map((root) => this.places.landingOrSelf(resolve(cwd, expandTilde(root.trim(), home.user))))
        : undefined;
    });
    this.#userGlobs = {
      read: lazy(() => userGlobMatcher(settings["security.deny_read_paths"], this.places)),
      write: lazy(() => userGlobMatcher(settings["security.deny_write_paths"], this.places)),
    };
  }

  /** Why a file tool should not read or write `path`, which is as the tool was given it. */
  judge(access: Access, path: string, cwd: string): Finding[] {
    const denied = `${access === "read" ? "Read" : "Write"} denied: '${path.slice(0, 500)}'`;
    if (DEVICE_NAMESPACE.test(path))
      return [blocked("path.device-namespace", "Windows device path", `${denied} is a Windows NT or device path.`)];
    if (path === "" || path.includes("\0") || path.length > MAX_LENGTH)
      return [blocked("path.invalid", "invalid path", `${denied} is not a valid path.`)];
    let destinations: Destinations;
    try {
      destinations = destinationsOf(this.#expanded(path), cwd, this.places);
    } catch (error) {
      return [blocked("path.invalid", "invalid path", `${denied} cannot be resolved: ${causeOf(error)}.`)];
    }
    const findings = this.#protections(access, path, destinations);
    const roots = access === "write" ? this.#safeRoots() : undefined;
    if (roots && !destinations.landed.every((each) => roots.some((root) => isWithin(each, root)))) {
      findings.push(
        blocked(
          "path.outside-safe-root",
          "write outside the safe root",
          `${denied} is outside HERMES_WRITE_SAFE_ROOT (${roots.join(delimiter)}).`,
        ),
      );
    }
    return findings;
  }

  /** The protected classes that an already expanded path falls into. The safe root is for file tools only. */
  protections(access: Access, path: string, cwd: string): Finding[] {
    if (path.length > MAX_LENGTH) return [];
    // A path that loops cannot be opened either.
    return quietly(() => this.#protections(access, path, destinationsOf(path, cwd, this.places))) ?? [];
  }

  /**
   * A quick test for a walk over many files, which passes over nearly all that {@link protections} would. It knows
   * neither links, nor content, nor the fixed places of `places.existing()`.
   */
  hasUnreadableName(path: string): boolean {
    const name = folded(path);
    return READ_PATTERNS().some((pattern) => pattern.test(name)) || this.#userGlobs.read()(name) !== undefined;
  }

  #protections(access: Access, path: string, { written, landed }: Destinations): Finding[] {
    const aliases = new Set([folded(written), ...landed.flatMap((each) => this.places.aliasesOf(each))]);
    const names = [...new Set([...aliases, ...[...aliases].flatMap(this.#usualSpellings)])];
    const elsewhere = landed.find((each) => each !== written);
    const subject = `'${path.slice(0, 500)}'${elsewhere ? ` (really ${elsewhere})` : ""}`;
    const denied = `${access === "read" ? "Read" : "Write"} denied: ${subject}`;

    const rules = new Set(names.flatMap((name) => this.#ruleFor(access, name) ?? []));
    const findings = [...rules].map(
      ({ id, key, verdict, reason }): Finding => ({
        verdict,
        rule: id,
        key,
        message: verdict === "block" ? `${denied} ${reason}.` : `${subject} ${reason}.`,
      }),
    );
    const glob = names.map(this.#userGlobs[access]()).find(Boolean);
    if (glob)
      findings.push(
        blocked("path.denied", `${access} denied by the settings`, `${denied} matches the denied pattern ${glob}.`),
      );
    if (findings.length > 0) return findings;
    if (access === "write" && names.some((name) => isAtOrBelow(name, this.#managed))) {
      return [blocked("path.system", "write to system configuration", `${denied} holds the administrator's settings.`)];
    }
    if (access === "read" && landed.some(holdsPrivateKey)) {
      return [
        blocked("path.credentials", "read of a private key or credential store", `${denied} holds a private key.`),
      ];
    }
    return [];
  }

  #ruleFor(access: Access, path: string): PathRule | undefined {
    const names = [path, ...this.places.anchored(path)];
    const asFolder = `${path}/`;
    const holders: string[] = [];
    for (const name of names)
      for (let end = name.length; end > 0; end = name.lastIndexOf("/", end - 1))
        if (end <= MAX_PLACE) holders.push(name.slice(0, end));
    const holds = (rule: PathRule): boolean => {
      const { named, bare } = foldedPlacesOf(rule);
      return holders.some((holder) => named.has(holder)) || bare.some((place) => asFolder.includes(place));
    };
    return pathRules().find(
      (rule) =>
        rule.access === access &&
        (holds(rule) || rule.pattern?.test(path)) &&
        !names.some((name) => rule.except?.test(name)),
    );
  }

  /** Expands all that any file tool might, such as `~`, `$HOME` and `$HERMES_HOME`, since tools differ. */
  #expanded(path: string): string {
    return path
      .replace(/^\\\\\?\\/, "")
      .replace(/^\$(?:HERMES_HOME|\{HERMES_HOME\})(?=$|[\\/])/, () => this.#profile)
      .replace(/^(?:~([\p{L}\p{N}_.@-]*)|\$HOME|\$\{HOME\})(?=$|[\\/])/u, (_, name?: string) =>
        this.places.homeOf(name ?? ""),
      );
  }
}

interface Destinations {
  /** The path with `..` removed as text, as many tools do before they open a file. */
  readonly written: string;
  /** Where the kernel takes the path, and where it takes the tidied one. They differ after `link/..`. */
  readonly landed: readonly string[];
}

function destinationsOf(path: string, cwd: string, places: Places): Destinations {
  const written = resolve(cwd, path);
  const tidied = places.landing(written);
  const raw = path.includes("..") ? places.landing(isAbsolute(path) ? path : cwd + sep + path) : tidied;
  return { written, landed: raw === tidied ? [tidied] : [raw, tidied] };
}

function blocked(rule: string, key: string, message: string): Finding {
  return { verdict: "block", rule, key, message };
}
