import { expect, test } from "bun:test";
import { Machine } from "../support/machine.ts";

const home = (env, config = "", files = {}) =>
  new Machine(
    Object.fromEntries(
      Object.entries({ ".env": env, "config.yaml": config, ...files }).map(([name, text]) => [
        `~/.hermes/${name}`,
        text,
      ]),
    ),
  );
const answer = async (machine, sender, options = {}) =>
  (await machine.hermes(`check user ${sender} --json`, options)).json();

test.each([
  ["telegram:1", "", "", "default-deny"],
  ["webhook:1", "", "", "authenticated"],
  ["Telegram:1", "TELEGRAM_ALLOW_ALL_USERS=YES\nTELEGRAM_ALLOWED_USERS=1", "", "platform-allow-all"],
  ["telegram:1", "TELEGRAM_ALLOW_ALL_USERS=on", "", "default-deny"],
  ["telegram:2", "TELEGRAM_ALLOWED_USERS=1, 2", "", "platform-allowlist"],
  ["telegram:2", "TELEGRAM_ALLOWED_USERS=22\nDISCORD_ALLOWED_USERS=2", "", "default-deny"],
  ["telegram:2", "TELEGRAM_ALLOWED_USERS=1\nGATEWAY_ALLOWED_USERS=2", "", "global-allowlist"],
  ["telegram:2", "TELEGRAM_GROUP_ALLOWED_USERS=2", "", "default-deny"],
  ["telegram:2", "TELEGRAM_ALLOWED_USERS=1\nGATEWAY_ALLOW_ALL_USERS=true", "", "default-deny"],
  ["discord:2", "DISCORD_ALLOWED_USERS=ann#1234,2", "", "platform-allowlist"],
  ["telegram:2", "OPEN=true", "GATEWAY_ALLOW_ALL_USERS: ${OPEN}", "global-allow-all"],
  ["telegram:2", "ME=2", "gateway: {telegram: {allow_from: ['${ME}']}}", "platform-allowlist"],
  ["qqbot:2", "QQ_ALLOWED_USERS=*", "", "platform-allowlist"],
  ["matrix:@a:example.org", "MATRIX_ALLOWED_USERS=@a:example.org", "", "platform-allowlist"],
  ["email:a@example.org", "EMAIL_ALLOWED_USERS=a", "", "platform-allowlist"],
  ["whatsapp:155:7@s.whatsapp.net", "WHATSAPP_ALLOWED_USERS=+155", "", "platform-allowlist"],
  ["telegram:1", "", "GATEWAY_ALLOW_ALL_USERS: true", "global-allow-all"],
  ["telegram:1", "", "GATEWAY_ALLOW_ALL_USERS: on", "global-allow-all"],
  ["telegram:1", "GATEWAY_ALLOW_ALL_USERS=", "GATEWAY_ALLOW_ALL_USERS: true", "default-deny"],
  ["telegram:1", "GATEWAY_ALLOW_ALL_USERS=no", "gateway: {allow_all_users: true}", "default-deny"],
  ["telegram:1", "", 'TELEGRAM_ALLOWED_USERS: "*"', "platform-allowlist"],
  ["telegram:1", "TELEGRAM_ALLOWED_USERS=2", "telegram: {allow_from: [1]}", "default-deny"],
  ["discord:111222333444555666", "", "DISCORD_ALLOWED_USERS: 111222333444555666", "platform-allowlist"],
  ["discord:111222333444555666", "", "discord: {allow_from: [111222333444555666]}", "platform-allowlist"],
  ["discord:111222333444555660", "", "discord: {allow_from: [111222333444555666]}", "default-deny"],
])("%s with %j and %j: %s", async (sender, env, config, step) => {
  const { code, stdout } = await home(env, config).hermes(`check user ${sender}`);
  expect([code, stdout]).toEqual([step === "default-deny" ? 1 : 0, expect.stringContaining(`[gateway.${step}]`)]);
});

test.each([
  ["telegram", "", "", "pair"],
  ["telegram", "GATEWAY_ALLOWED_USERS=1", "unauthorized_dm_behavior: pair", "ignore"],
  ["telegram", "GATEWAY_ALLOWED_USERS=1", "telegram: {unauthorized_dm_behavior: pair}", "pair"],
  ["telegram", "", "unauthorized_dm_behavior: decline", "decline"],
  ["email", "", "unauthorized_dm_behavior: decline", "ignore"],
  ["email", "", "platforms: {email: {unauthorized_dm_behavior: pair}}", "pair"],
  ["wecom", "WECOM_ALLOWED_USERS=1\nWECOM_DM_POLICY=pairing", "", "pair"],
  ["wecom", "", "wecom: {dm_policy: disabled}", "ignore"],
])("a stranger on %s with %j and %j: %s", async (platform, env, config, behavior) => {
  expect(await answer(home(env, config), `${platform}:9`)).toMatchObject({
    verdict: "block",
    unauthorized_dm_behavior: behavior,
  });
});

test("a refusal names the other ways in, a flag that is ignored, and a mistyped platform", async () => {
  const machine = home(
    "DISCORD_ALLOWED_ROLES=5\nDISCORD_ALLOWED_USERS=1\nGATEWAY_ALLOW_ALL_USERS=1\nDISCORD_BOT_TOKEN=x",
  );
  expect((await answer(machine, "discord:9")).notes).toEqual([
    expect.stringContaining("with a listed role"),
    expect.stringContaining("ignores it while DISCORD_ALLOWED_USERS is set"),
  ]);
  expect((await answer(machine, "discrod:9")).notes[0]).toContain("Did you mean discord?");
});

test("a multiplexed profile's config.yaml sets no variable", async () => {
  const machine = home("", "", { "profiles/work/config.yaml": "GATEWAY_ALLOW_ALL_USERS: true" });
  expect((await answer(machine, "slack:1 -p work")).admitted).toBe(true);
  machine.write({ "~/.hermes/config.yaml": "gateway: {multiplex_profiles: true}" });
  expect((await answer(machine, "slack:1 -p work")).admitted).toBe(false);
});

test("the shell counts, also without files", async () => {
  expect((await answer(new Machine(), "slack:1", { env: { SLACK_ALLOWED_USERS: "1" } })).admitted).toBe(true);
});

test("bad input and broken files are named", async () => {
  const machine = home("", "", { "pairing/slack-approved.json": "{" });
  for (const sender of ["slack", "slack:", "../x:1"])
    expect((await machine.hermes(`check user ${sender}`)).code).toBe(2);
  expect(await machine.hermes("check user slack:1")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("slack-approved.json"),
  });
});

test("a backend in a top-level variable counts for a gateway", async () => {
  const { stdout } = await home("TELEGRAM_BOT_TOKEN=x", "TERMINAL_ENV: docker").hermes("doctor");
  expect([stdout.includes("gateway.no-allowlist"), stdout.includes("gateway.local-backend")]).toEqual([true, false]);
});

test("doctor sees top-level scalars, and has the access lines in its JSON", async () => {
  const machine = home("TELEGRAM_BOT_TOKEN=x\nSLACK_ALLOWED_USERS=U1", "model: m\nGATEWAY_ALLOW_ALL_USERS: true\n");
  const { findings, access } = (await machine.hermes("doctor --json")).json();
  expect(findings.find(({ id }) => id === "gateway.allow-all").locations).toMatchObject([{ line: 2 }]);
  expect(access).toMatchObject([
    { platform: "slack", profile: "default", open: false, unauthorized_dm_behavior: "ignore" },
    { platform: "telegram", open: true, admits: "anyone, by GATEWAY_ALLOW_ALL_USERS" },
  ]);
});
