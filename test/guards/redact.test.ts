import { expect, test } from "bun:test";
import fc from "fast-check";
import { Redactor, redact } from "../../lib/guards/mod.ts";
import { wordSearch } from "../../lib/guards/redact/search.ts";

// Put together here, so that no scanner takes this file for a leak.
const BODY = "Zq8".repeat(12);
const base64 = `${"MIIEvQ+/9w".repeat(6)}AAAA\n`;
const pem = (label: string, body: string) => `-----BEGIN ${label}-----\n${body}-----END ${label}-----`;

const MASKED: [string, string][] = [
  [`a ghp_${BODY}.`, "a ghp_Zq...8Zq8."],
  [`\x1b[31msk-proj-${BODY}\x1b[0m`, "\x1b[31msk-pro...8Zq8\x1b[0m"],
  [`x%3Dglpat-${BODY} AKIA${"Z7".repeat(8)} hf_abcdefghij`, "x%3Dglpat-...8Zq8 AKIAZ7...Z7Z7 ***"],
  [`eyJhbGciOiJub25lIn0.eyJzdWIiOiIxIn0.${BODY}`, "eyJhbG...8Zq8"],
  ['curl -H "Authorization: Bearer hunter2" -u me:hunter2', 'curl -H "Authorization: Bearer ***" -u me:***'],
  ["proxy-authorization: Basic aHVudGVyMg==", "proxy-authorization: Basic ***"],
  ["Cookie: a=1; b=2", "Cookie: ***"],
  ["X-Api-Key: hunter", "X-Api-Key: ***"],
  ["sent Bearer abc123def456", "sent Bearer ***"],
  ["postgres://me:p@ss@db.example/x redis://:hunter2@db", "postgres://me:***@db.example/x redis://:***@db"],
  [`https://${BODY}@git.example/a`, "https://***@git.example/a"],
  [
    "/a?page=2&access_token=abc&X-Amz-Signature=f00&sig=1#top",
    "/a?page=2&access_token=***&X-Amz-Signature=***&sig=***#top",
  ],
  [
    `export OPENAI_API_KEY=${BODY} PGPASSWORD='two words' STRIPE_KEY=abc`,
    "export OPENAI_API_KEY=Zq8Zq8...8Zq8 PGPASSWORD='***' STRIPE_KEY=***",
  ],
  [`DB_PASSWORD_PROD=${BODY}`, "DB_PASSWORD_PROD=***"],
  ['{"clientSecret": "a\\"b", "token_count": 5}', '{"clientSecret": "***", "token_count": 5}'],
  ['"{\\"password\\":\\"hunter2\\"}"', '"{\\"password\\":\\"***\\"}"'],
  ["  password: correct horse\n  user: me", "  password: ***\n  user: me"],
  ["//registry.example/:_authToken=abc123 key=abc123def", "//registry.example/:_authToken=*** key=***"],
  ["tool --token abc --password=hunter2; mysql -u me -phunter2", "tool --token *** --password=***; mysql -u me -p***"],
  [`https://api.telegram.org/bot123456789:${BODY}/send`, "https://api.telegram.org/bot123456789:***/send"],
  [`a\n${pem("OPENSSH PRIVATE KEY", base64.repeat(3))}\nb`, "a\n[REDACTED PRIVATE KEY]\nb"],
  [pem("RSA PRIVATE KEY", `12:00 ${base64}12:00 `), "[REDACTED PRIVATE KEY]"],
  [JSON.stringify(pem("PRIVATE KEY", base64)), '"[REDACTED PRIVATE KEY]"'],
  [`-----BEGIN PRIVATE KEY-----\n${base64}${base64}the log goes on`, "[REDACTED PRIVATE KEY]\nthe log goes on"],
];

const KEPT = [
  "token_count=512 MAX_TOKENS=100 max_tokens: 4096 tokenizer=bert",
  "TOKEN_URL=https://id.example/token PASSWORD_FILE=/run/secrets/db PWD=/home/me",
  "npm_config_registry=x task-runner-configuration sk-learn-pipeline hf_hub_download(repo)",
  "SyntaxError: Unexpected token: identifier",
  "author: someone, keyboard=us, sorted(x, key=len), PASS: 12 tests",
  'password = os.environ["P"]; token = getToken(); API_KEY=$API_KEY secret: ${{ secrets.A }}',
  "git@git.example:a/b.git https://git@git.example/a https://a.example:8080?mail=a@b.example",
  "Bearer tokens are described in RFC 6750; docker login --password-stdin",
  "id-token: write",
  pem("CERTIFICATE", base64),
];

test.each(MASKED)("masks %j", (text, expected) => {
  expect(redact(text)).toBe(expected);
  expect(redact(expected)).toBe(expected);
});

test.each(KEPT)("keeps %j", (text) => {
  expect(redact(text)).toBe(text);
});

function streamed(text: string, size: number) {
  const redactor = new Redactor();
  let output = "";
  for (let at = 0; at < text.length; at += size) output += redactor.push(text.slice(at, at + size));
  return { early: output, all: output + redactor.end() };
}

test("a stream gives the same result however it is cut", () => {
  const lines = fc.array(fc.constantFrom(...MASKED.map(([text]) => text), ...KEPT), { maxLength: 8 });
  fc.assert(
    fc.property(
      lines,
      fc.integer({ min: 1, max: 200 }),
      (parts, size) => streamed(parts.join("\n"), size).all === redact(parts.join("\n")),
    ),
  );
});

test("an endless line is passed on in parts, and no secret slips through a seam", () => {
  const text = `filler text password=hunter2 ghp_${BODY} `.repeat(20_000);
  const { early, all } = streamed(text, 9973);
  expect(all).toBe(redact(text));
  expect(all.length - early.length).toBeLessThan(300_000);
});

test("a secret too long to hold is dropped whole", () => {
  expect(streamed(`a token=${"Zq8".repeat(1_000_000)} b\n`, 65_536).all).toMatch(/^a token=Zq8Zq8\.\.\..{4} b\n$/);
  expect(streamed(pem("PRIVATE KEY", base64.repeat(30_000)), 65_536).all).not.toContain("MIIE");
});

test("the word search finds what a regular expression would", () => {
  const search = wordSearch(["key", "sk-", "_pat", "SG."], "i");
  const texts = fc.array(fc.constantFrom("key", "KE", "y", "sk", "-", "m", "_pa", "t", "SG", ".", "ë", "ū"));
  fc.assert(
    fc.property(texts, fc.nat(12), (parts, from) => {
      const pattern = Object.assign(/key|sk-|_pat|SG\./gi, { lastIndex: from });
      return search(parts.join(""), from)?.index === pattern.exec(parts.join(""))?.index;
    }),
  );
});
