// Files that list packages among other things: code, build files and bills of materials.
import { expect, test } from "bun:test";
import fc from "fast-check";
import { readSetupLists } from "../../lib/supplychain/ecosystems/pypi/formats/_setup-lists.ts";
import { Machine } from "../support/machine.ts";
import { Repository } from "../support/repository.ts";

const BAD = "mistralai==2.4.6";
const BOM = { bomFormat: "CycloneDX", components: [{ purl: "pkg:pypi/mistralai@2.4.6" }] };
const DYNAMIC = '[tool.setuptools.dynamic]\ndependencies = {file = ["deps.txt"]}\n';
const PAGE = "<html><body>502 Bad Gateway</body></html>\n";

const placesIn = ({ findings }) =>
  findings.flatMap(({ locations }) => locations.map(({ path, line }) => `${path}:${line}`)).sort();

test("each kind is found on the disk, in the index and in history", async () => {
  const files = {
    "Dockerfile.prod": `FROM python\nRUN pip install ${BAD}\n`,
    "a/deps.txt": BAD,
    "b/pins.txt": BAD,
    "bom.json": JSON.stringify(BOM),
    "c/base.txt": BAD,
    "ci/action.yml": `runs:\n  steps:\n    - run: uvx ${BAD}\n`,
    "envs/lab.yaml": `dependencies:\n- pip: [${BAD}]\n`,
    "report.py": `# /// script\n# dependencies = ["${BAD}"]\n# ///\n`,
  };
  const repository = await Repository.create();
  await repository.commit({
    "a/pyproject.toml": DYNAMIC,
    "b/setup.py": 'with open("pins.txt") as f:\n  pins = f.read().split()\nsetup(install_requires=pins)\n',
    "c/setup.cfg": "[options]\ninstall_requires = file: base.txt\n",
  });
  await repository.stage(files);
  const expected = Object.keys(files).map((name, at) => `${name}:${[2, 1, 1, 1, 1, 3, 2, 2][at]}`);
  expect(placesIn((await repository.hermes("doctor . --json")).json())).toEqual(expected);
  expect(placesIn((await repository.hermes("doctor --staged --json")).json())).toEqual(expected);
  await repository.commit();
  await repository.git("rm -qr .");
  await repository.commit();
  const past = await repository.hermes("doctor . --history --json");
  for (const name of Object.keys(files)) expect(past.stdout).toContain(`"${name}"`);
});

test("a file that lists nothing is neither shown nor a problem", async () => {
  const machine = new Machine({
    "a.py": "<<<<<<< HEAD\nprint(1)\n",
    "b.py": 'EXAMPLE = """\n# /// script\n# dependencies = [\n# ///\n"""\n',
    Dockerfile: "FROM node\nRUN npm ci && pip install -r requirements.txt\n",
    "environment.yml": "dependencies:\n  - mistralai==2.4.6\n",
    "setup.cfg": "[flake8]\nmax-line-length = 100\n",
    "bom.json": { parts: ["screw"] },
    "sbom.json": "",
    "lib/python3.12/site-packages/x/tool.py": `# /// script\n# dependencies = ["${BAD}"]\n# ///\n`,
  });
  const result = await machine.hermes("doctor . --json --strict");
  expect([result.code, result.json().scanned]).toEqual([0, []]);
});

test("any JSON file that is named may be a bill of materials", async () => {
  const machine = await Repository.create({ "image.json": { predicate: BOM }, "other.json": { a: 1 } });
  expect((await machine.hermes("doctor image.json")).code).toBe(1);
  expect((await machine.hermes("doctor other.json")).code).toBe(3);
  await machine.stage({});
  expect((await machine.hermes("doctor --staged image.json")).code).toBe(1);
  expect((await machine.hermes("doctor --staged other.json")).code).toBe(0);
  await machine.commit();
  await machine.commit({ "image.json": { bomFormat: "CycloneDX" } });
  expect((await machine.hermes("doctor --history image.json")).stdout).toContain("mistralai");
});

test.each([
  [".github/workflows/ci.yml", PAGE, 3],
  [".github/workflows/ci.yml", "404: Not Found", 3],
  [".github/workflows/ci.yml", "Too many requests\n", 3],
  [".github/workflows/ci.yml", '{"message": "Not Found", "status": "404"}', 3],
  [".github/workflows/ci.yml", "# on: push\n", 0],
  [".github/workflows/labels.yml", "docs:\n  - docs/**\n", 0],
  [".mcp.json", '{"error": "Forbidden"}', 3],
  [".gemini/settings.json", PAGE, 3],
  ["environment.yml", PAGE, 3],
])("%s with %j exits %d", async (name, text, code) => {
  expect((await new Machine({ [name]: text }).hermes("doctor .")).code).toBe(code);
});

test("what only looks like a heredoc hides no later command", async () => {
  const machine = new Machine({ Dockerfile: `FROM x\nRUN echo 'a <<B ' $((1 <<C ))\nRUN pip install ${BAD}\n` });
  expect(placesIn((await machine.hermes("doctor . --json")).json())).toEqual(["Dockerfile:3"]);
});

test("a computed list in setup.py is named, unless it is a requirements file", () => {
  expect(readSetupLists("setup(install_requires=find())").unread).toEqual(["the requirements that line 1 computes"]);
  const text = 'def reqs(n):\n  return open(join("requirements", n))\nsetup(install_requires=reqs("a.txt"))';
  expect(readSetupLists(text)).toMatchObject({ unread: [], includes: ["requirements/a.txt"] });
});

test("a pin in setup.py is found through any chain of names and sums", () => {
  const step = fc.constantFrom("X", "[*X]", "list(X)", '["b"] + X', "X if a else []", "[x for x in X]", "f(X)");
  fc.assert(
    fc.property(fc.array(step, { maxLength: 6 }), (steps) => {
      const chain = steps.map((each, at) => `v${at + 1} = ${each.replace("X", `v${at}`)}\n`).join("");
      const { entries } = readSetupLists(`v0 = ["a==1.0"]\n${chain}setup(install_requires=v${steps.length})`);
      expect(entries).toContainEqual(expect.objectContaining({ name: "a", version: "1.0", key: "1" }));
    }),
  );
});
