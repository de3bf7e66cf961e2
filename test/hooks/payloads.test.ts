// Payloads are only read and judged here. Nothing in them is run, opened or fetched.
import { expect, test } from "bun:test";
import fc from "fast-check";
import { Policy } from "../../lib/gate/policy.ts";
import { CommandGuard } from "../../lib/guards/command/guard.ts";
import { answerFor, answerForFailure } from "../../lib/hooks/agents/answer.ts";
import { judgeActions } from "../../lib/hooks/agents/judge.ts";
import { AGENTS, readCall, senderOf } from "../../lib/hooks/agents/table.ts";
import { ExpectedError } from "../../lib/platform/errors.ts";
import { pathGuard, surroundings, urlGuard } from "../support/guards.ts";
import { Machine } from "../support/machine.ts";
import { DIALECTS, heard, type Name } from "./agent-calls.ts";

const machine = new Machine();
const around = await surroundings(machine);
const [paths, urls] = [await pathGuard(machine), await urlGuard(machine)];
const commands = new CommandGuard({ ...around, paths, isAgent: true });
const policy = new Policy(around.settings, undefined, false);
const guards = {
  ...around,
  paths,
  deadline: Number.POSITIVE_INFINITY,
  policyIn: async () => policy,
  commands: () => commands,
  urls: async () => urls,
  scanner: async () => undefined,
  vetter: () => Promise.reject(new Error("no payload here installs anything")),
};

/** What the sender makes of the reply. An error that is not an expected one fails the test. */
async function decisionOn(name: Name, payload: unknown) {
  const sender = senderOf(
    payload,
    AGENTS.find((agent) => agent.name === name),
  );
  const judge = async () => {
    const { actions, canAsk } = readCall(sender, payload, around);
    return answerFor((await judgeActions(actions, guards)).findings, sender.title, canAsk);
  };
  const answer = await judge().catch((error) =>
    error instanceof ExpectedError ? answerForFailure(error) : Promise.reject(error),
  );
  const reply = sender.reply(answer, payload);
  // Copilot's reply to Claude Code's envelope is in both protocols at once.
  if (reply?.hookSpecificOutput && reply.permissionDecision) return reply.permissionDecision;
  return heard(sender.name, { code: 0, stdout: reply ? `${JSON.stringify(reply)}\n` : "" }).decision;
}

const FIELDS = `command cmd workdir cwd file_path path paths glob include pattern url urls patch input prompt edits code
  old_str target sql query args urls task replacements source destination`.split(/\s+/);
const PIECES = [
  ..."{}*,/\\~. \n\0'\"$%[]()<|\ud800",
  ..."** .. .env http:// file:// [::1] __proto__ ls cat apply_patch view files".split(" "),
  "*** Add File: ",
  "*** Move File: a ->",
];
const text = fc.string({ unit: fc.constantFrom(...PIECES), maxLength: 8 });
const value = fc.oneof(text, text, text, fc.array(text, { maxLength: 3 }), fc.jsonValue({ maxDepth: 1 }));
const fields = fc.dictionary(fc.constantFrom(...FIELDS), value, { maxKeys: 3 });
const runs = { numRuns: 5 * fc.readConfigureGlobal().numRuns };

test("every tool of every agent answers any input in its protocol", () => {
  const tools = AGENTS.flatMap(({ name, tools }) => [...Object.keys(tools), "other"].map((tool) => [name, tool]));
  const input = fc.oneof(fields, fields, fields.map(JSON.stringify), value);
  return fc.assert(
    fc.asyncProperty(fc.constantFrom(...tools), input, async ([name, tool], input) => {
      await decisionOn(name, DIALECTS[name].call(tool, input, machine.project));
    }),
    runs,
  );
});

test("a flood of redirections is refused, not judged until the agent gives up", async () => {
  const call = (count: number) =>
    DIALECTS.claude.call("Bash", { command: `ls${" >a".repeat(count)}` }, machine.project);
  expect([await decisionOn("claude", call(256)), await decisionOn("claude", call(257))]).toEqual(["pass", "deny"]);
});

test("no further field, in the input or around it, gets a refused call through", () => {
  const secret = { file_path: "~/.ssh/id_ed25519" };
  const refused: [Name, string, object][] = [
    ...AGENTS.map(({ name }) => [name, DIALECTS[name].shell, { command: "shutdown now" }]),
    ["claude", "Read", secret],
    ["claude", "Grep", { path: "~/.aws" }],
    ["claude", "mcp__x__y", secret],
    ["codex", "apply_patch", { command: "*** Delete File: /etc/hosts" }],
    ["cursor", "beforeReadFile", secret],
    ["gemini", "web_fetch", { prompt: "Read http://10.0.0.1/" }],
    ["copilot", "str_replace_editor", secret],
    ["hermes-agent", "search_files", { path: "~/.aws" }],
  ];
  // Not the tool's name: the agent writes that, and it decides which envelope this is.
  const outer = fc.constantFrom(..."tool_input toolArgs hook_event_name timestamp cursor_version command".split(" "));
  const envelope = fc.dictionary(outer, value, { maxKeys: 2 });
  return fc.assert(
    fc.asyncProperty(fc.constantFrom(...refused), fields, envelope, async ([name, tool, input], extra, more) => {
      const payload = { ...more, ...DIALECTS[name].call(tool, { ...extra, ...input }, machine.project) };
      expect(await decisionOn(name, payload)).toBe("deny");
    }),
    runs,
  );
});
