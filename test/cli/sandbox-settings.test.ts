import { expect } from "bun:test";
import { symlinkSync } from "node:fs";
import { Machine } from "../support/machine.ts";
import { npmRegistry } from "../support/registries.ts";
import { inSandbox } from "../support/sandbox.ts";
import { nodeTool, testWith, tool } from "../support/tools.ts";

const TOOLS = ["--allow-read", nodeTool("")];

testWith(["bwrap", "yarn", "berry"], "Yarn's settings pass in without tokens, and below the project's", async () => {
  const machine = new Machine({
    "~/.yarnrc": 'registry "https://classic.example"\n"//classic.example/:_authToken" planted\n',
    "~/.yarnrc.yml": `npmRegistryServer: https://home.example
npmAuthToken: planted
npmMinimalAgeGate: 4321
npmScopes:
  team: { npmRegistryServer: "https://me:planted@team.example", npmAuthToken: planted }
`,
    ".yarnrc.yml": "npmRegistryServer: https://project.example\n",
    "package.json": { name: "app" },
  });
  const keys = ["npmRegistryServer", "npmMinimalAgeGate"];
  const text = [
    `${tool("yarn").join(" ")} --offline config get registry`,
    ...keys.map((key) => `${tool("berry").join(" ")} config get ${key}`),
    `${tool("berry").join(" ")} config get npmScopes | grep -o 'https://team[a-z.]*'`,
    "grep -r planted ~",
  ];
  expect((await inSandbox(machine, text.join("; "), TOOLS)).stdout).toBe(
    "https://classic.example\nhttps://project.example\n4321\nhttps://team.example\n",
  );
});

testWith(["bwrap", "yarn", "berry"], "a script runs although the settings look for a token's variable", async () => {
  const machine = new Machine({
    "~/.npmrc": "//home.example/:_authToken=${HOME_TOKEN}\n",
    ".npmrc": "//registry.example/:_authToken=${NPM_TOKEN}\n",
    ".yarnrc.yml": 'npmScopes:\n  team:\n    npmAuthToken: "${TEAM_TOKEN}"\n',
    "package.json": { name: "app", license: "MIT", scripts: { test: 'echo "[$NPM_TOKEN]"' } },
  });
  machine.env.NPM_TOKEN = "planted";
  const text = `${tool("yarn").join(" ")} -s test && ${tool("berry").join(" ")} config get enableScripts >/dev/null`;
  expect(await inSandbox(machine, text, TOOLS)).toMatchObject({ code: 0, stdout: "[]\n" });
  expect((await inSandbox(machine, text, [...TOOLS, "--env", "NPM_TOKEN"])).stdout).toBe("[planted]\n");
});

testWith(["bwrap", "npm"], "npm gets the user's token only if its file is named", async () => {
  const machine = new Machine({ "~/dotfiles/npm": "fund=false\n//registry.example/:_authToken=planted\n" });
  symlinkSync("dotfiles/npm", machine.path("~/.npmrc"));
  const text = 'cat "$(npm config get userconfig)"';
  expect((await inSandbox(machine, text)).stdout).toBe("fund=false\n");
  expect((await inSandbox(machine, text, ["--allow-read", "~"])).stdout).toBe("fund=false\n");
  expect((await inSandbox(machine, text, ["--allow-read", "~/.npmrc"])).stdout).toContain("planted");
});

for (const name of ["pnpm", "pnpm8"]) {
  testWith(["bwrap", name], `${name} accepts a node_modules from the other side of the sandbox`, async () => {
    using registry = await npmRegistry(["one", "two", "three"].map((name) => ({ name, version: "1.0.0" })));
    const machine = new Machine({
      "~/.npmrc": `registry=${registry.url}/\nupdate-notifier=false\n`,
      "package.json": { name: "app" },
    });
    const flags = [...TOOLS, "--allow-host", new URL(registry.url).host];
    await machine.must([...tool(name), "add", "one"]);
    expect(await inSandbox(machine, `${tool(name).join(" ")} add two`, flags)).toMatchObject({ code: 0 });
    await machine.must([...tool(name), "add", "three"]);
  });
}
