import { optionParser } from "../options.ts";
import { joined, literal, partOf } from "../words.ts";
import { after, type Launch, type Launcher, scriptOption, under, wrapper } from "./launch.ts";

const packageRunner = wrapper("p|package= c|call|script= w|workspace= C|prefix|chdir= registry= cache= loglevel=");

function withoutVersion(launch: Launch): Launch {
  const [name, ...rest] = launch.argv ?? [];
  return name ? { ...launch, argv: [partOf(name, name.text.replace(/(?<=.)(?:@|==)[^/@]*$/, "")), ...rest] } : launch;
}

/** What npx starts, without the version: `npx tool@5` runs `tool`. */
const npx: Launcher = (words, call) => packageRunner(words, call).map(withoutVersion);

/** Tools that pnpm, yarn and bun are taken to run by bare name. Any other name is more likely a project's script. */
const INSTALLED_TOOL =
  /^(?:rimraf|shx|del-cli|prisma|drizzle-kit|sequelize(?:-cli)?|typeorm|knex|supabase|cdk|serverless|sls|wrangler|vercel|firebase|mikro-orm|dbmate|payload|convex|dotenv|cross-env)$/;
const npmExec = under("exec dlx x", npx);
const packageManager: Launcher = (words, call) =>
  INSTALLED_TOOL.test(words[0]?.text ?? "") ? [{ argv: words }] : npmExec(words, call);

const UV_OPTIONS = `p|python= w|with= from= spec= with-requirements= with-editable= extra= no-extra= group= no-group= only-group=
  package= project= directory|chdir= env-file= index= default-index= i|index-url= extra-index-url= f|find-links= cache-dir=
  config-file= exclude-newer= color= m|module`;
const uvOptions = optionParser(UV_OPTIONS, "stop");
const uvCommand = wrapper(UV_OPTIONS);

/** What `uv run`, uvx and `pipx run` start. With `-m` that is Python, and `uvx tool@5` runs `tool`. */
const uvRun: Launcher = (words, call) =>
  uvCommand(words, call).map((launch) =>
    uvOptions(words).has("module")
      ? { ...launch, argv: [literal("python"), literal("-m"), ...(launch.argv ?? [])] }
      : withoutVersion(launch),
  );
const uvProjectRun = under("run", uvRun);
const uvToolRun = under("tool", under("run uvx", uvRun));

/** `nvm exec 22 npm ci`, where the version may be left out. */
const versionedExec = under("exec", (words) => {
  const at = words.findIndex(
    ({ text }) => !/^(?:-|v?\d|lts\b|(?:node|default|stable|latest|system|current|auto)$)/.test(text),
  );
  // `node` is both an alias of a version and a program.
  const isNode = at > 1 && words[at - 1]?.text === "node" && !words[at - 2]?.text.startsWith("-");
  return at < 0 ? [] : [{ argv: words.slice(isNode ? at - 1 : at) }];
});
const run = under("run", wrapper("e|environment="));
const exec = under("exec", wrapper(""));
const conda = under("run", wrapper("n|name= p|prefix= cwd|chdir="));
const afterDashes = after(/^--$/);
const dotenvOptions = wrapper("e= f|file= v= p|idle=");
/** Node's and Ruby's dotenv take the command at once, and Python's after `run`. */
const dotenv: Launcher = (words, call) =>
  dotenvOptions(words, call).map((launch) =>
    launch.argv?.[0]?.text === "run" ? { ...launch, argv: launch.argv.slice(1) } : launch,
  );
const kubectl = under("kubectl", (words) => [
  { argv: [literal("kubectl"), ...words.slice(words[0]?.text === "--" ? 1 : 0)] },
]);
const miseScript = scriptOption("c|command|script=");
const mise = under("exec x", (words, call) =>
  (words.some(({ text }) => text === "--") ? afterDashes : miseScript)(words, call),
);
const guard = under("guard", wrapper("c|script= p|profile= context= allow-host= env= min-age="));
const hermesOptions = optionParser("p|profile=");

/** What hermes itself starts. For `mcp run NAME` that is a configured server, whose command is not on this line. */
const hermes: Launcher = (words, call) => {
  const { operands, beforeDashes } = hermesOptions(words);
  if (operands[0]?.text !== "mcp" || operands[1]?.text !== "run") return guard(words, call);
  return beforeDashes === undefined ? [] : [{ argv: operands.slice(beforeDashes) }];
};

/** A watcher that hands its command to a shell, so that it may be one word of text. */
function watcher(spec: string): Launcher {
  const parse = optionParser(spec, "stop");
  return (words) => {
    const { operands } = parse(words);
    return [{ ...(operands.length === 1 ? { script: joined(operands) } : { argv: operands }), dropsStdin: true }];
  };
}

/** Package managers, environment managers and watchers, which run a command in a setting of their own. */
export const TOOLCHAINS: Readonly<Record<string, Launcher>> = {
  npx,
  bunx: npx,
  pnpx: npx,
  pnx: npx,
  nlx: npx,
  pn: packageManager,
  npm: npmExec,
  pnpm: packageManager,
  yarn: packageManager,
  bun: packageManager,
  shx: wrapper(""),
  uvx: uvRun,
  uv: (words, call) => [...uvProjectRun(words, call), ...uvToolRun(words, call)],
  pipx: uvProjectRun,
  poetry: run,
  pipenv: run,
  pdm: run,
  pixi: run,
  hatch: run,
  rye: run,
  devbox: run,
  conda,
  mamba: conda,
  micromamba: conda,
  bundle: exec,
  asdf: exec,
  rbenv: exec,
  pyenv: exec,
  direnv: under("exec", wrapper("", 1)),
  nodenv: exec,
  mise,
  rtx: mise,
  nvm: versionedExec,
  n: versionedExec,
  fnm: under("exec", wrapper("using= log-level= arch= fnm-dir= node-dist-mirror= version-file-strategy=")),
  volta: under("run", wrapper("node= npm= pnpm= yarn= env=")),
  rustup: under("run", wrapper("", 1)),
  nix: under("develop shell", after(/^(?:-c|--command)$/)),
  "nix-shell": scriptOption("run|command|script="),
  op: under("run", afterDashes),
  doppler: under("run", afterDashes),
  infisical: under("run", afterDashes),
  railway: under("run", wrapper("s|service= e|environment=")),
  "aws-vault": under("exec", afterDashes),
  dotenv: (words, call) => (words.some(({ text }) => text === "--") ? afterDashes : dotenv)(words, call),
  dotenvx: afterDashes,
  entr: watcher(""),
  watchexec: watcher("e|exts= w|watch= i|ignore= f|filter= d|debounce= s|signal= shell="),
  nodemon: scriptOption("x|exec|script="),
  microk8s: kubectl,
  minikube: kubectl,
  k3s: kubectl,
  k0s: kubectl,
  hermes,
  "hermes-guard": hermes,
};
