import { expect, test } from "bun:test";
import fc from "fast-check";
import { analyze } from "../../lib/shell/analyze.ts";
import { quoted } from "../../lib/shell/words.ts";
import { plansOf } from "../../lib/supplychain/installs/plan.ts";
import { mayHavePlan } from "../../lib/supplychain/installs/programs.ts";
import { spelled } from "../../lib/supplychain/package.ts";

function named(line: string | string[]) {
  const { invocations } = analyze(line, { cwd: "/project", env: {}, homeOf: () => "/home/me" });
  return [...new Set(plansOf(invocations).flatMap(({ requests }) => requests.map(spelled)))].join(" ");
}

/** A command, then the packages that it names. */
const CASES = `
npx -y a@1.2.3 serve b => a@1.2.3
npx @s/a@latest => @s/a
npx a@^1.2.3 => a
npx a@1.2 => a
npx a@=v1.2.3 => a@1.2.3
npx --registry https://registry.example a => a
npx -p a -p b@1.0.0 c => a b@1.0.0
npx --package=a -c 'b c' => a
npx a -p b => a
npx --novel a b c => a b
npx --api-key hunter2 a => a
npx -yq a => a
npx -- a => a
npx x@npm:@s/b@1.0.0 => @s/b@1.0.0
npx npm:b@1.0.0 => b@1.0.0
npx ./a =>
npx user/repo =>
npx a.tgz =>
npx a@$VERSION => a
'C:\\Program Files\\nodejs\\NPX.CMD' a => a
cmd /c npx -y a@1.0.0 => a@1.0.0
cmd.exe /C 'npx -y a@1.0.0' => a@1.0.0
env -S 'A=1 npx a' => a
sudo sh -c 'cd /srv && exec npx a' => a
npm exec -p a b => a
npm exec b --package a => a
npm x -- a --package b => a
npm --prefix web i -D a@1.0.0 b => a@1.0.0 b
npm --novel value install a => a
npm isntall --tag next --omit dev a => a
npm install https://registry.example/a/-/a-1.0.0.tgz => a@1.0.0
npm install a@github:user/repo ../b =>
npm install --dry-run a =>
npm install --dry-run --no-dry-run a => a
npm install --dry-run=false a => a
npm create vite@5.0.0 app => create-vite@5.0.0
npm init @s => @s/create
npm init -y =>
npm uninstall a =>
npm view a =>
npm run install a =>
echo npm install a =>
pnpm add -w a => a
pnpm -F web add a => a
pnpm dlx -c a b => a
pnpm --package=a dlx b => a
pnpx --allow-build b a => a
yarn add a => a
yarn global add a => a
yarn workspace web add a => a
yarn dlx -p a b => a
yarn test a =>
bun add -d a => a
bun x --bun a b => a
bunx -p a b => a
pip install 'a[x,y]==1.0' 'b>=2' c===3 => a@1.0 b c@3
pip3.12 install -U -i https://registry.example -t out a => a
pip install -Ur requirements.txt =>
pip install --no-binary :all: a => a
pip install 'a==1.0; python_version > "3"' => a@1.0
pip install 'a @ git+https://git.example/a' -e . dist/b-1.0-py3-none-any.whl =>
pip download a==1.0 => a@1.0
pip install "a==$V" => a
pip uninstall a =>
python3 -I -m pip install a==1.0 => a@1.0
python -mpip install a => a
py -3 -m pipx run a => a
python script.py -m pip install a =>
uvx a@1.2.3 b => a@1.2.3
uvx 'a[x]@latest' => a
uvx --python 3.12 a => a
uvx -p 3.12 a => a
uvx --from=a==1.0 b => a@1.0
uvx --with 'b[x,y]>=1,<2,c==3' a => a b c@3
uvx --from git+https://git.example/a@v1 a =>
uvx --isolated a check => a
uvx python@3.12 -c 1 =>
uv --directory x tool run --from a b => a
uv tool install a==1.0 --with b => a@1.0 b
uv add --dev --group lint a => a
uv pip install --python .venv a==1.0 => a@1.0
uv run --with a script.py --with b => a
uv run pip install a => a
uv remove a =>
pipx run a b => a
pipx run --spec a==1.0 b => a@1.0
pipx run --pip-args '--pre' --python python3 a => a
pipx inject app a => a
pipx install a==1.0 => a@1.0
poetry add a@1.0 b@^2 -G dev => a@1.0 b
poetry self add a => a
pdm add -dG test a==1.0 => a@1.0
pipenv install --dev a==1.0 => a@1.0
cargo +nightly install a --version 1.0.0 => a@1.0.0
cargo add a@=1.0.0 b@1 -F c => a@1.0.0 b
cargo install --git https://git.example/a a =>
gem install a -v '= 1.0' -- --with-b c => a@1.0
gem i a:1.0 b:'~>2' => a@1.0 b
bundle add a --version 1.0 => a@1.0
gem install -r a => a
cargo install --registry crates-io a => a
cargo install --registry ours a =>
npm upd a => a
npm installTest a => a
npm install --dry-run false a => a
npm install --dry-run true a =>
npx ' a@1.0.0 ' => a@1.0.0
npx -k Qm4tV8xLp2Zr7Kd9 a => a
npx --novel a 0123456789abcdef0123456789abcdef => a
pnpm add --workspace a =>
pnpm recursive add a => a
corepack pnpm@9 add a => a
corepack enable =>
deno run -A npm:@s/a@1.0.0/cli npm:b => @s/a@1.0.0
deno add npm:a jsr:@s/b => a
deno add -D a@1.0.0 @s/b jsr:@s/c d@npm:e => a@1.0.0 @s/b e
deno add --jsr @s/a =>
deno install -g a => a
deno install -e main.ts =>
deno x a b => a
deno x jsr:@s/a =>
dx -y a@1.0.0 => a@1.0.0
deno run a =>
deno npm:a b => a
deno init --npm vite => create-vite
pn i a => a
pn dlx a => a
pnpm m install a => a
pnpm pm add a => a
pnpm with current add a => a
pnpm with 11 dlx a => a
pnpm store add a => a
pnpm run add a =>
pnpm link a =>
bun add --config a => a
bun c vite => create-vite
yarn add -C a => a
yarn workspaces foreach -A add a => a
npm u a => a
npm c get a =>
npm i --filter a => a
npm link a@1.0.0 ../b => a@1.0.0
npm pack a => a
npm cache add a => a
corepack --novel value yarn@4 add a => a
corepack install -g pnpm@9 =>
ni -D a => a
nlx a b => a
aikido-pip3 install a => a
safe-chain npx a => a
sfw --verbose uv add a => a
pmg --config c.yml pnpm add a => a
socket raw-npm i a => a
volta run --node 22 npm i a => a
nvm exec --silent lts/jod npm i a => a
nvm exec npm i a => a
fnm exec --using 22 npm i a => a
mise x node@22 -c 'npm i a' => a
rustup run stable cargo install a => a
hermes guard --firewall --min-age 2d -- npm i a => a
uv run --with-editable . -m pip install a => a
uv tool run pip@25 install a => pip@25 a
codex mcp add s --env K=v -- uvx a==1.0 => a@1.0
gemini mcp add -s user s npx -e K=v -- -y a@1.0.0 => a@1.0.0
claude mcp add s -- sh -c 'cd /srv && npx a' => a
claude mcp add-json s '{"command": "cmd", "args": ["/c", "npx", "a"]}' => a
code --add-mcp='{"name": "s", "command": "pnpm", "args": ["dlx", "a"]}' => a
hermes mcp add s --command npx --args -y a => a
claude mcp add --transport http s https://mcp.example =>
echo claude mcp add s -- npx a =>
deno run main.ts npm:a =>
uv tool upgrade a => a
pipx upgrade --install a => a
python --check-hash-based-pycs never -uW ignore -m pip install a => a
yarn global --novel value add a => a
yarn workspace web --novel value add a => a
yarn workspace web run add a =>
yarn add a@${"patch:a@".repeat(12)} => a
npx --novel a -p 80 => 80 a
uvx --novel a --from b => b a
poetry add a=1.0 b:2.0 'c 3.0' => a@1.0 b@2.0 c@3.0
`;

test.each(
  CASES.trim()
    .split("\n")
    .map((line) => line.split(/ => ?/)),
)("%s names %p", (line, packages) => {
  expect(named(line)).toBe(packages);
});

test("padding does not hide a package", () => {
  expect(named(["npm", "install", `a@${"1.0.0 || ".repeat(1000)}2`])).toBe("a");
});

test("known options before a runner's package never change which package it is", () => {
  const options = {
    npx: [["-y"], ["--registry", "other"], ["--cache=other"], ["--loglevel", "other"], ["--no-audit"], ["-w", "other"]],
    uvx: [["-q"], ["-p", "other"], ["--index=other"], ["--refresh-package", "other"], ["--no-cache"], ["-Pother"]],
  };
  for (const [runner, choices] of Object.entries(options)) {
    fc.assert(
      fc.property(
        fc.array(fc.constantFrom(...choices)),
        fc.array(fc.constantFrom(...choices, ["more"])),
        (before, after) => {
          expect(named([runner, ...before.flat(), "demo@1.2.3", ...after.flat()])).toBe("demo@1.2.3");
        },
      ),
    );
  }
});

test("an unknown option hides no package, wherever it stands", () => {
  const rows = CASES.trim()
    .split("\n")
    .map((line) => line.split(/ => ?/))
    // The others have no options of their own in that place, or refuse an unknown one.
    .filter(([line]) => /^(?:np[mx]|pnp[mx]|yarn|bunx?|pip|pipx|uvx?|poetry|pdm|gem) [^'"]*$/.test(line))
    .filter(([line, packages]) => packages && !/^uv (?:tool )?run .*pip/.test(line));
  const hidden = rows.flatMap(([line, packages]) => {
    const words = line.split(" ");
    return words
      .flatMap((word, at) =>
        word.startsWith("-")
          ? []
          : ["--novel", "--novel z", "--novel=z"].map((each) => words.toSpliced(at + 1, 0, each)),
      )
      .map((each) => each.join(" "))
      .filter((each) => packages.split(" ").some((name) => !named(each).split(" ").includes(name)));
  });
  expect(hidden).toEqual([]);
});

test("no later arguments hide the package that an install names first", () => {
  const install = fc.constantFrom(
    "npm install",
    "pnpm add",
    "yarn add",
    "bun add",
    "pip install",
    "uv add",
    "cargo add",
  );
  fc.assert(
    fc.property(install, fc.array(fc.string().filter((word) => !word.startsWith("-"))), (command, args) => {
      expect(named([...command.split(" "), "first", ...args]).split(" ")).toContain("first");
    }),
  );
});

test("any arguments name the same packages as argv, as quoted text and behind a launcher", () => {
  const programs = fc.constantFrom(
    ..."npm npx pnpm yarn bun pip python uv uvx pipx poetry pipenv cargo gem bundle".split(" "),
  );
  const word = fc.oneof(
    fc.string(),
    fc.constantFrom(
      ..."install add run tool pip dlx exec create -p -r -m -- --with --from a@ a@patch: a== @".split(" "),
    ),
  );
  fc.assert(
    fc.property(programs, fc.array(word), (program, args) => {
      const argv = [program, ...args];
      const packages = named(argv);
      expect(packages).toBeString();
      expect(named(argv.map(quoted).join(" "))).toBe(packages);
      expect(named(["sudo", "env", "A=1", ...argv])).toBe(packages);
    }),
    { numRuns: 10 * fc.readConfigureGlobal().numRuns },
  );
});

test("a call that is passed over without reading it has no plan", () => {
  const word = fc.constantFrom(
    ..."test start run install i exec -m pip -I -- --prefix a.py mcp add a@1.0.0".split(" "),
  );
  const argv = fc.tuple(fc.constantFrom("npm", "python3", "py", "pnpm", "claude"), fc.array(word, { maxLength: 5 }));
  fc.assert(
    fc.property(argv, ([program, args]) => {
      const { invocations } = analyze([program, ...args], { cwd: "/project", env: {}, homeOf: () => "/home/me" });
      expect(plansOf(invocations.filter((call) => !mayHavePlan(call)))).toEqual([]);
    }),
    { numRuns: 2000 },
  );
});
