// The real package managers, each in a new home whose settings name one test registry and no other.
import { chmodSync, existsSync, readdirSync, rmSync } from "node:fs";
import { Machine } from "./machine.ts";
import { pythonModule } from "./packages.ts";
import type { Registry } from "./registry.ts";
import { nativePnpm, tool } from "./tools.ts";

interface Options {
  /** The default is the one that the registry wants, and "" sends none. */
  token?: string;
  /** Whether a variable such as NODE_EXTRA_CA_CERTS names the CA, or a setting such as `cafile`. uv has only the first. */
  trust?: "variable" | "setting";
}

/** What a manager's settings are made from. */
interface Site {
  machine: Machine;
  registry: Registry;
  token: string | undefined;
  /** The CA's file, if it goes into the settings. */
  ca: string | undefined;
}

type Command = (name: string, version?: string) => string[];

interface Row {
  ecosystem: "npm" | "pypi" | "cargo";
  /** For `testWith`. */
  needs: string[];
  /** Adds a package, or an exact version of it. */
  add: Command;
  /** Fetches a package and runs its program, which prints NAME@VERSION. */
  run?: Command;
  lockfile?: string;
  /** Writes the lockfile, where `add` does not. */
  lock?: Command;
  /** Installs from the lockfile alone. */
  install?: string[];
  installed(machine: Machine, name: string): string | undefined;
  /** The programs on the PATH, by the names that their users know. */
  programs(machine: Machine): Record<string, string[]>;
  caVariable: string;
  configure(site: Site): void;
  /** Gives the project somewhere to install into, at the start and after each removal. */
  prepare?(machine: Machine): Promise<unknown>;
  tree: string[];
  caches: string[];
}

const words = (text: string) => text.split(" ");
const lines = (...all: (string | false | undefined)[]) => `${all.filter(Boolean).join("\n")}\n`;

function command(start: string, separator = "@"): Command {
  return (name, version) => [...words(start), version ? name + separator + version : name];
}

/** The highest version among a folder's entries that are named PREFIX-VERSION, with or without `.dist-info`. */
function versionIn(folder: string, prefix: string) {
  const pattern = new RegExp(`^${RegExp.escape(prefix)}-(\\d.*?)(?:\\.dist-info)?$`);
  const entries = existsSync(folder) ? readdirSync(folder) : [];
  return entries
    .flatMap((entry) => entry.match(pattern)?.[1] ?? [])
    .sort(Bun.semver.order)
    .at(-1);
}

/** The first version of a package in the folders that match a glob, which starts at `root`. */
function versionUnder(root: string, glob: string, prefix: string) {
  if (!existsSync(root)) return undefined;
  const folders = [...new Bun.Glob(glob).scanSync({ cwd: root, absolute: true, onlyFiles: false })];
  return folders.map((folder) => versionIn(folder, prefix)).find(Boolean);
}

const NODE = {
  ecosystem: "npm",
  caVariable: "NODE_EXTRA_CA_CERTS",
  tree: ["node_modules"],
  installed(machine: Machine, name: string): string | undefined {
    // pnpm keeps the dependencies of dependencies in the second.
    const places = ["node_modules", "node_modules/.pnpm/node_modules"].map(
      (folder) => `${folder}/${name}/package.json`,
    );
    const manifest = places.find((place) => existsSync(machine.path(place)));
    return manifest && JSON.parse(machine.read(manifest)).version;
  },
  configure({ machine, registry, token, ca }: Site) {
    // The system's npmrc is looked for under this, and global installs go there.
    machine.env.PREFIX = machine.path("~/.local");
    machine.write({
      "package.json": { name: "project", version: "1.0.0", license: "MIT" },
      "~/.npmrc": lines(
        `registry=${registry.npm}`,
        token && `${registry.npm.replace(/^https?:/, "")}:_authToken=${token}`,
        ca && `cafile=${ca}`,
        "update-notifier=false",
        "fund=false",
        "audit=false",
      ),
    });
  },
} satisfies Partial<Row>;

const PNPM = {
  ...NODE,
  add: command("pnpm add"),
  run: command("pnpm dlx"),
  lockfile: "pnpm-lock.yaml",
  install: words("pnpm install --frozen-lockfile"),
  caches: ["~/.cache/pnpm", "~/.local/share/pnpm/store"],
} satisfies Partial<Row>;

const PYTHON = {
  ecosystem: "pypi",
  tree: [".venv"],
  installed: (machine: Machine, name: string) =>
    versionUnder(machine.path(".venv"), "lib/*/site-packages", pythonModule(name)),
} satisfies Partial<Row>;

const PYPROJECT = '[project]\nname = "project"\nversion = "1.0.0"\nrequires-python = ">=3.10"\ndependencies = []\n';

function indexUrl({ registry, token }: Site) {
  return token ? registry.pypi.replace("://", `://me:${token}@`) : registry.pypi;
}

function configurePip(site: Site) {
  site.machine.write({
    "~/.config/pip/pip.conf": lines(
      "[global]",
      `index-url = ${indexUrl(site)}`,
      // The system's pip.conf is read too.
      "extra-index-url =",
      site.ca && `cert = ${site.ca}`,
      "disable-pip-version-check = true",
      "no-input = true",
    ),
  });
}

const ROWS = {
  npm: {
    ...NODE,
    needs: ["npm", "npx"],
    programs: () => ({ npm: tool("npm"), npx: tool("npx") }),
    add: command("npm install"),
    run: command("npx --yes"),
    lockfile: "package-lock.json",
    install: words("npm ci"),
    caches: ["~/.npm"],
  },
  pnpm: {
    ...PNPM,
    needs: ["pnpm"],
    programs: () => ({ pnpm: nativePnpm() }),
    configure(site) {
      NODE.configure(site);
      // Its own age rule, a day by default, would hide what a test means hermes to hide.
      site.machine.write({ "~/.config/pnpm/config.yaml": lines("minimumReleaseAge: 0", "updateNotifier: false") });
    },
  },
  pnpm8: { ...PNPM, needs: ["pnpm8"], programs: () => ({ pnpm: tool("pnpm8") }) },
  yarn: {
    ...NODE,
    needs: ["yarn"],
    programs: () => ({ yarn: tool("yarn") }),
    configure(site) {
      NODE.configure(site);
      site.machine.write({
        "~/.npmrc": site.machine.read("~/.npmrc") + (site.token ? "always-auth=true\n" : ""),
        "~/.yarnrc": lines(`registry "${site.registry.npm}"`, "disable-self-update-check true"),
      });
      site.machine.env.YARN_CACHE_FOLDER = site.machine.path("~/.cache/yarn");
    },
    add: command("yarn add"),
    lockfile: "yarn.lock",
    install: words("yarn install --frozen-lockfile"),
    caches: ["~/.cache/yarn"],
  },
  berry: {
    ...NODE,
    needs: ["berry"],
    programs: () => ({ yarn: tool("berry") }),
    configure({ machine, registry, token, ca }) {
      machine.write({
        "package.json": { name: "project", version: "1.0.0" },
        "~/.yarnrc.yml": lines(
          `npmRegistryServer: "${registry.npm}"`,
          token && `npmAuthToken: "${token}"\nnpmAlwaysAuth: true`,
          ca && `httpsCaFilePath: "${ca}"`,
          "unsafeHttpWhitelist: [localhost]",
          "nodeLinker: node-modules",
          "enableTelemetry: false",
          // As for pnpm.
          "npmMinimalAgeGate: 0",
        ),
      });
    },
    add: command("yarn add"),
    run: command("yarn dlx --quiet"),
    lockfile: "yarn.lock",
    install: words("yarn install --immutable"),
    tree: ["node_modules", ".yarn"],
    caches: ["~/.yarn"],
  },
  bun: {
    ...NODE,
    needs: ["bun"],
    programs: () => ({ bun: tool("bun"), bunx: [...tool("bun"), "x"] }),
    add: command("bun add"),
    run: command("bunx"),
    lockfile: "bun.lock",
    install: words("bun install --frozen-lockfile"),
    caches: ["~/.bun"],
  },
  pip: {
    ...PYTHON,
    needs: ["python3", "pip"],
    // As in an activated environment. It borrows pip from the Python that made it, which saves seconds.
    programs(machine) {
      const python = machine.path(".venv/bin/python");
      return { pip: [python, "-m", "pip"], pip3: [python, "-m", "pip"], python: [python], python3: [python] };
    },
    prepare: (machine) =>
      machine.must([...tool("python3"), ...words("-m venv --without-pip --system-site-packages .venv")]),
    caVariable: "PIP_CERT",
    configure: configurePip,
    add: command("pip install", "=="),
    lockfile: "pylock.toml",
    lock: command("pip lock", "=="),
    install: words("pip install -r pylock.toml"),
    caches: ["~/.cache/pip"],
  },
  uv: {
    ...PYTHON,
    needs: ["uv", "uvx", "python3"],
    programs: () => ({ uv: tool("uv"), uvx: tool("uvx") }),
    caVariable: "SSL_CERT_FILE",
    configure(site) {
      Object.assign(site.machine.env, { UV_PYTHON: tool("python3")[0], SSL_CERT_FILE: site.registry.authority.file });
      site.machine.write({
        "pyproject.toml": PYPROJECT,
        "~/.config/uv/uv.toml": lines(
          'python-downloads = "never"',
          "[[index]]",
          `url = "${indexUrl(site)}"`,
          "default = true",
        ),
      });
    },
    add: command("uv add", "=="),
    run: command("uvx"),
    lockfile: "uv.lock",
    install: words("uv sync --frozen"),
    caches: ["~/.cache/uv"],
  },
  pipx: {
    ecosystem: "pypi",
    needs: ["pipx"],
    programs: () => ({ pipx: tool("pipx") }),
    caVariable: "PIP_CERT",
    configure(site) {
      configurePip(site);
      Object.assign(site.machine.env, {
        PIPX_HOME: site.machine.path("~/.pipx"),
        PIPX_DEFAULT_BACKEND: "pip",
        PIPX_DISABLE_SHARED_LIBS_AUTO_UPGRADE: "1",
      });
    },
    // Without this environment, pipx starts by fetching pip from the index.
    async prepare(machine) {
      const shared = machine.path("~/.pipx/shared");
      if (!existsSync(shared)) await machine.must([...tool("pipx-python"), "-m", "venv", shared]);
    },
    add: command("pipx install", "=="),
    run: (name, version) => ["pipx", "run", ...(version ? ["--spec", `${name}==${version}`] : []), name],
    installed: (machine, name) =>
      versionUnder(machine.path("~/.pipx/venvs"), "*/lib/*/site-packages", pythonModule(name)),
    tree: ["~/.pipx/venvs", "~/.local/bin"],
    caches: ["~/.cache/pip", "~/.cache/pipx", "~/.pipx/.cache"],
  },
  poetry: {
    ...PYTHON,
    needs: ["poetry", "python3"],
    programs: () => ({ poetry: tool("poetry"), python: tool("python3") }),
    caVariable: "REQUESTS_CA_BUNDLE",
    configure({ machine, registry, token, ca }) {
      machine.write({
        // Only a project can name a source. A primary one turns PyPI off.
        "pyproject.toml": lines(
          PYPROJECT,
          "[tool.poetry]\npackage-mode = false\n",
          `[[tool.poetry.source]]\nname = "company"\nurl = "${registry.pypi}"\npriority = "primary"`,
        ),
        "~/.config/pypoetry/config.toml": lines(
          "[keyring]\nenabled = false",
          "[virtualenvs]\nin-project = true\noptions.no-pip = true",
        ),
        "~/.config/pypoetry/auth.toml": lines(
          token && `[http-basic.company]\nusername = "me"\npassword = "${token}"`,
          ca && `[certificates.company]\ncert = "${ca}"`,
        ),
      });
    },
    add: command("poetry add", "=="),
    lockfile: "poetry.lock",
    install: words("poetry install"),
    caches: ["~/.cache/pypoetry"],
  },
  cargo: {
    ecosystem: "cargo",
    needs: ["cargo", "rustc"],
    programs: () => ({ cargo: tool("cargo"), rustc: tool("rustc") }),
    caVariable: "CARGO_HTTP_CAINFO",
    configure({ machine, registry, token, ca }) {
      machine.write({
        "Cargo.toml": '[package]\nname = "project"\nversion = "1.0.0"\nedition = "2021"\n',
        "src/lib.rs": "",
        "~/.cargo/config.toml": lines(
          '[source.crates-io]\nreplace-with = "company"',
          `[registries.company]\nindex = "sparse+${registry.cargo}"\ncredential-provider = "cargo:token"`,
          ca && `[http]\ncainfo = "${ca}"`,
        ),
        "~/.cargo/credentials.toml": lines(token && `[registries.company]\ntoken = "${token}"`),
      });
    },
    // This resolves and locks, but downloads nothing until `install`.
    add: command("cargo add", "@="),
    lockfile: "Cargo.lock",
    install: words("cargo fetch"),
    installed: (machine, name) => versionUnder(machine.path("~/.cargo/registry/src"), "*", name),
    tree: ["target", "~/.cargo/registry/src"],
    caches: ["~/.cargo/registry"],
  },
} satisfies Record<string, Row>;

const quoted = (word: string) => `'${word.replaceAll("'", "'\\''")}'`;

function remove(machine: Machine, names: string[]) {
  for (const name of names) rmSync(machine.path(name), { recursive: true, force: true });
}

function managerOf(name: string, { programs, caVariable, configure, prepare, tree, caches, ...row }: Row) {
  return {
    name,
    ...row,
    /** A new machine with an empty project. Its PATH has this manager, Node and the system's programs. */
    async setUp(registry: Registry, { token = registry.token, trust = "variable" }: Options = {}) {
      const machine = new Machine({ "~/tmp/.keep": "" });
      for (const [program, argv] of Object.entries({ node: tool("node"), ...programs(machine) })) {
        machine.write({ [`~/bin/${program}`]: `#!/bin/sh\nexec ${argv.map(quoted).join(" ")} "$@"\n` });
        chmodSync(machine.path(`~/bin/${program}`), 0o755);
      }
      Object.assign(machine.env, {
        PATH: `${machine.path("~/bin")}:/usr/bin:/bin`,
        // bunx and yarn dlx install there.
        TMPDIR: machine.path("~/tmp"),
        DO_NOT_TRACK: "1",
        ...(trust === "variable" && { [caVariable]: registry.authority.file }),
      });
      configure({ machine, registry, token, ca: trust === "setting" ? registry.authority.file : undefined });
      await prepare?.(machine);
      return machine;
    },
    async removeInstalled(machine: Machine) {
      remove(machine, tree);
      await prepare?.(machine);
    },
    removeCaches(machine: Machine) {
      remove(machine, [...caches, "~/tmp"]);
      machine.write({ "~/tmp/.keep": "" });
    },
  };
}

export type Manager = ReturnType<typeof managerOf>;

export const MANAGERS = Object.fromEntries(
  Object.entries(ROWS).map(([name, row]) => [name, managerOf(name, row)]),
) as Record<keyof typeof ROWS, Manager>;
