import type { Bench, Timing } from "./harness.ts";

const MEGABYTE = 1_000_000;

function buildLog(bytes: number): string {
  const lines = (
    n: number,
  ): string => `2026-01-05T10:${n % 60}:07.${n}Z [${n}/48213] Compiling src/components/widget-${n}/index.tsx -> dist/chunk-${n.toString(36)}.js (${n % 977} ms)
npm http fetch GET 200 https://registry.example/@scope/package-${n}/-/package-${n}-1.${n % 30}.0.tgz 41ms (cache miss)
gcc -O2 -Wall -Iinclude -DVERSION=3 -c lib/parser/token_${n}.c -o build/obj/token_${n}.o
warning: unused variable 'result' at lib/parser/state.c:${n % 900}:14 [-Wunused-variable]
  PASS test/unit/session-${n}.test.ts (${n % 13} tests) token_count=${n}
${n % 200 === 0 ? `deploy: API_KEY=${Bun.SHA1.hash(String(n), "hex")}\n` : ""}`;
  let log = "";
  for (let n = 0; log.length < bytes; n++) log += lines(n);
  return log;
}

/** Each is repeated into one line with no end, to make a detector start over and over. */
const ADVERSARIAL: readonly string[] = [
  "a",
  "key",
  "token=",
  "password: ",
  'secret="',
  "sk-a_",
  "eyJa",
  "://a:",
  "Bearer ",
  "curl -",
  "key=[",
  "<key>",
  "keys: [1",
  "token=a&",
  " a:5432:b:",
  "machine a ",
  "%3Fkey%3D%26",
  "-----BEGIN PRIVATE KEY-----",
];

export async function benchRedact(bench: Bench): Promise<void> {
  const pipe = (text: string): Promise<Timing> =>
    bench.time({ argv: [bench.hermes, "redact"], stdin: bench.write("redact.in", text), runs: 3 });
  const log = await pipe(buildLog(50 * MEGABYTE));
  const speed = 50 / (log.ms / 1000);
  bench.report("redact, a 50 MB build log", log, { text: `${speed.toFixed(0)} MB/s, of 50`, met: speed >= 50 });

  let worst = { unit: "", growth: 0, timing: log };
  for (const unit of ADVERSARIAL) {
    const line = (megabytes: number): Promise<Timing> => pipe(unit.repeat((megabytes * MEGABYTE) / unit.length));
    const [small, timing] = [await line(1), await line(10)];
    if (timing.ms > worst.timing.ms || worst.unit === "") worst = { unit, growth: timing.ms / small.ms, timing };
  }
  const linear = { text: `${worst.growth.toFixed(1)} times 1 MB, of 15`, met: worst.growth <= 15 };
  bench.report(`redact, the slowest 10 MB line (${worst.unit.trim()})`, worst.timing, linear);
}
