import { literal, partOf, programName } from "../words.ts";
import type { Launcher } from "./launch.ts";

const MANAGER =
  /^(?:raw-)?(np[mx]|pnp[mx]|pnx?|yarn|bunx?|pip[\d.]*|pipx|python[\d.]*|uvx?|poetry|pdm|pipenv|cargo|gem|bundler?)$/;

/** A scanner that takes a package manager's command after its own options and subcommand, whatever those are. */
const scanner: Launcher = (words) => {
  const at = words.findIndex(({ text }) => MANAGER.test(programName(text)));
  const [name, ...rest] = at < 0 ? [] : words.slice(at);
  return name ? [{ argv: [partOf(name, name.text.replace(/^raw-/, "")), ...rest] }] : [];
};

/** A program that passes all its arguments to another. */
function aliasOf(program: string): Launcher {
  return (words) => [{ argv: [literal(program), ...words] }];
}

const AIKIDO = "npm npx yarn pnpm pnpx bun bunx pip pip3 pipx python python3 uv uvx poetry pdm".split(" ");

/** Other supply-chain tools, which stand in front of a package manager. */
export const SCANNERS: Readonly<Record<string, Launcher>> = {
  ...Object.fromEntries(AIKIDO.map((program) => [`aikido-${program}`, aliasOf(program)])),
  "safe-chain": scanner,
  sfw: scanner,
  pmg: scanner,
  scfw: scanner,
  socket: scanner,
  "socket-npm": aliasOf("npm"),
  "socket-npx": aliasOf("npx"),
  "socket-pnpm": aliasOf("pnpm"),
  "socket-yarn": aliasOf("yarn"),
  npq: aliasOf("npm"),
  "npq-hero": aliasOf("npm"),
};
