import { resolve } from "node:path";
import type { RunContext } from "../../config/home.ts";
import { expandTilde } from "../../config/home.ts";
import { readProfileEnv } from "../../config/secrets.ts";
import type { Env } from "../../platform/env.ts";
import { Failure, UsageError } from "../../platform/errors.ts";
import { lazy } from "../../platform/lazy.ts";
import { didYouMean } from "../../platform/prose.ts";
import { redact } from "../../redact/redact.ts";
import { readMcpConfigs, type Server } from "./config.ts";
import { projectMcpConfigs, userMcpConfigs } from "./locations.ts";
import { filled } from "./variables.ts";

/** The server of this name in `file`, or else in the first of the user's and the project's configs that has one. */
export function findServer(key: string, file: string | undefined, where: RunContext): Server {
  const name = redact(key);
  const { home, env, cwd } = where;
  const own = userMcpConfigs(home, env);
  const configs = readMcpConfigs(file === undefined ? [...own, ...projectMcpConfigs(cwd)] : [file]);
  const usable = configs.flatMap(({ servers }) => servers).filter((server) => !startsItself(server));
  const server = usable.find((each) => each.key === key);
  // A broken entry must not let another host's server of the same name start in its place.
  const earlier = configs.slice(0, configs.findIndex(({ path }) => path === server?.path) + 1 || undefined);
  const broken = earlier
    .flatMap(({ problems }) => problems)
    .find(({ message }) => message.startsWith(`server "${name}"`) || (!server && !message.startsWith("server ")));
  if (broken) throw new Failure(`${broken.path}: ${broken.message}`);
  if (!server) {
    const names = usable.map((each) => each.name);
    const hint = didYouMean(name, names) || " To run a program, put it after --.";
    throw new UsageError(`no MCP server is called "${name}"${file === undefined ? "" : ` in ${file}`}.${hint}`);
  }
  if (server.isDisabled) throw new Failure(`${server.path}: server "${name}" is disabled`);
  if (server.argv.length === 0) throw new Failure(`${server.path}: server "${name}" has no command to start`);
  // A checkout's config must not be able to ask for the secrets in the profile's .env.
  return withVariables(server, where, own.includes(server.path) ? lazy(() => readProfileEnv(home)) : () => ({}));
}

/** Whether an entry only reads `hermes mcp run NAME`, under that same name. */
function startsItself({ key, argv }: Server): boolean {
  const at = argv.findIndex((word, index) => word === "mcp" && argv[index + 1] === "run");
  return at > 0 && !argv.includes("--") && argv.slice(at + 2).includes(key);
}

function withVariables(server: Server, { home, env, cwd }: RunContext, secrets: () => Env): Server {
  const hosts: Env = { userHome: home.user, workspaceFolder: cwd };
  const fill = (text: string, isLeftToShell = false): string =>
    filled(text, (name, fallback) => {
      const value = [() => env, secrets, () => hosts]
        .values()
        .map((table) => table())
        .find((table) => Object.hasOwn(table, name))?.[name];
      if (value === undefined && fallback === undefined && !isLeftToShell)
        throw new Failure(`${server.path}: server "${server.name}" needs the variable ${name}, which is not set`);
      return value || (fallback ?? value);
    });
  const [command = "", ...args] = server.argv.map((word, at) => fill(word, /^-\w*c$/.test(server.argv[at - 1] ?? "")));
  return {
    ...server,
    argv: [expandTilde(command, home.user), ...args],
    env: Object.fromEntries(Object.entries(server.env).map(([name, value]) => [name, fill(value)])),
    cwd: server.cwd && resolve(cwd, expandTilde(fill(server.cwd), home.user)),
  };
}

const SAFE_VARIABLE = /^(?:PATH|HOME|USER|LANG|LC_ALL|TERM|SHELL|TMPDIR|XDG_.*)$/;
/** Variables that are also passed on Windows, where hardly any program starts without them. */
const SAFE_ON_WINDOWS =
  /^(?:PATH|PATHEXT|SYSTEMROOT|SYSTEMDRIVE|WINDIR|COMSPEC|TEMP|TMP|USERPROFILE|APPDATA|LOCALAPPDATA)$/i;

/** All that a server gets to see: the safe variables, those that it inherits by name, and those that it is given. */
export function environmentFor(server: Pick<Server, "env" | "inherits">, outer: Env): Env {
  const isPassed = (name: string): boolean =>
    SAFE_VARIABLE.test(name) ||
    server.inherits.includes(name) ||
    (process.platform === "win32" && SAFE_ON_WINDOWS.test(name));
  return { ...Object.fromEntries(Object.entries(outer).filter(([name]) => isPassed(name))), ...server.env };
}
