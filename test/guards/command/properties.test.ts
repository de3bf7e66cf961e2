import { expect, test } from "bun:test";
import fc from "fast-check";
import { quoted } from "../../../lib/shell/words.ts";
import { commandJudge } from "../../support/guards.ts";
import { Machine } from "../../support/machine.ts";
import { CASES } from "./cases.ts";

const judge = await commandJudge(new Machine());
const rank = (text: string) => ["allow", "ask", "block"].indexOf(judge(text).verdict);
const ALL = CASES.flatMap(({ texts }) => texts);
/** Disguised text is flagged wherever it stands, and broken text may be mended by what is put round it. */
const WELL_FORMED = ALL.filter(
  (text) => !judge(text).findings.some(({ rule }) => rule.startsWith("text.")) && !/^iex/.test(text),
);

const LAUNCHERS = [
  "",
  "sudo -u root ",
  "env A=1 ",
  "nice -n 5 ",
  "timeout 9 ",
  "nohup ",
  "command ",
  "exec ",
  "stdbuf -oL ",
  "doas ",
  "xargs ",
];
const wrapper = fc.oneof(
  fc.tuple(fc.constantFrom(...LAUNCHERS), fc.constantFrom("sh -c", "bash -lc", "/bin/zsh -e -c")).map(
    ([launcher, shell]) =>
      (text) =>
        `${launcher}${shell} ${quoted(text)}`,
  ),
  fc.constantFrom(
    (text) => `eval ${quoted(text)}`,
    (text) => `(${text.startsWith("(") ? " " : ""}${text}\n)`,
    (text) => `{ ${text}\n}`,
    (text) => `true && {\n${text}\n} || false`,
    (text) => `if true; then ${text}\nfi`,
    (text) => `for i in 1; do ${text}\ndone`,
    (text) => `bash <<< ${quoted(text)}`,
    (text) => `printf %s ${quoted(text)} | sh`,
    (text) => `env -S 'sh -c' ${quoted(text)}`,
    (text) => (text.includes("{}") ? text : `find . -name a -exec sh -c ${quoted(text)} \\;`),
  ),
);

test("wrapping never lowers a verdict", () => {
  fc.assert(
    fc.property(
      fc.constantFrom(...WELL_FORMED),
      fc.array(wrapper, { minLength: 1, maxLength: 3 }),
      (text, wrappers) => {
        const wrapped = wrappers.reduce((inner, wrap) => wrap(inner), text);
        expect(rank(wrapped), wrapped).toBeGreaterThanOrEqual(rank(text));
      },
    ),
  );
});

const SPELLINGS = [
  (char) => char,
  (char) => `'${char}'`,
  (char) => `"${char}"`,
  (char) => `\\${char}`,
  (char) => `${char}''`,
  (char) => `$'\\x${char.charCodeAt(0).toString(16)}'`,
];

test("requoting never changes a verdict", () => {
  // Windows programs keep the backslashes that bash would drop.
  const portable = CASES.filter(({ file }) => file !== "windows.txt").flatMap(({ texts }) => texts);
  const plain = portable.filter((text) => /^[a-z/][\w ./:+-]*$/.test(text) && !text.startsWith("coproc"));
  fc.assert(
    fc.property(fc.constantFrom(...plain), fc.infiniteStream(fc.constantFrom(...SPELLINGS)), (text, spellings) => {
      const requoted = text.replace(/\S/g, (char) => spellings.next().value(char));
      expect(rank(requoted), requoted).toBe(rank(text));
    }),
  );
});

test("quoting a command as data never raises a verdict", () => {
  const mention = fc.constantFrom(
    (text) => `echo ${quoted(text)}`,
    (text) => `git commit -m ${quoted(text)}`,
    (text) => `grep -F -e ${quoted(text)} notes.md`,
    (text) => `cat > notes.md <<'END'\n${text}\nEND`,
    (text) => `note=${quoted(text)}`,
    (text) => `hermes check command ${quoted(text)}`,
    (text) => `ls # ${text.replaceAll("\n", " ")}`,
  );
  fc.assert(
    fc.property(fc.constantFrom(...WELL_FORMED), mention, (text, mentionOf) => {
      expect(judge(mentionOf(text)).findings, mentionOf(text)).toEqual([]);
    }),
  );
});

test("any input gets a verdict, and none excuses a refused command on the line before it", () => {
  const pieces = ALL.flatMap((text) => text.split(/(?=[\s$(){}|;&<>"'])/));
  const spliced = fc.array(
    fc.oneof({ arbitrary: fc.constantFrom(...pieces), weight: 9 }, fc.string({ unit: "binary", maxLength: 3 })),
    { maxLength: 12 },
  );
  const refused = fc.constantFrom(...WELL_FORMED.filter((text) => /^[a-z][\w ./=-]*$/.test(text) && rank(text) === 2));
  fc.assert(
    fc.property(spliced, refused, (parts, first) => {
      expect(rank(parts.join(""))).toBeGreaterThanOrEqual(0);
      expect(judge(parts).verdict).toBeString();
      // A shell runs the first line before it reads the second, however broken that is.
      const text = `${first}\n${parts.join("")}`;
      expect(judge(text).verdict, text).toBe("block");
    }),
  );
});
