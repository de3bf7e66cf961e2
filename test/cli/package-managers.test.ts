// Real package managers write the lockfiles and installs, and their own listings say what is right.
import { expect } from "bun:test";
import { Machine } from "../support/machine.ts";
import { npmRegistry, npmTarball, pythonIndex, wheel } from "../support/registries.ts";
import { testWith, tool } from "../support/tools.ts";

const PUBLISHED = [
  { name: "demo-top", version: "1.0.0", dependencies: { "@demo/middle": "^2.0.0", "demo-leaf": "^1.0.0" } },
  { name: "@demo/middle", version: "2.1.0-beta.1" },
  {
    name: "@demo/middle",
    version: "2.0.3",
    dependencies: { "demo-leaf": "^2.0.0" },
    peerDependencies: { demo_peer: "*" },
  },
  { name: "demo-leaf", version: "1.4.0" },
  { name: "demo-leaf", version: "2.0.0" },
  { name: "demo_peer", version: "3.0.0-rc.1" },
  { name: "demo-aliased", version: "5.0.0" },
  { name: "demo-by-url", version: "6.0.0" },
  { name: "demo-for-member", version: "7.0.0" },
];
const INSTALLED = PUBLISHED.map(({ name, version }) => `${name}@${version}`)
  .filter((id) => !id.includes("beta"))
  .sort();
const OWN = /^(app|member|demo-folder|demo-packed|demo-forked)@/;

async function npmProject(registry: string) {
  const machine = new Machine({
    "~/.npmrc": `registry=${registry}\naudit=false\nfund=false\nupdate-notifier=false\n`,
    "~/fork/package.json": { name: "demo-forked", version: "9.0.0" },
    "packages/member/package.json": { name: "member", version: "1.0.0", dependencies: { "demo-for-member": "^7.0.0" } },
    "vendor/folder/package.json": { name: "demo-folder", version: "8.0.0" },
    "vendor/packed.tgz": await npmTarball({ name: "demo-packed", version: "8.1.0" }),
    "pnpm-workspace.yaml": "packages:\n  - packages/*\n",
  });
  const git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com"];
  for (const args of [
    ["init", "-q"],
    ["add", "."],
    ["commit", "-qm", "fork"],
  ])
    await machine.must([...git, ...args], { cwd: "~/fork" });
  const dependencies = {
    "demo-top": "^1.0.0",
    demo_peer: "3.0.0-rc.1",
    nickname: "npm:demo-aliased@^5.0.0",
    "demo-by-url": `${registry}/demo-by-url/-/demo-by-url-6.0.0.tgz`,
    "demo-folder": "file:./vendor/folder",
    "demo-packed": "file:./vendor/packed.tgz",
  };
  const manifest = { name: "app", version: "1.0.0", private: true, workspaces: ["packages/*"], dependencies };
  const withFork = {
    ...manifest,
    dependencies: { ...dependencies, "demo-forked": `git+file://${machine.path("~/fork")}` },
  };
  return { machine: machine.write({ "package.json": withFork }), manifest };
}

/** Registry packages by the file or the installed tree that hermes found them in. */
async function registryPackages(machine: Machine, isFrom: (path: string) => boolean) {
  const result = await machine.hermes("inventory --json");
  expect(result.json().problems).toEqual([]);
  const found = result.json().packages.filter((each) => each.origin === "registry" && isFrom(each.path));
  return [...new Set(found.map((each) => `${each.name}@${each.version}`))].sort();
}

function idsInTree(node, found = new Set<string>()) {
  for (const [name, child] of Object.entries(node.dependencies ?? {})) {
    if (child.version)
      found.add(`${child.from && !child.from.includes(":") ? child.from : (child.name ?? name)}@${child.version}`);
    idsInTree(child, found);
  }
  return found;
}

const pnpmListing = async (machine, pnpm) =>
  JSON.parse(await machine.must([...pnpm, "list", "-r", "--depth=99", "--json"])).flatMap((project) => [
    ...idsInTree(project),
  ]);
const npmListing = async (machine, npm) => [
  ...idsInTree(JSON.parse(await machine.must([...npm, "ls", "--all", "--long", "--json"]))),
];
const bunListing = async (machine, bun) =>
  (await machine.must([...bun, "pm", "ls", "--all"]))
    .match(/(?<=─ )\S+/g)
    .map((id) => id.replace(/@http.*-([\d.]+)\.tgz$/, "@$1"));
const berryListing = async (machine, yarn) =>
  (await machine.must([...yarn, "info", "--all", "--recursive", "--json"]))
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line))
    .map(({ value, children }) => `${value.slice(0, value.indexOf("@", 1))}@${children.Version}`);
const yarnListing = async (machine, yarn) =>
  (await machine.must([...yarn, "list", "--no-progress"])).match(/(?<=─ )\S+@\d\S*/g);

const MANAGERS = [
  { name: "npm", lockfile: "package-lock.json", install: ["install"], listing: npmListing },
  { name: "npm", lockfile: "package-lock.json", install: ["install", "--lockfile-version=2"], listing: npmListing },
  { name: "npm", lockfile: "package-lock.json", install: ["install", "--lockfile-version=1"], listing: npmListing },
  { name: "pnpm", lockfile: "pnpm-lock.yaml", install: ["install"], listing: pnpmListing },
  { name: "pnpm8", lockfile: "pnpm-lock.yaml", install: ["install"], listing: pnpmListing },
  { name: "pnpm7", lockfile: "pnpm-lock.yaml", install: ["install"], listing: pnpmListing },
  { name: "yarn", lockfile: "yarn.lock", install: ["install"], listing: yarnListing },
  { name: "berry", lockfile: "yarn.lock", install: ["install"], listing: berryListing, linker: "node-modules" },
  { name: "berry", lockfile: "yarn.lock", install: ["install"], listing: berryListing, linker: "pnpm" },
  { name: "bun", lockfile: "bun.lock", install: ["install", "--linker=hoisted"], listing: bunListing },
  { name: "bun", lockfile: "bun.lock", install: ["install", "--linker=isolated"], listing: bunListing },
];

for (const { name, lockfile, install, listing, linker } of MANAGERS) {
  testWith(
    [name, "git"],
    `${name} ${install.join(" ")} ${linker ?? ""}: the lockfile and node_modules match its listing`,
    async () => {
      using registry = await npmRegistry(PUBLISHED);
      const { machine, manifest } = await npmProject(registry.url);
      machine.env.YARN_REGISTRY = name === "yarn" ? registry.url : undefined;
      // Old pnpm fails on a git+file dependency, and Berry would fetch another Yarn from the internet to pack it.
      if (/pnpm\d|berry/.test(name)) machine.write({ "package.json": manifest });
      if (linker) {
        const settings = `npmRegistryServer: ${registry.url}\nunsafeHttpWhitelist: [127.0.0.1]\nnodeLinker: ${linker}\nenableTelemetry: false\n`;
        machine.write({ "yarn.lock": "", ".yarnrc.yml": settings });
      }
      await machine.must([...tool(name), ...install]);

      // Yarn 1 and Bun list an alias under its nickname.
      const real = (await listing(machine, tool(name))).map((id) => id.replace("nickname", "demo-aliased"));
      const listed = [...new Set(real)].filter((id) => !OWN.test(id)).sort();
      expect(listed).toEqual(INSTALLED);
      expect(await registryPackages(machine, (path) => path === lockfile)).toEqual(listed);
      expect(await registryPackages(machine, (path) => path.includes("node_modules/"))).toEqual(listed);
      expect(await registryPackages(machine, (path) => /^(packages\/member\/)?package\.json$/.test(path))).toEqual([]);

      // Renaming a package in the finished lockfile tests a finding without installing anything that the catalog lists.
      const renamed = machine.read(lockfile).replaceAll("demo-leaf", "flatmap-stream");
      const { findings } = (await machine.write({ [lockfile]: renamed }).hermes(`doctor --json ${lockfile}`)).json();
      expect(findings.map((finding) => [finding.package.version, finding.via])).toEqual([
        ["1.4.0", ["demo-top"]],
        ["2.0.0", ["demo-top"]],
      ]);
      for (const { locations } of findings)
        expect(renamed.split("\n")[locations[0].line - 1]).toContain("flatmap-stream");
    },
  );
}

const WHEELS = [
  { name: "Demo.Top", version: "1.0", requires: ["demo_middle>=2"] },
  { name: "demo-middle", version: "2.0.post1", requires: ["demo-leaf"] },
  { name: "demo-leaf", version: "1!3.0rc1" },
  { name: "demo-by-url", version: "4.0" },
];
const folded = (ids: string[]) =>
  ids.map((id) => id.replace(/^[^@]+/, (name) => name.toLowerCase().replace(/[._]/g, "-"))).sort();

testWith(["uv", "python3"], "uv: its lockfile, exports and venv match its listing", async () => {
  using index = pythonIndex(WHEELS);
  const byUrl = `demo-by-url @ ${index.origin}/files/${wheel(WHEELS[3]).file}`;
  const machine = new Machine({
    "pyproject.toml": `[project]\nname = "app"\nversion = "1"\nrequires-python = ">=3.9"\ndependencies = ["demo-top==1.0", "${byUrl}"]\n`,
  });
  Object.assign(machine.env, {
    UV_DEFAULT_INDEX: index.url,
    UV_PYTHON: tool("python3")[0],
    UV_PYTHON_DOWNLOADS: "never",
  });
  const uv = (...args: string[]) => machine.must([...tool("uv"), ...args]);
  await uv("sync");
  await uv("export", "-o", "requirements.txt");
  await uv("export", "-o", "pylock.toml");

  const listed = JSON.parse(await uv("pip", "list", "--python=.venv", "--format=json")).map(
    ({ name, version }) => `${name}@${version}`,
  );
  const fromIndex = folded(listed).filter((id) => !id.startsWith("demo-by-url"));
  expect(fromIndex).toHaveLength(3);
  for (const place of ["uv.lock", "requirements.txt", "pylock.toml", ".venv/"]) {
    expect(folded(await registryPackages(machine, (path) => path.startsWith(place)))).toEqual(fromIndex);
  }
  expect(await registryPackages(machine, (path) => path === "pyproject.toml")).toEqual([]);

  machine.write({
    "uv.lock": machine.read("uv.lock").replaceAll("demo-leaf", "mistralai").replaceAll("1!3.0rc1", "2.4.6"),
  });
  expect((await machine.hermes("doctor --json uv.lock")).json().findings).toMatchObject([{ via: ["demo-top"] }]);
});

testWith(["python3"], "pip: its venv and its freeze match its listing", async () => {
  using index = pythonIndex(WHEELS);
  const machine = new Machine();
  await machine.must([...tool("python3"), "-m", "venv", "env"]);
  const pip = (...args: string[]) =>
    machine.must([machine.path("env/bin/pip"), "--disable-pip-version-check", ...args]);
  await pip("install", "--pre", "--index-url", index.url, "demo.top");
  machine.write({ "requirements.txt": await pip("freeze", "--all") });

  const listed = folded(
    JSON.parse(await pip("list", "--format=json")).map(({ name, version }) => `${name}@${version}`),
  );
  expect(listed).toContain("demo-leaf@1!3.0rc1");
  expect(folded(await registryPackages(machine, (path) => path.startsWith("env/")))).toEqual(listed);
  expect(folded(await registryPackages(machine, (path) => path === "requirements.txt"))).toEqual(listed);
});
