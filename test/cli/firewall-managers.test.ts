// Each real package manager, over TLS, behind the install firewall.
import { describe, expect } from "bun:test";
import { firewalled, listAsMalware } from "../support/firewall.ts";
import { MANAGERS } from "../support/managers.ts";
import { startRegistry } from "../support/registry.ts";
import { testWith } from "../support/tools.ts";

const RELEASES = [
  { name: "fw-top", version: "1.0.0", deps: { "fw-leaf": "1.0.0" } },
  { name: "fw-strict", version: "1.0.0", deps: { "fw-leaf": "=1.1.0" } },
  { name: "fw-leaf", version: "1.0.0" },
  { name: "fw-leaf", version: "1.1.0", hoursOld: 1 },
  { name: "fw-other", version: "1.0.0" },
];

for (const manager of Object.values(MANAGERS)) {
  const { name, needs, add, run, lockfile } = manager;
  // Cargo's add only locks.
  const install = async (machine, argv, ...flags) =>
    name === "cargo"
      ? firewalled(machine, ["sh", "-c", `${argv.join(" ")} && cargo fetch`], ...flags)
      : firewalled(machine, argv, ...flags);

  describe(name, () => {
    testWith(needs, "a dependency's range falls back from malware, and a later run is not poisoned", async () => {
      using registry = await startRegistry(RELEASES, { token: "planted-token" });
      const machine = listAsMalware(await manager.setUp(registry), "fw-leaf", "1.1.0");
      const project = machine.snapshot();
      const ran = await install(machine, add("fw-top"));
      expect(ran).toMatchObject({ code: 0, report: { refused: [], unopened_hosts: [], warnings: [] } });
      expect(ran.report.hidden).toMatchObject([{ name: "fw-leaf", version: "1.1.0", reason: "malware" }]);
      expect(ran.report.vetted).toBe(2);
      expect(ran.stderr).toMatch(/hid +fw-leaf@1.1.0 +known malware \[TEAM-1\]; 1.0.0 was chosen instead/);
      expect(manager.installed(machine, "fw-leaf")).toBe("1.0.0");
      expect(registry.fetched("fw-leaf", "1.1.0")).toBe(false);

      project.restore();
      await manager.removeInstalled(machine);
      await machine.must(add("fw-top"));
      if (name === "cargo") await machine.must(manager.install);
      expect(manager.installed(machine, "fw-leaf")).toBe("1.1.0");
    });

    testWith(needs, "a young version is hidden, and an install that needs it exits 126", async () => {
      // Poetry's certificate holds for its source's origin alone.
      using registry = await startRegistry(RELEASES, { filesElsewhere: name !== "poetry" });
      const machine = await manager.setUp(registry, { trust: "setting" });
      const project = machine.snapshot();
      const strict = await install(machine, add("fw-strict"), "--min-age", "48h");
      expect(strict).toMatchObject({ code: 126 });
      expect(strict.stderr).toContain("1 hour old, and the minimum age is 48h; no other version would do");
      project.restore();
      expect(await install(machine, add("fw-top"), "--min-age", "48h")).toMatchObject({ code: 0 });
      expect(manager.installed(machine, "fw-leaf")).toBe("1.0.0");
      expect(registry.fetched("fw-leaf", "1.1.0")).toBe(false);
    });

    testWith(needs, "a warm cache does not let a listed version in", async () => {
      using registry = await startRegistry(RELEASES);
      const machine = await manager.setUp(registry);
      const project = machine.snapshot();
      for (const warmed of ["fw-top", "fw-strict"]) {
        await machine.must(add(warmed));
        project.restore();
        await manager.removeInstalled(machine);
      }
      listAsMalware(machine, "fw-leaf", "1.1.0");
      expect(await install(machine, add("fw-strict"))).toMatchObject({ code: 126 });
      expect(manager.installed(machine, "fw-leaf")).toBeUndefined();
      project.restore();
      expect(await install(machine, add("fw-top"))).toMatchObject({ code: 0 });
      expect(manager.installed(machine, "fw-leaf")).toBe("1.0.0");
    });

    if (lockfile) {
      const lock = manager.lock ?? add;

      testWith(needs, "with nothing hidden, the lockfile is the same byte for byte", async () => {
        const releases = RELEASES.map((each) => ({ ...each, full: { libc: ["glibc"] } }));
        using registry = await startRegistry(releases);
        const machine = await manager.setUp(registry);
        const project = machine.snapshot();
        await machine.must(lock("fw-top"));
        const direct = machine.read(lockfile);
        project.restore();
        await manager.removeInstalled(machine);
        manager.removeCaches(machine);
        expect(await firewalled(machine, lock("fw-top"), "--min-age", "30m")).toMatchObject({ code: 0 });
        expect(machine.read(lockfile)).toBe(direct);
      });

      testWith(needs, "a locked version may be young, but a malicious file is refused unfetched", async () => {
        using registry = await startRegistry(RELEASES);
        const machine = await manager.setUp(registry);
        await machine.must(lock("fw-top"));
        const fromLock = async (...flags) => {
          await manager.removeInstalled(machine);
          manager.removeCaches(machine);
          registry.forget();
          // In a script, the gate cannot see which lockfile is used.
          machine.write({ "setup.sh": manager.install.join(" ") });
          return firewalled(machine, ["sh", "setup.sh"], "--firewall", ...flags);
        };
        expect(await fromLock("--min-age", "48h")).toMatchObject({ code: 0, report: { refused: [], hidden: [] } });
        expect(manager.installed(machine, "fw-leaf")).toBe("1.1.0");
        listAsMalware(machine, "fw-leaf", "1.1.0");
        const ran = await fromLock();
        expect(ran).toMatchObject({ code: 126 });
        expect([...ran.report.refused, ...ran.report.hidden][0]).toMatchObject({ name: "fw-leaf", ids: ["TEAM-1"] });
        expect(registry.fetched("fw-leaf", "1.1.0")).toBe(false);
      });
    }

    if (run) {
      testWith(needs, "a runner gets the newest version that may pass, also once it has run another", async () => {
        using registry = await startRegistry(RELEASES);
        const machine = await manager.setUp(registry);
        expect(await machine.must(run("fw-leaf"))).toContain("fw-leaf@1.1.0");
        expect(await machine.must(run("fw-top"))).toContain("fw-top@1.0.0");
        listAsMalware(machine, "fw-leaf", "1.1.0");
        expect(await firewalled(machine, run("fw-leaf"))).toMatchObject({
          code: 0,
          stdout: expect.stringContaining("fw-leaf@1.0.0"),
        });
        const top = await firewalled(machine, run("fw-top"));
        expect(top).toMatchObject({ code: 0, report: { hidden: [{ name: "fw-leaf", version: "1.1.0" }] } });
      });
    }
  });
}
