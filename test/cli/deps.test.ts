// Real venvs, uv and pip. The index is on loopback, and its packages only borrow the table's names.
import { describe, expect, test } from "bun:test";
import { existsSync, mkdirSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { ensure } from "../../lib/lazydeps/ensure.ts";
import { FeatureUnavailable } from "../../lib/lazydeps/errors.ts";
import { allFeatures } from "../../lib/lazydeps/features.ts";
import { distributionsIn, findVenv } from "../../lib/lazydeps/venv.ts";
import { surroundings } from "../support/guards.ts";
import { HERMES, Machine } from "../support/machine.ts";
import { stalled } from "../support/network.ts";
import { osvApi, record } from "../support/osv.ts";
import { pythonIndex, wheel } from "../support/registries.ts";
import { tarGz } from "../support/releases.ts";
import { distInfo } from "../support/samples.ts";
import { testWith, tool } from "../support/tools.ts";

const VENV = "~/.hermes/hermes-agent/venv";
const EDGE = {
  name: "edge-tts",
  version: "7.2.7",
  requires: ["helper>=1,<2"],
  command: "edge",
  files: { "edge_tts/__init__.py": "import helper\ndef main(): print('speaks')\n" },
};
const HELPER = { name: "helper", version: "1.5" };
const TOOLS = ["python", "uv", "pip"];

/** A machine with an empty venv where Hermes Agent's would be, and only one installer on its PATH. */
async function site(installer: string | undefined, releases = [EDGE, HELPER], fault?) {
  const [index, osv] = [pythonIndex(releases, fault), osvApi([record("MAL-2026-1", "PyPI:helper@1.6")])];
  const machine = new Machine({ "~/.config/pip/pip.conf": `[global]\nindex-url = ${index.url}\n`, "~/bin/keep": "" });
  await machine.must([...tool("python"), "-m", "venv", "--without-pip", machine.path(VENV)]);
  if (installer) symlinkSync(tool(installer)[0], machine.path(`~/bin/${installer}`));
  Object.assign(machine.env, osv.env, {
    PATH: machine.path("~/bin"),
    PIP_INDEX_URL: index.url,
    PYTHONDONTWRITEBYTECODE: "1",
  });
  const files = () => readdirSync(machine.path(VENV), { recursive: true }).sort();
  const installed = () =>
    [...distributionsIn(findVenv(machine.path(VENV), { cwd: "/" }).site)].map(
      ([name, { version }]) => `${name} ${version}`,
    );
  async function expectRefused(said: string | RegExp, args = "deps ensure tts.edge", options = {}) {
    const before = files();
    const { code, stderr } = await machine.hermes(args, options);
    expect([code, stderr, files()]).toEqual([1, expect.stringMatching(said), before]);
    return stderr;
  }
  const put = (release) => {
    const { file, bytes } = wheel(release);
    return machine
      .write({ [file]: bytes })
      .must([
        ...tool("uv"),
        "pip",
        "install",
        "--offline",
        "--no-deps",
        "-p",
        machine.path(`${VENV}/bin/python`),
        file,
      ]);
  };
  return {
    machine,
    index,
    osv,
    files,
    installed,
    expectRefused,
    put,
    [Symbol.dispose]: () => [index, osv].forEach((each) => void each[Symbol.dispose]()),
  };
}

describe.each(["uv", "pip"])("with %s", (installer) => {
  testWith(TOOLS, "a feature is vetted whole, installed, and then left alone", async () => {
    using here = await site(installer);
    const { machine, index, osv } = here;
    // None of these may have a say.
    const elsewhere = "http://127.0.0.1:9/simple";
    machine.write({
      "uv.toml": `index-url = "${elsewhere}"\n`,
      "pip.py": "raise SystemExit(9)",
      "~/.hermes/config.yaml": `index_url: ${elsewhere}\n`,
    });
    const env = { PIP_TARGET: machine.path("stray"), UV_SYSTEM_PYTHON: "1", PYTHONPATH: machine.project };
    expect((await machine.hermes("deps ensure tts.edge --dry-run", { env })).stdout).toContain("helper 1.5");
    expect(here.installed()).toEqual([]);
    expect(await machine.hermes("deps ensure tts.edge", { env })).toMatchObject({ code: 0, stderr: "" });
    expect([await machine.must([machine.path(`${VENV}/bin/edge`)]), here.installed()]).toEqual([
      "speaks\n",
      ["edge-tts 7.2.7", "helper 1.5"],
    ]);
    expect(osv.queries.map(({ package: { name } }) => name)).toEqual(["edge-tts", "helper"]);

    const asked = index.paths.length;
    machine.write({ "~/.hermes/config.yaml": "[broken" });
    expect([(await machine.hermes("deps ensure tts.edge")).code, index.paths.length]).toEqual([0, asked]);
    await machine.must([...tool("uv"), "pip", "uninstall", "-p", machine.path(`${VENV}/bin/python`), "edge-tts"], {
      cwd: "~/bin",
    });
    expect(here.files().filter((name) => name.includes("edge"))).toEqual([]);
  });

  testWith(TOOLS, "a malicious transitive dependency stops everything", async () => {
    using here = await site(installer, [EDGE, HELPER, { name: "helper", version: "1.6" }]);
    expect(await here.expectRefused(/known malware: helper@1.6 \(MAL-2026-1\)/)).not.toContain("By hand");
    await here.put({ name: "helper", version: "1.6" });
    await here.expectRefused(/known malware: helper@1.6/);
  });

  testWith(TOOLS, "a file that is not the one that the index lists is refused", async () => {
    const other = wheel({ ...HELPER, files: { "helper.py": "swapped = True" } });
    using here = await site(installer, undefined, (path) =>
      path.includes(other.file) ? new Response(other.bytes) : undefined,
    );
    await here.expectRefused(/hash/i);
  });

  testWith(TOOLS, "a package that is only source is never built", async () => {
    const marker = new Machine().path("built");
    const bytes = await tarGz(["helper-1.5/setup.py", `open(${JSON.stringify(marker)}, "w")`]);
    using here = await site(installer, [EDGE, { ...HELPER, file: "helper-1.5.tar.gz", bytes }]);
    await here.expectRefused(/helper/);
    expect(existsSync(marker)).toBe(false);
  });

  testWith(TOOLS, "a package that the table marks is built", async () => {
    const { file, bytes } = wheel({ name: "pilk", version: "0.2.4" });
    const backend = `import base64\ndef build_wheel(folder, *a, **k):\n    open(folder + "/${file}", "wb").write(base64.b64decode("${bytes.toString("base64")}"))\n    return "${file}"\n`;
    const project = '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n';
    const source = await tarGz(["pilk-0.2.4/pyproject.toml", project], ["pilk-0.2.4/backend.py", backend]);
    using here = await site(installer, [{ name: "pilk", version: "0.2.4", file: "pilk-0.2.4.tar.gz", bytes: source }]);
    expect([(await here.machine.hermes("deps ensure stt.silk")).stderr, here.installed()]).toEqual([
      "",
      ["pilk 0.2.4"],
    ]);
  });

  /** A source of pilk. Importing its backend leaves a mark. */
  async function pilk({ declared = [], asked = [], requires = [] }) {
    const mark = new Machine().path("built");
    const { file, bytes } = wheel({ name: "pilk", version: "0.2.4", requires });
    const backend = [
      `open(${JSON.stringify(mark)}, "w")`,
      "import base64",
      `def get_requires_for_build_wheel(*a, **k): return ${JSON.stringify(asked)}`,
      "def build_wheel(folder, *a, **k):",
      ...[...declared, ...asked].map((name) => `    import ${name.split(/\W/)[0]}`),
      `    open(folder + "/${file}", "wb").write(base64.b64decode("${bytes.toString("base64")}"))`,
      `    return "${file}"`,
    ].join("\n");
    const project = `[build-system]\nrequires = ${JSON.stringify(declared)}\nbuild-backend = "backend"\nbackend-path = ["."]\n`;
    const source = await tarGz(["pilk-0.2.4/pyproject.toml", project], ["pilk-0.2.4/backend.py", backend]);
    return { mark, release: { name: "pilk", version: "0.2.4", file: "pilk-0.2.4.tar.gz", bytes: source } };
  }
  const module = (name, more = {}) => ({ name, version: "1.0", files: { [`${name}.py`]: "" }, ...more });

  testWith(TOOLS, "a dry run builds nothing, and a build's tools are vetted and stay out of the venv", async () => {
    const { mark, release } = await pilk({ declared: ["saw>=1"], asked: ["drill"], requires: ["helper"] });
    using here = await site(installer, [release, module("saw"), module("drill"), HELPER]);
    const dry = await here.machine.hermes("deps ensure stt.silk --dry-run");
    expect([dry.stderr, dry.stdout, existsSync(mark)]).toEqual(["", expect.stringContaining("pilk 0.2.4"), false]);
    expect((await here.machine.hermes("deps ensure stt.silk")).stderr).toBe("");
    expect([here.installed().sort(), existsSync(mark)]).toEqual([["helper 1.5", "pilk 0.2.4"], true]);
    const asked = new Set(here.osv.queries.map(({ package: { name } }) => name));
    expect([...asked].sort()).toEqual(["drill", "helper", "pilk", "saw"]);
    expect(here.files().filter((name) => name.endsWith("direct_url.json"))).toEqual([]);
  });

  testWith(TOOLS, "a build tool that is malware, or is not on an index, stops the build", async () => {
    for (const [needs, said, starts] of [
      [{ declared: ["saw"] }, /known malware: helper@1.6/, false],
      [{ declared: ["saw @ http://127.0.0.1:9/saw.zip"] }, /not a release on an index/, false],
      [{ asked: ["saw"] }, /known malware: helper@1.6/, true],
    ]) {
      const { mark, release } = await pilk(needs);
      const bad = { name: "helper", version: "1.6", files: { "helper.pth": `import os; os.mkdir("${mark}-tool")` } };
      using here = await site(installer, [release, module("saw", { requires: ["helper"] }), bad]);
      await here.expectRefused(said, "deps ensure stt.silk");
      expect([existsSync(mark), existsSync(`${mark}-tool`)]).toEqual([starts, false]);
    }
  });

  testWith(TOOLS, "a source with only a setup.py is not run before setuptools is vetted", async () => {
    const mark = new Machine().path("built");
    const bytes = await tarGz(["pilk-0.2.4/setup.py", `open(${JSON.stringify(mark)}, "w")`]);
    using here = await site(installer, [
      { name: "pilk", version: "0.2.4", file: "pilk-0.2.4.tar.gz", bytes },
      { name: "setuptools", version: "70.0", requires: ["helper"] },
      { name: "helper", version: "1.6" },
    ]);
    await here.expectRefused(/known malware: helper@1.6/, "deps ensure stt.silk");
    expect(existsSync(mark)).toBe(false);
  });

  testWith(TOOLS, "HERMES_LAZY_INSTALL_TARGET takes the packages, and the sealed venv is left alone", async () => {
    const labs = { name: "elevenlabs", version: "1.59.0", requires: ["helper"] };
    const fal = { name: "fal-client", version: "0.13.1", requires: ["helper>=2"] };
    const exa = { name: "exa-py", version: "2.10.2", requires: ["core>=2"] };
    const helpers = [
      module("helper", { version: "1.5", files: { "helper.py": "", "gone.py": "" } }),
      module("helper", { version: "2.0" }),
    ];
    const cores = [module("core"), module("core", { version: "2.0" })];
    const edge = { ...EDGE, requires: [...EDGE.requires, "core"] };
    using here = await site(installer, [edge, labs, fal, exa, ...helpers, ...cores]);
    const { machine } = here;
    await here.put(cores[0]);
    const [target, before] = [machine.path("~/data/lazy packages"), here.files()];
    Object.assign(machine.env, { HERMES_LAZY_INSTALL_TARGET: target, HERMES_DISABLE_LAZY_INSTALLS: "1" });
    const inTarget = () => [...distributionsIn(target)].map(([name, { version }]) => `${name} ${version}`).sort();
    expect([(await machine.hermes("deps ensure tts.edge --dry-run")).code, existsSync(target)]).toEqual([0, false]);
    expect(JSON.parse((await machine.hermes("deps ensure tts.edge --json")).stdout)).toMatchObject({ target });
    expect((await machine.hermes("deps ensure tts.elevenlabs")).stderr).toBe("");
    expect(inTarget()).toEqual(["edge-tts 7.2.7", "elevenlabs 1.59.0", "helper 1.5"]);
    expect(machine.read(`${target}/.python-abi`)).toMatch(/^3\.\d+:\.cpython-\S+$/);
    expect((await machine.hermes("deps list")).stdout).toMatch(/tts.edge +installed/);

    await here.expectRefused(/needs core 2.0, but the 1.0 in .* would hide/, "deps ensure search.exa --upgrade");
    await here.expectRefused(/would replace helper 1.5 with 2.0/, "deps ensure image.fal");
    expect((await machine.hermes("deps ensure image.fal --upgrade")).stderr).toBe("");
    expect([inTarget().at(-1), existsSync(`${target}/gone.py`), here.files()]).toEqual(["helper 2.0", false, before]);

    machine.write({ [`${target}/.python-abi`]: "3.2:.so" });
    await here.expectRefused(/was filled for Python 3.2/);
    machine.write({ "~/.hermes/config.yaml": "security: {allow_lazy_installs: false}" });
    await here.expectRefused(/switched off/);
  });

  testWith(TOOLS, "an outage gives the installer's own words without the password, and is not remembered", async () => {
    let isDown = true;
    using here = await site(installer, undefined, () => (isDown ? new Response("", { status: 503 }) : undefined));
    const env = { PIP_INDEX_URL: here.index.url.replace("//", "//me:hunter22@") };
    const said = await here.expectRefused(/unavailable: \w+ exited with \d\n {2}.*(?:error|fetch)/is, undefined, {
      env,
    });
    expect([said.includes("hunter22"), said.includes("edge-tts==7.2.7")]).toEqual([false, true]);
    isDown = false;
    expect((await here.machine.hermes("deps ensure tts.edge")).code).toBe(0);
  });

  testWith(TOOLS, "nothing is replaced unasked, and a replaced package leaves no file behind", async () => {
    using here = await site(installer);
    await here.put({ name: "helper", version: "2.4", files: { "helper/__init__.py": "", "helper/gone.py": "" } });
    await here.expectRefused(/would replace helper 2.4 with 1.5/);
    expect((await here.machine.hermes("deps ensure tts.edge --dry-run")).stdout).toContain(
      "helper 1.5, in place of 2.4",
    );
    expect((await here.machine.hermes("deps ensure tts.edge --upgrade")).code).toBe(0);
    expect(here.files().filter((name) => /^lib\/.*\/helper[^-]*$/.test(name))).toEqual([
      expect.stringMatching(/helper\.py$/),
    ]);
    expect(here.installed()).toEqual(["edge-tts 7.2.7", "helper 1.5"]);
  });

  testWith(TOOLS, "an installed dependency that will do is kept, and a damaged package is repaired", async () => {
    using here = await site(installer);
    await here.put({ name: "helper", version: "1.0" });
    await here.put(EDGE);
    rmSync(here.machine.path(`${VENV}/${here.files().find((name) => /^lib\/.*edge_tts.*RECORD/.test(name))}`));
    expect((await here.machine.hermes("doctor --json")).json().findings).toMatchObject([
      { id: "deps.half-installed", about: "tts.edge" },
    ]);
    expect((await here.machine.hermes("deps ensure tts.edge")).stderr).toBe("");
    expect([here.installed(), (await here.machine.hermes("doctor --json")).json().findings]).toEqual([
      ["edge-tts 7.2.7", "helper 1.0"],
      [],
    ]);
  });

  testWith(TOOLS, "a dependency that is given as an address is never built", async () => {
    const source = new Machine();
    const project = '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n';
    const bytes = await tarGz(
      ["helper-1.5/pyproject.toml", project],
      ["helper-1.5/backend.py", `open(${JSON.stringify(source.path("built"))}, "w")`],
    );
    using files = pythonIndex([{ ...HELPER, file: "helper-1.5.tar.gz", bytes }]);
    using here = await site(installer, [{ ...EDGE, requires: [`helper @ ${files.origin}/files/helper-1.5.tar.gz`] }]);
    await here.expectRefused(/not a wheel on an index|URL dependenc|building.*disabled/is);
    expect(existsSync(source.path("built"))).toBe(false);
  });

  testWith(TOOLS, "the installer's settings choose the index, and nothing else", async () => {
    using here = await site(installer, [EDGE, HELPER, { name: "stowaway", version: "1" }]);
    const { machine, index } = here;
    await here.put({ name: "helper", version: "1.0" });
    const [stray, extra] = [machine.path("stray"), machine.path("extra.txt")];
    machine.write({
      "extra.txt": "stowaway\n",
      "~/.config/pip/pip.conf": `[install]\nindex-url =\n  ${index.url}\nroot = ${stray}\nrequirement = ${extra}\nforce-reinstall = 1\n[global]\nindex-url = http://127.0.0.1:9\n`,
      "~/.config/uv/uv.toml": `index-strategy = "first-index"\n[pip]\nupgrade = true\nreinstall = true\nno-deps = true\ntarget = "${stray}"\n`,
    });
    // Should the index be lost, the proxy keeps the installer off PyPI.
    const env = { PIP_INDEX_URL: undefined, HTTPS_PROXY: index.origin, UV_EXCLUDE: extra, PIP_PLATFORM: "win32" };
    expect((await machine.hermes("deps ensure tts.edge", { env })).stderr).toBe("");
    expect([here.installed(), existsSync(stray)]).toEqual([["edge-tts 7.2.7", "helper 1.0"], false]);
  });

  testWith(TOOLS, "a wheel overwrites another package's file only if asked, and the venv's own never", async () => {
    const pillow = { name: "pillow", version: "12.3.0", files: { "pillow-12.3.0.data/data/pyvenv.cfg": "home = /" } };
    const xml = { name: "defusedxml", version: "0.7.1", files: { "defusedxml-0.7.1.data/scripts/activate": "true" } };
    const helper = { ...HELPER, files: { "core.py": "new = 1", "shared.py": "" } };
    using here = await site(installer, [EDGE, helper, pillow, xml]);
    await here.put({ name: "core", version: "1", files: { "core.py": "old = 1", "shared.py": "" } });
    await here.expectRefused(/overwrite \S+core.py, which belongs to core\. --upgrade/);
    await here.expectRefused(/own pyvenv.cfg/, "deps ensure tool.vision --upgrade");
    await here.expectRefused(/own bin\/activate/, "deps ensure platform.wecom_callback --upgrade");
    expect((await here.machine.hermes("deps ensure tts.edge --upgrade")).code).toBe(0);
  });

  testWith(TOOLS, "a folder of wheels, which lists no hashes, serves in place of the index", async () => {
    using here = await site(installer);
    for (const { file, bytes } of [EDGE, HELPER].map(wheel)) here.machine.write({ [`~/wheels/${file}`]: bytes });
    const env = { PIP_NO_INDEX: "1", PIP_FIND_LINKS: here.machine.path("~/wheels") };
    expect((await here.machine.hermes("deps ensure tts.edge", { env })).stderr).toBe("");
    expect([here.installed(), here.index.paths]).toEqual([["edge-tts 7.2.7", "helper 1.5"], []]);
  });

  for (const signal of ["SIGTERM", "SIGKILL"])
    testWith(TOOLS, `${signal} to hermes alone ends the installer too`, async () => {
      const [reached, hungUp] = [Promise.withResolvers(), Promise.withResolvers()];
      using silent = Bun.listen({
        hostname: "127.0.0.1",
        port: 0,
        socket: { data: () => reached.resolve(), close: () => hungUp.resolve() },
      });
      using here = await site(installer);
      const env = { PIP_INDEX_URL: `http://127.0.0.1:${silent.port}`, PIP_TIMEOUT: "900", UV_HTTP_TIMEOUT: "900" };
      const child = here.machine.spawn([HERMES, "deps", "ensure", "tts.edge"], { env });
      await reached.promise;
      child.kill(signal);
      await Promise.all([child.exited, hungUp.promise]);
      expect(child.signalCode).toBe(signal);
      if (signal === "SIGTERM") expect(readdirSync(here.machine.path("~/.hermes/cache/deps"))).toEqual([]);
    });

  testWith(TOOLS, "a kill mid-install leaves the venv as it was; two callers then install once", async () => {
    const reached = Promise.withResolvers();
    let stalls = true;
    // The stall comes once the plan is made, which the requirements file shows.
    const isInstalling = () =>
      new Bun.Glob("**/staged").scanSync({ cwd: here.machine.path("~/.hermes"), onlyFiles: false }).next().value ||
      here.osv.queries.length > 1;
    using here = await site(installer, undefined, (path) =>
      stalls && path.endsWith(".whl") && isInstalling() ? (reached.resolve() ?? stalled()) : undefined,
    );
    const { machine } = here;
    Object.assign(machine.env, { UV_NO_CACHE: "1", PIP_NO_CACHE_DIR: "1" });
    const before = here.files();
    const child = machine.spawn([HERMES, "deps", "ensure", "tts.edge"]);
    await reached.promise;
    process.kill(-child.pid, "SIGKILL");
    await child.exited;
    expect(here.files()).toEqual(before);

    stalls = false;
    const results = await Promise.all([1, 2].map(() => machine.hermes("deps ensure tts.edge")));
    expect(results.map(({ stdout }) => stdout.split(" ")[0]).sort()).toEqual(["Installed", "tts.edge"]);
  });
});

testWith(TOOLS, "a replaced package takes along no file that is also another's", async () => {
  using here = await site("uv");
  await here.put({ name: "core", version: "1", files: { "shared.py": "" } });
  await here.put({ name: "helper", version: "2.4", files: { "shared.py": "" } });
  expect((await here.machine.hermes("deps ensure tts.edge --upgrade")).code).toBe(0);
  expect(here.files().filter((name) => /^lib\/.*shared.py$/.test(name))).toHaveLength(1);
});

testWith(TOOLS, "installed malware is found behind a marker and a dependency's extra", async () => {
  const middle = { name: "middle", version: "1", extras: ["fast"], requires: ['helper; extra == "fast"'] };
  using here = await site("uv", [{ ...EDGE, requires: ['middle[fast]; python_version >= "3"'] }, middle]);
  await here.put({ name: "helper", version: "1.6" });
  await here.expectRefused(/known malware: helper@1.6/);
});

testWith(TOOLS, "a plan is dropped if the venv changes while it is carried out", async () => {
  let hasMeddled = false;
  using here = await site("uv", undefined, (path) => {
    if (hasMeddled || here.osv.queries.length < 2 || !path.includes("helper")) return undefined;
    hasMeddled = true;
    const folder = findVenv(here.machine.path(VENV), { cwd: "/" }).site;
    here.machine.write({ [`${folder}/helper-2.4.dist-info/RECORD`]: "" });
    return undefined;
  });
  const { stderr } = await here.machine.hermes("deps ensure tts.edge", { env: { UV_NO_CACHE: "1" } });
  expect([stderr, here.installed()]).toEqual([expect.stringContaining("changed the venv"), ["helper 2.4"]]);
});

testWith(TOOLS, "callers with different homes install once", async () => {
  using here = await site("uv");
  const { machine } = here;
  const args = ["deps", "ensure", "tts.edge", "--venv", machine.path(VENV)];
  const results = await Promise.all(
    ["~/a", "~/b", "~/c"].map((home) => machine.hermes(args, { env: { HERMES_HOME: machine.path(home) } })),
  );
  expect(results.map(({ stdout }) => stdout.split(" ")[0]).sort()).toEqual(["Installed", "tts.edge", "tts.edge"]);
});

test("a token in an index's address is masked, whatever its shape", () => {
  const output = "at https://opensesame@host/simple and https://host/a.whl?k=opensesame failed";
  const { installerError } = new FeatureUnavailable("tts.edge", { reason: "installer", message: "", output }, "");
  expect(installerError).toMatch(/^at https:\/\/\*+@host\/simple and https:\/\/host\/a.whl\?\*+ failed$/);
});

test("doctor leaves a package alone that is there for another's sake", async () => {
  const record = (name, version, headers = "") => {
    const folder = `${VENV}/lib/python3.11/site-packages/${name}-${version}.dist-info`;
    const metadata = `Name: ${name}\nVersion: ${version}\n${headers}`;
    return { ...distInfo(VENV, name, version), [`${folder}/RECORD`]: "", [`${folder}/METADATA`]: metadata };
  };
  const machine = new Machine(record("fastapi", "0.133.1"));
  expect((await machine.hermes("doctor --json")).json().findings).toMatchObject([{ about: "tool.dashboard" }]);
  machine.write(record("webapp", "1.0", "Requires-Dist: fastapi\n"));
  expect((await machine.hermes("doctor --json")).json().findings).toEqual([]);
});

testWith(TOOLS, "with neither on PATH, the pip that Python ships is used and not left in the venv", async () => {
  using here = await site(undefined);
  expect([(await here.machine.hermes("deps ensure tts.edge")).stderr, here.installed()]).toEqual([
    "",
    ["edge-tts 7.2.7", "helper 1.5"],
  ]);
});

testWith(TOOLS, "an install that was killed while its files moved in is finished, even with installs off", async () => {
  using here = await site("uv");
  const { machine } = here;
  const inVenv = here.files().find((name) => /^lib\/.*site-packages$/.test(name));
  const pending = `${VENV}/.hermes-pending`;
  machine.write({
    [`${VENV}/${inVenv}/old.py`]: "",
    [`${pending}/journal.json`]: { v: 1, feature: "tts.edge", removals: [`${inVenv}/old.py`, "../../config.yaml"] },
    [`${pending}/files/${inVenv}/edge_tts-7.2.7.dist-info/RECORD`]: "",
    "~/.hermes/config.yaml": "security: {allow_lazy_installs: false}",
  });
  expect((await machine.hermes("doctor")).stdout).toContain("cut short");
  expect((await machine.hermes("deps ensure tts.edge")).code).toBe(0);
  expect([
    here.files().filter((name) => /old|pending/.test(name)),
    existsSync(machine.path("~/.hermes/config.yaml")),
  ]).toEqual([[], true]);
});

testWith(TOOLS, "each opt-out stops ensure; only the administrator's stops install", async () => {
  using here = await site("uv");
  const { machine } = here;
  await here.expectRefused(/switched off/, undefined, { env: { HERMES_DISABLE_LAZY_INSTALLS: "1" } });
  expect((await machine.write({ "~/.hermes/config.yaml": "[broken" }).hermes("deps ensure tts.edge")).code).toBe(2);
  machine.write({
    "~/.hermes/config.yaml": 'security: {allow_lazy_installs: "false"}',
    "~/managed/config.yaml": "security: {allow_lazy_installs: no}",
  });
  await here.expectRefused(/administrator/, "deps install tts.edge");
  rmSync(machine.path("~/managed"), { recursive: true });
  await here.expectRefused(/deps install tts.edge\nBy hand, unchecked: uv pip install/);
  expect(here.index.paths).toEqual([]);
  expect((await machine.hermes("deps install tts.edge")).code).toBe(0);
});

test("only the table's features, and only into a venv", async () => {
  const machine = new Machine();
  mkdirSync(machine.path("system/lib/python3.11/site-packages"), { recursive: true });
  expect(await machine.hermes("deps ensure tts.egde")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("Did you mean tts.edge?"),
  });
  for (const args of ["deps ensure requests", "deps ensure constructor", "deps install tts.edge --venv system"])
    expect((await machine.hermes(args)).code).toBe(2);
  const failure = await ensure("tts.edge", await surroundings(machine)).catch((error) => error);
  expect(failure).toBeInstanceOf(FeatureUnavailable);
  expect(failure).toMatchObject({
    feature: "tts.edge",
    reason: "no-venv",
    manualCommand: "python -m pip install edge-tts==7.2.7",
  });
  expect(allFeatures().length).toBe(43);
});

test("deps list reads the venv without a Python, extras too", async () => {
  const record = (name, version, headers = "") => {
    const folder = `${VENV}/lib/python3.11/site-packages/${name}-${version}.dist-info`;
    return {
      ...distInfo(VENV, name, version),
      [`${folder}/RECORD`]: "",
      [`${folder}/METADATA`]: `Name: ${name}\nVersion: ${version}\n${headers}`,
    };
  };
  const machine = new Machine({
    ...record(
      "edge_tts",
      "7.2.7",
      "Requires-Dist: absent; sys_platform == 'win32'\nRequires-Dist: absent; extra == 'dev'\n",
    ),
    ...record("pillow", "11.0.0"),
    ...record("mem0ai", "2.5"),
    ...record("numpy", "1.0"),
    ...record("modal", "1x_y"),
    ...record("python_telegram_bot", "22.8", 'Requires-Dist: tornado~=6.5; extra == "webhooks"\n'),
  });
  const states = (await machine.hermes("deps list --json"))
    .json()
    .features.flatMap(({ name, state }) => (state === "missing" ? [] : `${name} ${state}`));
  expect(states).toEqual([
    "tts.edge installed",
    "memory.mem0 installed",
    "platform.telegram incomplete",
    "terminal.modal other-version",
    "tool.vision other-version",
  ]);
  expect((await machine.hermes("deps list")).stdout).toMatch(
    /tool.vision +other version +Pillow==12.3.0 \(has 11.0.0\)/,
  );
});

test("doctor warns of a pin that an advisory names, and of none on a new home", async () => {
  const machine = new Machine();
  expect((await machine.hermes("doctor --json")).json().findings).toEqual([]);
  machine.write({ "~/.hermes/advisories/a.json": record("ACME-1", "PyPI:edge-tts@7.2.7") });
  expect((await machine.hermes("doctor --json")).json().findings).toMatchObject([
    { id: "deps.named-pin", aliases: ["ACME-1"], about: "tts.edge" },
  ]);
});
