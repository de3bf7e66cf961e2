import { expect, test } from "bun:test";
import fc from "fast-check";
import { redact } from "../../lib/redact/redact.ts";
import { wordSearch, wordStarts } from "../../lib/redact/search.ts";
import { Redactor } from "../../lib/redact/stream.ts";
import { HERMES, Machine } from "../support/machine.ts";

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
  // Colour codes, control characters, and the bytes of à as `hermes redact` reads them.
  ["\x1b[36mpassword\x1b[0m=hunter2\x1b[0m", "\x1b[36mpassword\x1b[0m=***\x1b[0m"],
  ["{ secret: \x1b[32m'hunter2'\x1b[39m }", "{ secret: \x1b[32m'***'\x1b[39m }"],
  [`\x1b[01;31m\x1b[Kghp_${BODY}`, "\x1b[01;31m\x1b[Kghp_Zq...8Zq8"],
  ["A=1\0TOKEN=hunter2\0B=2 PASSWORD=voil\xc3\xa0tout", "A=1\0TOKEN=***\0B=2 PASSWORD=***"],
  // Headers with any scheme, with quoted parameters, or in a list.
  [`Authorization: SSWS ${BODY} sent`, "Authorization: *** sent"],
  ['Authorization: Digest username="me", response="f00"', "Authorization: Digest ***"],
  ['-H "Cookie: a=b==" -H \'Cookie: a="1"; b=2\' -v', "-H \"Cookie: ***\" -H 'Cookie: ***' -v"],
  ["map[Authorization:[Basic aHVudGVyMg==] X-Api-Key:[abc]]", "map[Authorization:[Basic ***] X-Api-Key:[***]]"],
  ['{"Authorization":["Basic aHVudGVyMg=="]}', '{"Authorization":["Basic ***"]}'],
  // Values that start or go on with punctuation.
  [
    "{'password': b'a1'} PASSWORD=$'a1' secret: Some(\"a1\")",
    "{'password': b'***'} PASSWORD=$'***' secret: Some(\"***\")",
  ],
  ['password: str = "a1"; password = """a1"""', 'password: str = "***"; password = """***"""'],
  ["A_PASS=a'b1 B_PASS=$ecret1 C_PASS=[x9Kd82mz", "A_PASS=*** B_PASS=*** C_PASS=***"],
  ["password: it's mine", "password: ***"],
  // Other ways to assign.
  [
    '<password>a 1</password> <add key="ApiKey" value="a1"/>',
    '<password>***</password> <add key="ApiKey" value="***"/>',
  ],
  [
    '{"name":"DB_PASSWORD","value":"a1"} define("DB_PASSWORD", "a1")',
    '{"name":"DB_PASSWORD","value":"***"} define("DB_PASSWORD", "***")',
  ],
  [
    "ENV API_KEY a1; aws configure set aws_secret_access_key a1",
    "ENV API_KEY ***; aws configure set aws_secret_access_key ***",
  ],
  ["API_KEY ?= a1 -storepass a1 WITH PASSWORD 'a1'", "API_KEY ?= *** -storepass *** WITH PASSWORD '***'"],
  ['SSHPASS=a1 PASS=a1 DB_PW=a1 API key: a1 {pass: "a1"}', 'SSHPASS=*** PASS=*** DB_PW=*** API key: *** {pass: "***"}'],
  [`openai_key: ${BODY}`, "openai_key: Zq8Zq8...8Zq8"],
  // URLs that are escaped, nested or broken.
  ["postgres://me:a/b@db postgres:\\/\\/me:a1@db", "postgres://me:***@db postgres:\\/\\/me:***@db"],
  ["?a=%3Faccess_token%3Da1%26b%3D2&amp;sig=a1", "?a=%3Faccess_token%3D***%26b%3D2&amp;sig=***"],
  [
    "?a=1\\u0026sig=a1 /#access_token=a1&b=2 ?session_id=a1",
    "?a=1\\u0026sig=*** /#access_token=***&b=2 ?session_id=***",
  ],
  // Every password of a command, however far from its name.
  [`curl -d '${"a; ".repeat(200)}' -U a:b -u c:d`, `curl -d '${"a; ".repeat(200)}' -U a:*** -u c:***`],
  [
    "/usr/bin/mysqldump -pa;b && redis-cli -a a1 | docker login -p a1",
    "/usr/bin/mysqldump -p*** && redis-cli -a *** | docker login -p ***",
  ],
  [
    `sshpass -p a1 ssh; machine a login b password c 123456789:AA${BODY}`,
    "sshpass -p *** ssh; machine a login b password *** 123456789:***",
  ],
  // .pgpass, netrc and forms.
  ["db.example:5432:shop:app:plum 77\n*:*:*:me:a\\:b", "db.example:5432:shop:app:***\n*:*:*:me:***"],
  ['echo "localhost:5432:*:me:plum" > f', 'echo "localhost:5432:*:me:***" > f'],
  ["machine a.example\n  login me\n\n  password plum\nok", "machine a.example\n  login me\n\n  password ***\nok"],
  [
    "machine a password b login c\ndefault login me password d",
    "machine a password *** login c\ndefault login me password ***",
  ],
  ['"secret=481&password=pl@m0rchard&page=2" token=12&a=b', '"secret=***&password=***&page=2" token=***&a=b'],
  ['token: "abcdefgh&password=plumOrchard" DB_PASSWORD=a&b=c', 'token: "***" DB_PASSWORD=***'],
  // YAML's blocks and lists, and lists in brackets.
  ["password: |\n  one\n\n  two 2\nuser: app", "password: |\n  ***\n\n  ***\nuser: app"],
  ["- api_key: >- # a\r\n    one\r\n  user: app", "- api_key: >- # a\r\n    ***\r\n  user: app"],
  ["passwords:\n- one # a\n# b\n- 'two'\nusers:\n- app", "passwords:\n- *** # a\n# b\n- '***'\nusers:\n- app"],
  [`tokens:\n  - word\n  - ${BODY}\nok`, "tokens:\n  - word\n  - Zq8Zq8...8Zq8\nok"],
  ["secret:\n  plum77\nok", "secret:\n  ***\nok"],
  [
    "- name: DB_PASSWORD\n  value: plum\n- name: A\n  value: b",
    "- name: DB_PASSWORD\n  value: ***\n- name: A\n  value: b",
  ],
  ['{"apiKeys": ["one", "two"], "a": ["b"]}', '{"apiKeys": ["***", "***"], "a": ["b"]}'],
  ['"api_keys": [\n  "one",\n  "two"\n],\n"a"', '"api_keys": [\n  "***",\n  "***"\n],\n"a"'],
  ["passwords: [plum77, 'a']", "passwords: [***, '***']"],
  // Values that only resemble code.
  ["password = hunter\npassword: correct.horse\nok", "password = ***\npassword: ***\nok"],
  ["User(password=hunter, a=b) Password=MySecret;A=b", "User(password=***, a=b) Password=***"],
  ['const token = "a1"; x = {secret: plum77, a: b}', 'const token = "***"; x = {secret: ***, a: b}'],
  ["a password=john.doe, b password: hunter in env", "a password=***, b password: *** in env"],
  ["password: new horse battery", "password: ***"],
];

const KEPT = [
  "password: str | None = None,\nsorted(a, key=position_in_sys_path_list)\nconst getToken = (tree) => 1",
  "let token: Option<String> = None;\napiKey = key ?? fallback\nhasToken: !!token,\ntoken = `Bearer ${t}`",
  'requiresApiKey: provider.kind !== "local",',
  "const token = await getToken(user)\nlet password = input;\nself.secret = secret",
  "  apiKey: options.apiKey,\n  password: hashed,\n  token: string;\n  secret: new Secret(a),",
  "connect(password=password, token=access_token)\ndef read(name, pwd=None):\n    user, password = pair",
  'print("token=" + repr(raw)); kinds[kinds["DotToken"] = 24] = 1',
  'tokens = ["if", "else"]; SORT_KEYS = ["name"]\nsecrets:\n  - db_password\n  - name: a1b2c3d4e5f6\nok',
  "password:\n  type: string\nif not password:\n    raise Empty\nok",
  "a.ts:1234:name:other:text 2001:4860:abcd:ef01:2345 daemon:*:19000:0:99999:7:::",
  "machine learning\npassword reset is described below\nthe default password is short",
  "token_count=512 MAX_TOKENS=100 max_tokens: 4096 tokenizer=bert",
  "TOKEN_URL=https://id.example/token PASSWORD_FILE=/run/secrets/db PWD=/home/me",
  "npm_config_registry=x task-runner-configuration sk-learn-pipeline hf_hub_download(repo)",
  "SyntaxError: Unexpected token: identifier",
  "author: someone, keyboard=us, sorted(x, key=len), PASS: 12 tests",
  'password = os.environ["P"]; token = getToken(); API_KEY=$API_KEY secret: ${{ secrets.A }}',
  "git@git.example:a/b.git https://git@git.example/a https://a.example:8080?mail=a@b.example",
  "Bearer tokens are described in RFC 6750; docker login --password-stdin",
  "id-token: write",
  "gcc -I/usr/include/mysql -pthread; docker run --name mysql -p3306:3306",
  "curl -O https://a.example && date -u +%H:%M; mysql -p db | find . -print; docker login a.example && mkdir -p out",
  '{"jsonwebtoken": "^9.0.0", "cookie": "0.7.1", "eos_token": "</s>"}',
  "tests_pass=12 PASS=12 next_token=5 TOKEN_MAX_AGE=3600 PASSWORD_MIN_CHARS=8 TOKEN_ISSUER=me ?sort_key=name",
  "invalid password: must be longer. Use --token to sign in. oauth token: 401 Unauthorized. Unexpected token: '}'",
  "npm_package_devDependencies_typescript am_cv_CC_dependencies_compiler_type",
  'WWW-Authenticate: Bearer realm="a"',
  "https://me:${TOKEN2}@a.example docker://node:20@sha256:f00 http://a.example:8080/@scope/b http://a:${PORT}/b@c",
  'ask("Password: ");\nlog("bad token:", error)',
  "usage: tool --token <token> FILE",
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
      const text = parts.join("");
      return search(text, wordStarts(text))(from)?.index === pattern.exec(text)?.index;
    }),
  );
});

test("a progress bar's lines are passed on as they come", () => {
  expect(new Redactor().push("10% token=abc\r20% tok")).toBe("10% token=***\r");
});

test("UTF-16 input is masked, and stays UTF-16", async () => {
  const little = (text: string) => Buffer.from(`\uFEFF${text}\r\n`, "utf16le");
  for (const encode of [little, (text: string) => little(text).swap16()]) {
    const { stdout } = Bun.spawnSync([HERMES, "redact"], {
      env: new Machine().env,
      stdin: encode("é password=hunter2"),
    });
    expect(stdout).toEqual(encode("é password=***"));
  }
});

test("input that cannot be read is a plain failure", async () => {
  expect(await new Machine().run(["sh", "-c", '"$0" redact < .', HERMES])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("could not read the input"),
  });
});

test("a block's lines are passed on as they come, however long it is", () => {
  const redactor = new Redactor();
  expect(redactor.push("password: |\n")).toBe("password: |\n");
  for (let line = 0; line < 1000; line++) expect(redactor.push("  plum\n")).toBe("  ***\n");
  expect(redactor.push("user: app\n  more\n")).toBe("user: app\n  more\n");
});
