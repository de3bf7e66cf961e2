import { distance } from "fastest-levenshtein";
import { Allowlist, describeAllowlist } from "../../../gate/allowlist.ts";
import { Policy, type Ruling } from "../../../gate/policy.ts";
import { FAMILIES } from "../../../guards/command/families.ts";
import { type CommandFinding, CommandGuard } from "../../../guards/command/guard.ts";
import type { Tier } from "../../../guards/command/rule.ts";
import { allowlistKeysOf } from "../../../guards/command/scopes.ts";
import { fnmatch } from "../../../platform/fnmatch.ts";
import { remembered } from "../../../platform/lazy.ts";
import type { ExaminedHost, Profile } from "./profile.ts";

/** What is wrong with an entry. The detail completes "<entry> …", and never quotes it: it may hold a secret. */
export interface AllowlistFault {
  readonly kind: "broad" | "destructive" | "ineffective";
  readonly detail: string;
}

const RULES = FAMILIES.flatMap((family) => Object.values(family.rules));

/** What a `*` could stand for: options, and the arguments of launchers, shells and interpreters. These never run. */
const STAR_FILLERS: readonly string[] = [
  " --force",
  " -r build",
  " rm -r build",
  " host rm -r build",
  " -c 'rm -r build'",
  " -e 'unlink(1)'",
];

/** Judges entries of `command_allowlist` by asking the command guard what they would let through. */
export class AllowlistJudge {
  /** The ruling on a command if there were no allowlist. */
  readonly #ruling: (command: string) => Ruling;

  constructor({ home, paths, settings }: Profile, { env, cwd }: ExaminedHost) {
    const guard = new CommandGuard({ home, env, paths: paths() });
    const policy = new Policy({ ...settings, "approvals.mode": "manual", command_allowlist: [] }, undefined, false);
    this.#ruling = remembered((command: string) => policy.judge(guard, command, cwd));
  }

  faultOf(entry: string): AllowlistFault | undefined {
    const kind = describeAllowlist([entry])[0]?.kind;
    if (kind === "rule") return faultOfKey(entry);
    return kind === "glob" ? this.#faultOfGlob(entry) : this.#faultOfCommand(entry);
  }

  #faultOfGlob(glob: string): AllowlistFault | undefined {
    if (/^[*?\s]+$/.test(glob)) return { kind: "broad", detail: "matches nearly any command" };
    const allowlist = new Allowlist([glob]);
    const filled = (filler: string): string => glob.replace(/ ?\*/g, (star) => star.slice(0, -1) + filler);
    const approvedIn = (command: string): readonly CommandFinding[] => {
      const { verdict, findings, inspection } = this.#ruling(command);
      return verdict === "ask" && allowlist.coversCommand(inspection) ? findings : [];
    };

    const plainest = filled("x").replaceAll("?", "x");
    const intended = approvedIn(plainest);
    const grave = intended.find(({ tier }) => isGrave(tier));
    if (grave) return { kind: "destructive", detail: `approves "${grave.key}" for whatever it matches` };

    const matches = fnmatch(glob);
    const others = [...RULES.map(({ example }) => example), ...STAR_FILLERS.map(filled)]
      .filter(matches)
      .flatMap(approvedIn)
      .filter(({ rule }) => !intended.some((finding) => finding.rule === rule));
    const worst =
      others.find(({ tier }) => tier === "destructive") ?? others.find(({ tier }) => isGrave(tier)) ?? others[0];
    if (worst) return { kind: "broad", detail: `also approves "${worst.key}"` };

    const plain = this.#ruling(plainest);
    if (matches(plainest) && !allowlist.coversCommand(plain.inspection))
      return { kind: "ineffective", detail: "is a glob, and globs never match a pipe, a list or a redirection" };
    return faultOfBlocked(plain);
  }

  /** Judges an entry without wildcards. An exact command passes even if destructive: it is what answering "always" stores. */
  #faultOfCommand(command: string): AllowlistFault | undefined {
    const ruling = this.#ruling(command);
    if (ruling.verdict !== "allow") return faultOfBlocked(ruling);
    if (/^[\w.-]+$/.test(command))
      return { kind: "ineffective", detail: "matches only that word with no arguments, which needs no approval" };
    // Other text may be a key of a newer Hermes Agent.
    const meant = RULES.flatMap(({ keys }) => keys).find(
      (key) => distance(key.toLowerCase(), command.toLowerCase()) <= 2,
    );
    return meant ? { kind: "ineffective", detail: `is not a rule's key; did you mean "${meant}"?` } : undefined;
  }
}

function faultOfKey(key: string): AllowlistFault | undefined {
  const liftable = RULES.filter((rule) => rule.tier !== "floor" && allowlistKeysOf(rule).includes(key));
  if (liftable.length === 0) return { kind: "ineffective", detail: "names a rule that cannot be allowed" };
  const grave = liftable.find(({ tier }) => isGrave(tier));
  if (grave) return { kind: "destructive", detail: `approves every command that ${grave.why}` };
  const aliased = liftable.find(({ keys, aliases }) => aliases?.includes(key) && !keys.includes(key));
  return aliased && { kind: "broad", detail: `is an old name for "${aliased.keys[0]}", and approves all of that` };
}

function faultOfBlocked({ verdict, by }: Ruling): AllowlistFault | undefined {
  if (verdict !== "block") return undefined;
  return { kind: "ineffective", detail: `is blocked by ${by === "floor" ? "a built-in rule" : "a deny rule"} first` };
}

function isGrave(tier: Tier): boolean {
  return tier === "destructive" || tier === "personal";
}
