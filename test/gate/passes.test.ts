import { expect, test } from "bun:test";
import { findHome } from "../../lib/config/home.ts";
import { Passes } from "../../lib/gate/passes.ts";
import { stoppedCall } from "../../lib/gate/stopped-call.ts";
import { Machine } from "../support/machine.ts";

const START = Date.parse("2027-01-01T00:00:00Z");
const FINDING = { verdict: "ask", rule: "r", key: "k", message: "m" } as const;
const callOf = (text: string, findings = [FINDING]) =>
  stoppedCall({ agent: "A", folder: "/p", act: "run", write: (mask) => mask(text) }, findings, new Date(START));
const route = (hook: string, callId?: string) => ({ hook, callId });

function clocked(machine = new Machine()) {
  return (seconds: number) => new Passes(findHome(machine.env, "/"), new Date(START + seconds * 1000));
}

test("a pass lapses after ten minutes, and when the clock is set back", async () => {
  const at = clocked();
  await at(0).give(callOf("x"));
  expect(await at(600).use(callOf("x"), route("a"))).toBeUndefined();
  expect(await at(-3600).use(callOf("x"), route("a"))).toBeUndefined();
  expect(await at(599).use(callOf("x"), route("a"))).toBe("spent");
});

test("a second hook shares a pass only at once, and for the same call", async () => {
  const at = clocked();
  await at(0).give(callOf("x"));
  await at(0).give(callOf("x"));
  expect(await at(1).use(callOf("x"), route("a", "1"))).toBe("spent");
  expect(await at(1).use(callOf("x"), route("a", "1"))).toBeUndefined();
  expect(await at(1).use(callOf("x"), route("b", "2"))).toBeUndefined();
  expect(await at(31).use(callOf("x"), route("b", "1"))).toBeUndefined();
  expect(await at(2).use(callOf("x"), route("b", "1"))).toBe("shared");
});

test("a pass does not lift a question that the person did not see", async () => {
  const at = clocked();
  await at(0).give(callOf("x"));
  expect(await at(1).use(callOf("x", [FINDING, { ...FINDING, rule: "new" }]), route("a"))).toBeUndefined();
});

test("the newest nine calls wait for a day, and push out no pass", async () => {
  const at = clocked();
  await at(0).give(callOf("x"));
  for (const text of "abcdefghijj") await at(0).keep(callOf(text));
  expect(
    at(1)
      .waiting()
      .map(({ text }) => text)
      .join(""),
  ).toBe("jihgfedcb");
  expect(at(86_400).waiting()).toEqual([]);
  expect(await at(1).use(callOf("x"), route("a"))).toBe("spent");
});

test("a call that cannot be shown in full is not kept", () => {
  const key = (edge: string) => `# -----${edge} PRIVATE KEY-----`;
  expect(callOf("x".repeat(20_001))).toBeUndefined();
  expect(callOf("x\n".repeat(400))).toBeUndefined();
  expect(callOf(`${key("BEGIN")}\n${"QUJD".repeat(16)}\n${key("END")}`)).toBeUndefined();
  expect(callOf('DB_PASSWORD="hunter2$(touch hidden)" make')?.text ?? "touch hidden").toContain("touch hidden");
  expect(callOf("curl -H 'Authorization: Bearer abcdef0123456789abcdef' x")).toMatchObject({ isMasked: true });
});

test("a damaged file is empty, and a newer one is refused", () => {
  const holding = (text: string) => clocked(new Machine({ "~/.hermes/approvals/passes.json": text }))(0);
  expect(holding('{"v":1,"stop').waiting()).toEqual([]);
  expect(() => holding('{"v":2}').waiting()).toThrow("newer hermes");
});
