import { expect, test } from "bun:test";
import { createHash, randomBytes } from "node:crypto";
import { chownSync, existsSync, readdirSync, statSync, symlinkSync } from "node:fs";
import { Machine } from "../support/machine.ts";

const [OLD, NEW, ENV] = ["~/.hermes/pairing", "~/.hermes/platforms/pairing", "~/.hermes/.env"];
const CODE = "ABCD2345";
const APPROVE = `pairing approve telegram ${CODE}`;
const asRoot = test.skipIf(process.getuid() !== 0);

function request(user_id, { code = CODE, age = 60, user_name = "Ann" } = {}) {
  const salt = randomBytes(16);
  const hash = createHash("sha256").update(salt).update(code).digest("hex");
  return { hash, salt: salt.toString("hex"), user_id, user_name, created_at: Date.now() / 1000 - age };
}
const stored = (machine, name) => JSON.parse(machine.read(name));
const waiting = (files = {}) => new Machine({ [`${NEW}/telegram-pending.json`]: { a: request("7") }, ...files });

test("a user is listed, approved once, admitted and revoked", async () => {
  const env = "# mine\nTELEGRAM_ALLOWED_USERS=1\nGATEWAY_ALLOWED_USERS=2\n";
  const machine = waiting({ [ENV]: env });
  expect((await machine.hermes("pairing list")).stdout).toMatch(/telegram +7 +1 minute +"Ann"/);
  expect(await machine.hermes(["pairing", "approve", "Telegram", " abcd2345 "])).toMatchObject({
    code: 0,
    stdout: 'Approved telegram:7 "Ann".\nAdded the id to TELEGRAM_ALLOWED_USERS in .env.\n',
  });
  expect(stored(machine, `${NEW}/telegram-approved.json`)).toEqual({
    7: { user_name: "Ann", approved_at: expect.any(Number) },
  });
  expect(machine.read(ENV)).toBe(env.replace("=1", "=1,7"));
  for (const name of [ENV, `${NEW}/telegram-approved.json`])
    expect(statSync(machine.path(name)).mode & 0o777).toBe(0o600);
  expect(existsSync(machine.path(OLD))).toBe(false);
  expect((await machine.hermes(APPROVE)).code).toBe(1);
  expect((await machine.hermes("check user telegram:7 --json")).json().step).toBe("pairing");
  expect((await machine.hermes("pairing revoke telegram 7 --json")).json()).toMatchObject({
    ok: true,
    still_admitted: false,
  });
  expect(machine.read(ENV)).toBe(env);
  expect(await machine.hermes("pairing revoke telegram 1")).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("still admitted"),
  });
  expect(machine.read(ENV)).toBe(env);
});

test("expired and legacy requests cannot be approved, and no code is shown", async () => {
  const { hash, salt, ...legacy } = request("8");
  const pending = { a: request("7", { age: 3601 }), b: { ...request("9"), created_at: "now" }, [CODE]: legacy };
  const machine = new Machine({ [`${OLD}/telegram-pending.json`]: pending });
  const listed = await machine.hermes("pairing list --json");
  expect(listed.json().pending).toMatchObject([{ user_id: "8", legacy: true }]);
  const refused = await machine.hermes(APPROVE);
  expect(refused.code).toBe(1);
  expect(listed.stdout + refused.stderr).not.toContain(CODE);
  expect(Object.keys(stored(machine, `${OLD}/telegram-pending.json`))).toEqual([CODE]);
});

test("five wrong codes lock out the right one until the hour is over", async () => {
  const limits = `${NEW}/_rate_limits.json`;
  const machine = waiting({ [limits]: { "telegram:7": 5 } });
  const tries = await Promise.all(
    [1, 2, 3, 4, 5].map(() => machine.hermes("pairing approve telegram WRONG234 --json")),
  );
  expect(tries.map((each) => each.json().tries_left).sort()).toEqual([0, 1, 2, 3, 4]);
  expect(stored(machine, limits)).toEqual({
    "telegram:7": 5,
    "_failures:telegram": 0,
    "_lockout:telegram": expect.any(Number),
  });
  expect((await machine.hermes(`${APPROVE} --json`)).json()).toMatchObject({ ok: false, result: "locked-out" });
  expect((await machine.hermes("pairing list")).stdout).toContain("locked out");
  machine.write({ [limits]: { "_lockout:telegram": Date.now() / 1000 - 1 } });
  expect((await machine.hermes(APPROVE)).code).toBe(0);
});

test("both folders are read, and removed from", async () => {
  const machine = waiting({
    [`${OLD}/telegram-approved.json`]: { 5: {}, 6: { later: true } },
    [`${NEW}/telegram-approved.json`]: { 5: {} },
    [`${OLD}/slack-pending.json`]: { a: request("U1") },
    [`${NEW}/slack-pending.json`]: { a: request("U1"), b: request("U2") },
  });
  await machine.hermes(APPROVE);
  await machine.hermes("pairing revoke telegram 5");
  expect((await machine.hermes("pairing clear-pending")).stdout).toBe("Cleared 2 pending requests.\n");
  expect(stored(machine, `${OLD}/telegram-approved.json`)).toEqual({ 6: { later: true }, 7: expect.anything() });
  for (const name of readdirSync(machine.path(NEW))) expect(stored(machine, `${NEW}/${name}`)).toEqual({});
});

test("revoking the last listed user says that the global flag now admits them", async () => {
  const machine = new Machine({
    [`${NEW}/slack-approved.json`]: { U1: {} },
    [ENV]: "SLACK_ALLOWED_USERS=U1\nGATEWAY_ALLOW_ALL_USERS=true\n",
  });
  expect((await machine.hermes("pairing revoke slack U1")).stdout).toContain("still admitted: GATEWAY_ALLOW_ALL_USERS");
  expect(machine.read(ENV)).toBe("GATEWAY_ALLOW_ALL_USERS=true\n");
});

test("a WhatsApp user is one person under every id", async () => {
  const machine = new Machine({
    [`${NEW}/whatsapp-pending.json`]: { a: request("999:3@lid") },
    "~/.hermes/whatsapp/session/lid-mapping-155.json": '"999"',
    "~/.hermes/whatsapp/session/lid-mapping-999_reverse.json": '"155"',
    [ENV]: "WHATSAPP_ALLOWED_USERS=+155,2\n",
  });
  expect((await machine.hermes(`pairing approve whatsapp ${CODE} --json`)).json()).toMatchObject({
    user_id: "999",
    allowlist: null,
  });
  expect((await machine.hermes("pairing revoke whatsapp +155@s.whatsapp.net")).code).toBe(0);
  expect([stored(machine, `${NEW}/whatsapp-approved.json`), machine.read(ENV)]).toEqual([
    {},
    "WHATSAPP_ALLOWED_USERS=2\n",
  ]);
});

test.each(["telegram-pending.json", "telegram-approved.json", "_rate_limits.json"])(
  "a broken %s is named and kept",
  async (name) => {
    const machine = waiting({ [`${NEW}/${name}`]: '{"7": ' });
    for (const command of [APPROVE, "pairing list"])
      expect(await machine.hermes(command)).toMatchObject({ code: 1, stderr: expect.stringContaining(name) });
    await machine.hermes("pairing revoke telegram 7");
    await machine.hermes("pairing clear-pending");
    expect(machine.read(`${NEW}/${name}`)).toBe('{"7": ');
  },
);

test.each(["*", "1,*", "1\nGATEWAY_ALLOW_ALL_USERS=true", "$HOME"])(
  "the id %j and a stranger's name stay text",
  async (id) => {
    const pending = { a: request(id, { user_name: "\x1b[2J\n\u202eApproved" }) };
    const machine = new Machine({ [`${NEW}/telegram-pending.json`]: pending, [ENV]: "TELEGRAM_ALLOWED_USERS=1\n" });
    for (const command of ["pairing list", "pairing list --json", APPROVE, "pairing list"]) {
      const { code, stdout } = await machine.hermes(command);
      expect([code, ["\x1b", "\u202e", "\nGATEWAY"].filter((each) => stdout.includes(each))]).toEqual([0, []]);
    }
    expect(machine.read(ENV)).toBe("TELEGRAM_ALLOWED_USERS=1\n");
    expect((await machine.hermes("check user telegram:5")).code).toBe(1);
  },
);

asRoot("check user names an approval that only root can read", async () => {
  const machine = waiting();
  await machine.hermes(APPROVE);
  expect((await machine.hermes("check user telegram:7")).stdout).not.toContain("Only root");
  chownSync(machine.path("~/.hermes"), 10000, 10000);
  expect((await machine.hermes("check user telegram:7")).stdout).toContain("Only root");
});

test("parallel approvals lose nothing", async () => {
  const ids = ["2", "3", "4", "5", "6", "7", "8", "9"];
  const machine = new Machine({
    [`${NEW}/telegram-pending.json`]: Object.fromEntries(ids.map((id) => [id, request(id, { code: id.repeat(8) })])),
    [ENV]: "TELEGRAM_ALLOWED_USERS=1",
  });
  await Promise.all(ids.map((id) => machine.hermes(`pairing approve telegram ${id.repeat(8)}`)));
  expect(Object.keys(stored(machine, `${NEW}/telegram-approved.json`))).toEqual(ids);
  expect(machine.read(ENV).split("=")[1].split(",").sort()).toEqual(["1", ...ids]);
});

function ofContainer(machine) {
  for (const name of ["~/.hermes", "~/.hermes/platforms", NEW]) chownSync(machine.path(name), 10000, 10001);
  return machine;
}

asRoot("root leaves every file to the container's user (needs root)", async () => {
  const machine = ofContainer(waiting());
  await machine.hermes("pairing approve telegram WRONG234");
  await machine.hermes(APPROVE);
  const names = readdirSync(machine.path("~/.hermes"), { recursive: true });
  expect(names).toContain("platforms/pairing/telegram-approved.json");
  for (const name of names)
    expect(statSync(machine.path(`~/.hermes/${name}`))).toMatchObject({ uid: 10000, gid: 10001 });
});

asRoot("root does not write through that user's link (needs root)", async () => {
  const machine = ofContainer(waiting({ "other.json": "{}" }));
  symlinkSync(machine.path("other.json"), machine.path(`${NEW}/telegram-approved.json`));
  expect(await machine.hermes(APPROVE)).toMatchObject({ code: 1, stderr: expect.stringContaining("such a link") });
  expect(machine.read("other.json")).toBe("{}");
});
