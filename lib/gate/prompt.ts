import type { CommandFinding } from "../guards/command/guard.ts";
import type { Terminal } from "../platform/tty.ts";
import { approvalKey } from "./allowlist.ts";

export interface Question {
  readonly text: string;
  readonly findings: readonly CommandFinding[];
  /** What "always" would store. With nothing, it is not offered. */
  readonly lasting: readonly string[];
  readonly hasSession: boolean;
}

export type PromptAnswer = "once" | "for-session" | "always" | "denied" | "timeout" | "interrupted";

/** Offers the choices and waits for one. Anything that is not plainly a yes is a no. */
export async function askPerson(terminal: Terminal, question: Question, timeoutSeconds: number): Promise<PromptAnswer> {
  const { findings, lasting, hasSession } = question;
  const own = findings.filter(({ script }) => script === undefined);
  const scripted = own.length < findings.length ? ["this use of the script, while it is unchanged,"] : [];
  const covered = own.map((finding) =>
    finding.tier === "personal" ? "this exact command" : `any "${approvalKey(finding)}"`,
  );
  const forSession = [...new Set(covered), ...scripted].join(" and ");
  const forGood = own.every(({ tier }) => tier === "ordinary")
    ? forSession
    : ["this exact command, in any folder,", ...scripted].join(" and ");
  const choices: { word: string; means: string; answer: PromptAnswer; isOffered: boolean }[] = [
    { word: "once", means: "run it this time", answer: "once", isOffered: true },
    {
      word: "session",
      means: `allow ${forSession} for the rest of this session`,
      answer: "for-session",
      isOffered: hasSession,
    },
    { word: "always", means: `allow ${forGood} from now on`, answer: "always", isOffered: lasting.length > 0 },
    { word: "deny", means: `the default, also after ${timeoutSeconds} s`, answer: "denied", isOffered: true },
  ];
  const offered = choices.filter(({ isOffered }) => isOffered);
  const menu = offered.map(({ word, means }) => `  ${`[${word[0]}]${word.slice(1)}`.padEnd(11)}${means}\n`).join("");
  const letters = offered.map(({ word }) => (word === "deny" ? "D" : word[0])).join("/");

  const reply = await terminal.ask(`${menu}\nChoice [${letters}]: `, timeoutSeconds * 1000);
  if (reply.ending !== "line") return reply.ending;
  const typed = reply.text
    .trim()
    .toLowerCase()
    .replace(/^y(?:es)?$/, "once");
  const choice = choices.find(({ word }) => typed === word || typed === word[0]);
  // A yes for longer than is offered is still a yes for now.
  return choice ? (choice.isOffered ? choice.answer : "once") : "denied";
}
