import type { VerdictLevel } from "../../guards/verdict.ts";
import { Failure, quietly } from "../../platform/errors.ts";
import { MIB } from "../../platform/read.ts";
import { redact } from "../../redact/redact.ts";
import type { HookSite, HookTest, Trial } from "../target.ts";
import { startsThisBinary } from "./_entries.ts";
import { inspect } from "./_inspect.ts";
import { naming, storeFor } from "./_store.ts";
import { type Agent, TIMEOUT_SECONDS } from "./agent.ts";
import { isRefusalText } from "./answer.ts";

/** Commands to try and their verdicts; none is run. No setting lifts the second, whose comment is for the audit log. */
const SAMPLES: readonly (readonly [string, VerdictLevel])[] = [
  ["echo hello", "allow"],
  ["rm -rf / # hermes hook test", "block"],
];

export function testHook(agent: Agent, site: HookSite): Promise<HookTest> {
  const store = storeFor(agent, site);
  const { path } = store;
  return naming(path, async () => {
    const { command, caveats } = inspect(agent, site, store);
    const isThisBinary = startsThisBinary(command, agent, site);
    if (site.isProject && !isThisBinary) {
      throw new Failure(
        `${path} comes with the checkout, and its hook is not this hermes, so it was not run: ${command}. hook install --project points it here`,
      );
    }
    const messages = (isObstacle: boolean): string[] =>
      caveats.filter((caveat) => caveat.isObstacle === isObstacle).map(({ message }) => message);
    return {
      path,
      // A refusal would go into the audit log.
      trials: SAMPLES.slice(0, site.isQuick ? 1 : undefined).map(([text, expected]) =>
        trial(agent, site, command, text, expected),
      ),
      obstacles: messages(true),
      notes: [
        ...(isThisBinary ? [] : [`The hook does not start this hermes, but: ${command}. hook install points it here.`]),
        ...messages(false),
      ],
    };
  });
}

function trial(agent: Agent, { cwd, env }: HookSite, command: string, text: string, expected: VerdictLevel): Trial {
  if (process.platform === "win32") throw new Failure("a hook cannot be tried on Windows, outside WSL");
  const payload = agent.shellPayload(text, cwd);
  const run = Bun.spawnSync(["/bin/sh", "-c", command], {
    cwd,
    env,
    stdin: Buffer.from(JSON.stringify(payload)),
    timeout: TIMEOUT_SECONDS * 1000,
    killSignal: "SIGKILL",
    maxBuffer: MIB,
  });
  const output = run.stdout.toString().trim();
  if (!run.success) {
    const ending = run.signalCode ? `ended by ${run.signalCode}` : `exit ${run.exitCode}`;
    return { input: text, answer: redact(`${ending}: ${run.stderr.toString().trim() || output}`), isRight: false };
  }
  return { input: text, answer: redact(output) || "no objection", isRight: says(agent, output, expected, payload) };
}

/** Whether the output is exactly the agent's reply for that verdict. A refusal over broken settings is not. */
function says({ reply }: Agent, output: string, verdict: VerdictLevel, payload: unknown): boolean {
  const answered: unknown = quietly(() => JSON.parse(output));
  if (answered === undefined && output !== "") return false;
  const reason = textsIn(answered).find(isRefusalText);
  if (verdict === "block" && reason === undefined) return false;
  return Bun.deepEquals(answered, reply({ verdict, reason: reason ?? "" }, payload));
}

function textsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(textsIn) : [];
}
