// The way in for npm's scripts: node scripts/with-bun.mjs [SCRIPT ARG...]
import { runWithBun } from "./install/bun.mjs";

const [script, ...args] = process.argv.slice(2);
runWithBun(script, args, "inherit");
