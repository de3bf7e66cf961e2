import { expect } from "bun:test";
import { dirname } from "node:path";
import { Machine } from "../support/machine.ts";
import { inSandbox, succeeding } from "../support/sandbox.ts";
import { CALLS, compileProbe, refusedIn } from "../support/syscalls.ts";
import { testWith, tool } from "../support/tools.ts";

testWith(["bwrap", "cc"], "the filter refuses its calls, by the 32-bit door too, and no others", async () => {
  const machine = await compileProbe(new Machine());
  expect(refusedIn(await inSandbox(machine, "./probe"))).toEqual(CALLS.refused);
});

testWith(["bwrap", "cc"], "--allow-calls lifts one group, and leaves the rest", async () => {
  const machine = await compileProbe(new Machine());
  const lifted = async (group) => {
    const refused = refusedIn(await inSandbox(machine, "./probe", ["--allow-calls", group]));
    return CALLS.refused.filter((call) => !refused.includes(call)).filter((call) => !call.startsWith("i386"));
  };
  expect(await lifted("ptrace")).toEqual(["ptrace", "process_vm_readv", "process_vm_writev", "pidfd_getfd"]);
  expect(await lifted("namespaces")).toEqual(["unshare user", "clone user", "clone3"]);
  expect((await machine.hermes("guard --allow-calls ptrace -- true")).stderr).toContain("needs --sandbox");
});

testWith(
  ["bwrap", "node", "python", "uv", "git", "cc"],
  "Node, Python, uv, git and a C compiler still work",
  async () => {
    const machine = new Machine({
      "a.c":
        "#include <pthread.h>\nvoid *f(void *a) { return a; }\nint main() { pthread_t t; return pthread_create(&t, 0, f, 0) || pthread_join(t, 0); }\n",
      "a.mjs": `import { execSync } from "node:child_process"; import { readFile } from "node:fs/promises"; import { Worker } from "node:worker_threads";
      new Worker("1", { eval: true }); execSync("true"); await readFile("a.c");
      const server = (await import("node:http")).createServer((_, reply) => reply.end()).listen(0, "127.0.0.1", async () => {
        await fetch("http://127.0.0.1:" + server.address().port); process.exit(0); });`,
      "a.py": `import asyncio, concurrent.futures as f, pty, subprocess
if __name__ == "__main__":
    assert f.ProcessPoolExecutor(1).submit(abs, -1).result() == f.ThreadPoolExecutor().submit(abs, -1).result()
    asyncio.run(asyncio.sleep(0)); pty.openpty(); subprocess.run(["true"], check=True)`,
    });
    machine.env.PATH = `${dirname(tool("uv")[0])}:${machine.env.PATH}`;
    const commands = [
      "node a.mjs",
      "python a.py",
      "uv venv --offline -q made && made/bin/python -c 1",
      "git init -q sub && cd sub && touch a && git add a && git -c user.name=a -c user.email=a@example.com commit -qm a && git gc -q",
      "cc -pthread a.c -o a && ./a",
    ];
    expect(await succeeding(machine, commands)).toEqual(commands);
  },
);

testWith(["bwrap"], "a program that fails for want of a call gets its flag named", async () => {
  const machine = new Machine();
  expect((await inSandbox(machine, "unshare --user true")).stderr).toEndWith("add --allow-calls namespaces\n");
  expect((await inSandbox(machine, "ls unshare")).stderr).not.toContain("--allow-calls");
});
