// The manual's examples are run, and its links followed.
import { expect, test } from "bun:test";
import { cpSync, existsSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { listedCommands } from "../cmd/cli/command.ts";
import { callFor, parseInto } from "../cmd/cli/parse.ts";
import { HERMES as COMMANDS } from "../cmd/commands/table.ts";
import { SETTINGS } from "../lib/config/schema.ts";
import { PICTURE, terminalPicture } from "../scripts/terminal-picture.ts";
import { HERMES, Machine, ROOT } from "./support/machine.ts";
import { record } from "./support/osv.ts";
import { zip } from "./support/registries.ts";
import { Repository } from "./support/repository.ts";
import { testWith } from "./support/tools.ts";

const PAGES = ["*.md", "docs/*.md"].flatMap((glob) => [...new Bun.Glob(glob).scanSync(ROOT)]);
const read = (page: string) => readFileSync(join(ROOT, page), "utf8");
const blocksOf = (page: string, language: string) =>
  [...read(page).matchAll(new RegExp(`^\`\`\`${language}\\n(.*?)^\`\`\``, "gms"))].map(([, text]) => text);

/** What a reader is taken to have. Every program that an example could start only says that it ran. */
async function reader() {
  const machine = await Repository.create({
    "AGENTS.md": "Be brief.\n",
    "docs/prompt.txt": "Be brief.\n",
    "pdf/SKILL.md": "---\nname: pdf\ndescription: Reads PDFs\n---\nRead it.\n",
    ".mcp.json": { mcpServers: { github: { command: "server" } } },
    "~/.config/fish/config.fish": "",
    "~/.hermes/config.yaml": "command_allowlist: [docker compose down, docker stop web]\n",
    "all.zip": zip({ "MAL-1.json": JSON.stringify(record("MAL-1", "made-up")) }),
  });
  for (const name of [
    "build.sh",
    "deploy.sh",
    ...["docker", "make", "npm", "rm", "server"].map((each) => `~/bin/${each}`),
  ])
    machine.writeProgram(name, `#!/bin/sh\necho ran ${name}\n`);
  machine.writeProgram("~/bin/git", '#!/bin/sh\n[ "$1" = push ] || PATH=/usr/bin exec git "$@"\n');
  symlinkSync(HERMES, machine.path("~/bin/hermes"));
  Object.assign(machine.env, { PATH: `${machine.path("~/bin")}:/usr/bin:/bin`, EDITOR: "true" });
  return machine;
}

/** Examples that do not exit 0 there: they refuse, or they need what a test does not have. */
const ENDINGS: [RegExp, number, string][] = [
  [/check command 'git clean/, 3, "ask"],
  [/check (?:command|package) .*@/, 1, "block"],
  [/guard (?:-- git push --force|-c 'make clean)/, 126, "nobody to ask"],
  [/^hermes (?:advisories update(?! --from)|tools install|fetch)/, 1, "offline"],
  [/^hermes tools remove/, 1, "has not installed"],
  [/^hermes deps (?:ensure|install)/, 1, "found no venv"],
  [/^hermes setup +#/, 2, "no terminal"],
  [/^hermes check user/, 1, "a pairing code"],
  [/^hermes pairing approve/, 1, "nobody has asked"],
  [/^hermes pairing revoke/, 1, "not found"],
  [/^hermes verify/, 2, "no such file"],
];

const shellLinesOf = (page: string) =>
  blocksOf(page, "sh")
    .flatMap((block) => block.replaceAll("\\\n", "").split("\n"))
    .filter((line) => /(?:^|\| )hermes /.test(line));

for (const page of PAGES.filter((each) => shellLinesOf(each).length > 0)) {
  testWith(["git", "bwrap"], `the commands in ${page} work, in their order`, async () => {
    const machine = await reader();
    for (const line of shellLinesOf(page)) {
      const [, code = 0, words = ""] = ENDINGS.find(([pattern]) => pattern.test(line)) ?? [];
      const ran = await machine.run(["bash", "-c", line.replace(/\bHEX\b/, "0".repeat(64))]);
      expect([line, ran.code, ran.stdout + ran.stderr]).toEqual([line, code, expect.stringContaining(words)]);
    }
  });
}

test.each(blocksOf("README.md", "console"))("the README shows real output %#", async (block) => {
  const machine = await reader();
  cpSync(join(ROOT, "examples"), machine.path("examples"), { recursive: true });
  const [command, ...shown] = block.trimEnd().split("\n");
  await machine.must([HERMES, "hook", "install", "shell"]);
  const { stdout } = await machine.run(["bash", "-c", `. ~/.hermes/shell/init.sh; ${command.slice("$ ".length)} 2>&1`]);
  const pattern = shown.map((line) => (line.trim() === "…" ? "[^]*" : `${RegExp.escape(line)}\n`)).join("");
  expect(stdout).toMatch(new RegExp(`^${pattern}$`));
});

test("the README's picture is current (npm run docs)", async () => {
  const picture = await terminalPicture(HERMES);
  expect(picture).toContain("Found 1 known-malicious package.");
  expect(readFileSync(PICTURE, "utf8")).toBe(picture);
});

test("docs/settings.md has a row for every key", () => {
  // In a row, `.b` after `x.a` stands for `x.b`.
  const listed = [...read("docs/settings.md").matchAll(/^\| (`.*?) \|/gm)].flatMap(([, cell]) => {
    const keys = [...cell.matchAll(/`(.*?)`/g)].map(([, key]) => key);
    return keys.map((key) => (key.startsWith(".") ? keys[0].replace(/\.\w+$/, key) : key));
  });
  expect(Object.keys(SETTINGS).filter((key) => !listed.includes(key))).toEqual([]);
});

const YAML_BLOCKS = PAGES.flatMap((page) => blocksOf(page, "yaml").map((text) => [page, text])).filter(([, text]) =>
  /^(?:security|approvals|auxiliary):/.test(text),
);

test.each(YAML_BLOCKS)("the settings in %s load without a warning", async (_, text) => {
  const machine = new Machine({ "~/.hermes/config.yaml": text });
  expect(await machine.hermes("tools list")).toMatchObject({ code: 0, stderr: "" });
});

test("every link leads to a file and a heading, and the README lists every page", () => {
  const anchorsOf = (page: string) =>
    [...read(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const broken = PAGES.flatMap((page) =>
    [
      ...read(page)
        .replace(/```.*?```|`[^`\n]*`/gs, "")
        .matchAll(/\]\((?!https?:)([^#)]*)(?:#([^)]*))?\)/g),
    ].flatMap(([link, file, anchor]) => {
      const target = file ? join(dirname(page), file) : page;
      return existsSync(join(ROOT, target)) && (!anchor || anchorsOf(target).includes(anchor))
        ? []
        : `${page}: ${link}`;
    }),
  );
  expect(broken).toEqual([]);
  expect(PAGES.filter((page) => page.startsWith("docs/") && !read("README.md").includes(`](${page})`))).toEqual([]);
});

async function commandsBelow(target, names: string[] = []) {
  const below = "commands" in target ? listedCommands(target) : [];
  const nested = await Promise.all(below.map(async ([name, load]) => commandsBelow(await load(), [...names, name])));
  return [[names.join(" "), target], ...nested.flat()];
}

test.each(await commandsBelow(COMMANDS))(
  "hermes %s --help has examples, and they parse",
  async (name, { examples }) => {
    const machine = new Machine();
    const { stdout } = await machine.hermes([...name.split(" ").filter(Boolean), "--help"]);
    expect(stdout).toContain(`EXAMPLES\n\n  hermes ${name}`);
    expect(stdout).not.toMatch(/\bfloor\b/i);
    expect(read("docs/commands.md")).toContain(`\`${name.split(" ")[0]}`);
    for (const example of examples) {
      const words = [...example.replace(/ (?:[<|]|>>?) .*/, "").matchAll(/'([^']*)'|"([^"]*)"|\S+/g)];
      const parsed = { names: [], target: COMMANDS, flags: {}, operands: [] };
      await parseInto(
        parsed,
        words.map(([bare, single, double]) => single ?? double ?? bare),
      );
      expect(callFor(parsed.target, parsed)).toBeDefined();
      expect(parsed.target).toHaveProperty("run");
    }
  },
);
