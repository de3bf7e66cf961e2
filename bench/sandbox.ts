import type { Bench, Timing } from "./harness.ts";

const DOWNLOAD_MB = 1000;

export async function benchSandbox(bench: Bench): Promise<void> {
  for (let file = 0; file < 200; file++) bench.write(`app/src/${file % 20}/file${file}.ts`, "");
  bench.write("app/.env", "TOKEN=made-up");
  const cwd = `${bench.folder}/app`;
  Bun.spawnSync(["git", "init", "-q"], { cwd });
  // With an index, the sandbox has to find out whether git tracks the secret.
  Bun.spawnSync(["git", "add", "src"], { cwd });
  const guarded = (flags: readonly string[], command: readonly string[], runs = 41): Promise<Timing> =>
    bench.time({ argv: [bench.hermes, "guard", ...flags, "--", ...command], cwd, runs });

  const plain = await guarded([], ["true"]);
  const withHost = ["--sandbox", "--allow-host", "127.0.0.1"];
  for (const flags of [["--sandbox"], withHost]) {
    const timing = await guarded(flags, ["true"]);
    const added = Math.round(timing.ms - plain.ms);
    bench.report(`guard ${flags.join(" ")} -- true`, timing, { text: `adds ${added} ms, of 50`, met: added <= 50 });
  }

  const file = Bun.file(bench.write("download", new Uint8Array(DOWNLOAD_MB * 1e6)));
  using server = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: () => new Response(file) });
  const curl = ["curl", "--silent", "--fail", "--proxytunnel", "--output", "/dev/null", server.url.href];
  const download = await guarded(withHost, curl, 3);
  const speed = Math.round((DOWNLOAD_MB / download.ms) * 1000);
  bench.report("a 1 GB download through the proxy", download, { text: `${speed} MB/s, of 100`, met: speed >= 100 });
}
