import fc from "fast-check";
import { cleanUpAfterAll } from "./machine.ts";

// The same cases on every run. FUZZ_SEED and FUZZ_RUNS search further.
fc.configureGlobal({ seed: Number(process.env.FUZZ_SEED ?? 20261225), numRuns: Number(process.env.FUZZ_RUNS ?? 300) });
cleanUpAfterAll();
