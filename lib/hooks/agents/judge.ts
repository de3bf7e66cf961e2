import { resolve } from "node:path";
import { expandTilde, type Home } from "../../config/home.ts";
import { evaluate } from "../../gate/evaluate.ts";
import type { Policy, Ruling } from "../../gate/policy.ts";
import type { Scanner } from "../../gate/tirith/find.ts";
import type { CommandGuard } from "../../guards/command/guard.ts";
import type { PathGuard } from "../../guards/path/guard.ts";
import type { UrlGuard } from "../../guards/url/guard.ts";
import { hostOf, isLocalName } from "../../guards/url/host.ts";
import { type Finding, verdictOf } from "../../guards/verdict.ts";
import { noteEffort } from "../../platform/effort.ts";
import type { Invocation } from "../../shell/types.ts";
import type { Vetter } from "../../supplychain/vet.ts";
import type { Action } from "./tools.ts";
import { pathsInPatch } from "./tools.ts";

/** The guards, set up for the folder that the agent works in. Most calls need only one of them. */
export interface Guards {
  readonly home: Home;
  readonly cwd: string;
  readonly policyIn: (folder: string) => Promise<Policy>;
  readonly commands: () => CommandGuard;
  readonly vetter: () => Promise<Vetter>;
  readonly scanner: () => Promise<Scanner | undefined>;
  readonly paths: PathGuard;
  readonly urls: (looksUpNames: boolean) => Promise<UrlGuard>;
}

interface Judgement {
  readonly findings: readonly Finding[];
  /** The commands that were not simply allowed, for the audit log. */
  readonly stopped: readonly { readonly ruling: Ruling; readonly cwd: string }[];
}

/**
 * What a guess may be refused for. An unknown tool's `command` need not be shell text, its `url` may rightly be a
 * development server, and its `path` may be an API's.
 */
const CERTAIN_PATH_OR_URL = /^(?:path\.(?:credentials|hermes-secrets|denied)|url\.(?:metadata|blocklist))$/;
/** How much dearer a character of a command or a path is to judge than a byte of a file is to parse. */
const COST_PER_CHARACTER = 24;
const NOT_SHELL_TEXT = /^text\./;

/** Puts each action before its guard. With approvals off nothing asks, and what is refused stays so. */
export async function judgeActions(actions: readonly Action[], guards: Guards): Promise<Judgement> {
  noteEffort(JSON.stringify(actions).length * COST_PER_CHARACTER);
  const { isOff } = await guards.policyIn(guards.cwd);
  const judgements: Judgement[] = [];
  for (const action of actions) judgements.push(await judgeAction(action, guards));
  return {
    findings: judgements.flatMap(({ findings }) => findings).filter(({ verdict }) => !isOff || verdict === "block"),
    stopped: judgements.flatMap(({ stopped }) => stopped),
  };
}

async function judgeAction(action: Action, guards: Guards): Promise<Judgement> {
  if (action.kind === "command") {
    const judgement = await judgeCommand(action, guards);
    const isProse = action.mayBeProse && judgement.findings.every(({ rule }) => rule === "text.malformed");
    return isProse ? { findings: [], stopped: [] } : judgement;
  }
  const found =
    action.kind === "url" ? await judgeUrl(action, guards) : guards.paths.judge(action.kind, action.path, guards.cwd);
  return { findings: found.filter(({ rule }) => !action.isGuess || CERTAIN_PATH_OR_URL.test(rule)), stopped: [] };
}

/** Judges a URL. One that is written as this machine's only asks, since that is usually one's own server. */
async function judgeUrl({ url, isGuess }: Action & { kind: "url" }, guards: Guards): Promise<Finding[]> {
  const { refusal } = await (await guards.urls(!isGuess)).judge(url);
  if (refusal?.rule !== "url.private") return refusal ? [refusal] : [];
  const { classify, isAddress } = await import("../../guards/url/address.ts");
  const host = hostOf(new URL(url));
  const isLoopback = isAddress(host) ? classify(host) === "loopback" : isLocalName(host);
  return [isLoopback ? { ...refusal, verdict: "ask" } : refusal];
}

async function judgeCommand(
  { line, folder, isGuess }: Action & { kind: "command" },
  guards: Guards,
): Promise<Judgement> {
  const cwd = resolve(guards.cwd, expandTilde(folder ?? "", guards.home.user));
  const rulings: Ruling[] = [];
  // Naming another folder adds that project's rules, and sheds none of this one's.
  for (const each of new Set([guards.cwd, cwd])) {
    const policy = await guards.policyIn(each);
    const scanner = isGuess || rulings.length > 0 ? undefined : guards.scanner;
    rulings.push(await evaluate(line, cwd, { policy, commands: guards.commands(), vetter: guards.vetter, scanner }));
  }
  const { verdict } = verdictOf(rulings.flatMap(({ findings }) => findings));
  const ruling = rulings.find((each) => each.verdict === verdict);
  const isCertain = verdict === "block" && ruling?.findings.some(({ rule }) => !NOT_SHELL_TEXT.test(rule));
  if (!ruling || (isGuess && !isCertain)) return { findings: [], stopped: [] };
  return {
    findings: [...ruling.findings, ...ruling.inspection.invocations.flatMap((call) => judgePatch(call, guards))],
    stopped: verdict === "allow" ? [] : [{ ruling, cwd }],
  };
}

/** Judges the files that an `apply_patch` in a shell command writes, since Codex takes that for its file tool. */
function judgePatch({ program, args, stdin, cwd }: Invocation, guards: Guards): Finding[] {
  if (program !== "apply_patch" && program !== "applypatch") return [];
  return [...args, stdin?.text ?? ""].flatMap(pathsInPatch).flatMap((path) => guards.paths.judge("write", path, cwd));
}
