import { expect } from "bun:test";
import { existsSync, readdirSync } from "node:fs";
import { firewalled, listAsMalware } from "../support/firewall.ts";
import { MANAGERS } from "../support/managers.ts";
import { startRegistry } from "../support/registry.ts";
import { inSandbox, sandboxFor } from "../support/sandbox.ts";
import { testWith } from "../support/tools.ts";

const RELEASES = [
  { name: "sb-top", version: "1.0.0", deps: { "sb-leaf": "=1.0.0" } },
  { name: "sb-leaf", version: "1.0.0" },
];
const { npm } = MANAGERS;

for (const name of ["npm", "pnpm", "pnpm8", "yarn", "berry", "bun", "pip", "uv", "cargo"]) {
  const manager = MANAGERS[name];
  testWith(["bwrap", ...manager.needs], `${name} keeps its cache, which lets no listed version past`, async () => {
    using registry = await startRegistry(RELEASES);
    const machine = await manager.setUp(registry, { trust: "setting" });
    const empty = machine.snapshot();
    const argv = manager.add("sb-top");
    const install = async () => {
      empty.restore();
      await manager.removeInstalled(machine);
      registry.forget();
      const added = await firewalled(machine, argv, ...sandboxFor(machine));
      return name === "cargo" && added.code === 0
        ? firewalled(machine, manager.install, ...sandboxFor(machine))
        : added;
    };
    expect(await install()).toMatchObject({ code: 0 });
    expect(registry.fetched("sb-leaf")).toBe(true);
    expect(await install()).toMatchObject({ code: 0 });
    const files = registry.requests.filter(({ path }) => /(?:\.tgz|\.whl|download)$/.test(path));
    expect(files.filter(({ status }) => status === 200)).toEqual([]);
    expect(
      ["~/.npm", "~/.cache", "~/.local/share", "~/.yarn", "~/.bun", "~/.cargo/registry"].filter((path) =>
        existsSync(machine.path(path)),
      ),
    ).toEqual([]);

    listAsMalware(machine, "sb-leaf", "1.0.0");
    expect(await install()).toMatchObject({ code: 126 });
    expect(manager.installed(machine, "sb-leaf")).toBeUndefined();
  });
}

testWith(
  ["bwrap", ...npm.needs],
  "a cache is closed to other projects, and to what the firewall cannot see",
  async () => {
    const registry = await startRegistry(RELEASES);
    const machine = (await npm.setUp(registry, { trust: "setting" })).write({ "~/other/package.json": {} });
    const flags = sandboxFor(machine);
    const empty = machine.snapshot();
    {
      using _ = registry;
      await inSandbox(machine, "npm install sb-top && touch ~/.npm/_cacache/mark", flags);
    }
    const finds = async (more: string[], cwd = ".") =>
      (await inSandbox(machine, "find ~ -name mark", [...flags, ...more], { cwd })).stdout !== "";
    expect(await finds(["--firewall"])).toBe(true);
    expect(await finds([])).toBe(false);
    expect(await finds(["--firewall"], "~/other")).toBe(false);
    expect(await finds(["--allow-write", "~/.hermes/.."], "~/other")).toBe(false);
    expect(readdirSync(machine.path("~/.hermes/cache/sandbox")).sort()).toEqual([
      expect.stringMatching(/^other-/),
      expect.stringMatching(/^project-/),
    ]);

    // The registry has gone, which makes npm fall back on its cache.
    listAsMalware(machine, "sb-leaf", "1.0.0");
    for (const options of [[], ["--offline"]]) {
      empty.restore();
      await npm.removeInstalled(machine);
      await firewalled(machine, [...npm.add("sb-top"), ...options], ...flags);
      expect(npm.installed(machine, "sb-leaf")).toBeUndefined();
    }
  },
);
