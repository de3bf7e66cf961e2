import { relative } from "node:path";
import { buildHermes, PROJECT_ROOT } from "./compile.ts";

console.error(`Built ${relative(PROJECT_ROOT, buildHermes())}`);
