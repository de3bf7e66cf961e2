import { expect, test } from "bun:test";
import fc from "fast-check";
import { urlGuard } from "../support/guards.ts";
import { Machine } from "../support/machine.ts";

const PUBLIC = "93.184.215.14";
const everywherePublic = () => [PUBLIC];

/** The rule that refuses a URL, or "allow". Nothing is ever dialled. */
async function judge(settings = "", dns: object = everywherePublic, env = {}, files = {}) {
  const guard = await urlGuard(new Machine({ "~/.hermes/config.yaml": settings, ...files }), dns, env);
  return Object.assign(async (url: string) => (await guard.judge(url)).refusal?.rule ?? "allow", { guard });
}

const HOSTS = {
  "url.metadata": `169.254.169.254 169.254.0.1 0xa9fea9fe 100.100.100.200 168.63.129.16 [fd00:ec2::254] [::ffff:169.254.169.254] [64:ff9b::a9fe:a9fe]
    [2002:a9fe:a9fe::1] [2001:0:1:1::5601:5601] [2606:4700::5efe:169.254.169.254] metadata.google.internal METADATA.goog. user@169.254.169.254:80
    [fd00:c1::a9fe:a9fe] [fd00:a9fe:a9fe::1] [fd00:42::42] [64:ff9b:1:a9fe:a9:fe00::] [64:ff9b:1:0:a9:fea9:fe00:0]`,
  "url.private": `127.0.0.1 127.1 0 0177.0.0.1 2130706433 ①②⑦.０.0.1 %31%32%37.0.0.1 127.0.0.1. 10.0.0.5 172.31.0.1 192.168.1.1 100.64.0.1 198.18.0.9 224.0.0.1
    255.255.255.255 192.0.2.1 localhost LOCALHOST. a.localhost [::] [::1] [::127.0.0.1] [::ffff:10.0.0.5] [64:ff9b::a00:5] [64:ff9b:1::808:808]
    [2002:7f00:1::] [fe80::1] [fc00::1] [ff02::1] [4000::1] good.example@10.0.0.5`,
  "url.lookalike":
    "gіthub.com xn--80ak6aa92e.com pаypal.com gıthub.com gíthub.com ɡoogle.org exαmple.com a.example∕b.example npmjs.cοm ɢithub.com",
  "url.invalid": "good.example\\@10.0.0.5 [fe80::1%25eth0] 127.0.0.1.. 999.1.1.1",
  allow: `${PUBLIC} 172.32.0.1 [2606:4700::1111] [::ffff:8.8.8.8] [64:ff9b::808:808] [2002:808:808::1] docs.example metadata.example müller.de пример.рф
    яндекс.com сахар.ru 例え.jp 東京tower.jp 한국.kr ελλάδα.gr ışık.com.tr مثال.example bücher.example azərbaycan.az उदाहरण.भारत
    צ׳יפ.example བོད་ཡིག.example`,
};

test.each(Object.entries(HOSTS))("%s", async (rule, hosts) => {
  const ruleFor = await judge();
  for (const host of hosts.split(/\s+/)) expect([host, await ruleFor(`http://${host}/`)]).toEqual([host, rule]);
});

test("only http and https pass", async () => {
  const ruleFor = await judge();
  for (const url of ["file:///etc/passwd", "ftp://a.example/", "gopher://a.example/", "data:,a", "ws://a.example/"])
    expect(await ruleFor(url)).toBe("url.scheme");
  for (const url of ["", "a.example", "http://", "http://a.exa\nmple/"]) expect(await ruleFor(url)).toBe("url.invalid");
});

test("every DNS answer counts, and a failure says that it was DNS", async () => {
  const ruleFor = await judge("", {
    "mixed.example": [PUBLIC, "10.0.0.5"],
    "cloud.example": ["10.0.0.5", "::ffff:a9fe:a9fe"],
    "empty.example": [],
  });
  expect(await Promise.all(["mixed", "cloud", "empty"].map((name) => ruleFor(`https://${name}.example`)))).toEqual([
    "url.private",
    "url.metadata",
    "url.dns",
  ]);
  expect((await ruleFor.guard.judge("https://gone.example")).refusal.message).toMatch(/^The DNS look-up(?!.*private)/);
});

test("allow_private_urls opens all but the floor, and the administrator has the last word", async () => {
  const on = "security: {allow_private_urls: yes}";
  const open = await judge(on);
  expect(await open("http://10.0.0.5")).toBe("allow");
  for (const host of HOSTS["url.metadata"].split(/\s+/)) expect(await open(`http://${host}/`)).toBe("url.metadata");
  expect(await open("http://gіthub.com")).toBe("url.lookalike");
  const rule = async (...args) => (await judge(...args))("http://10.0.0.5");
  expect(await rule("browser: {allow_private_urls: true}")).toBe("allow");
  expect(await rule(on, {}, { HERMES_ALLOW_PRIVATE_URLS: "0" })).toBe("url.private");
  expect(await rule("", {}, { HERMES_ALLOW_PRIVATE_URLS: "1" })).toBe("allow");
  const managed = { "~/managed/config.yaml": "security: {allow_private_urls: false}" };
  expect(await rule("browser: {allow_private_urls: true}", {}, { HERMES_ALLOW_PRIVATE_URLS: "1" }, managed)).toBe(
    "url.private",
  );
});

test("a fake-ip range opens only itself", async () => {
  const dns = { "docs.example": ["198.18.0.9"], "inner.example": ["10.0.0.5"] };
  expect((await (await judge("", dns)).guard.judge("https://docs.example")).refusal.message).toContain("fake-ip");
  const ruleFor = await judge(
    "security:\n  fake_ip_ranges: [198.18.0.0/15, 0.0.0.0/0, '::/0', 10.0.0.0/24, 169.254.0.0/15, nonsense]",
    dns,
  );
  expect([await ruleFor("https://docs.example"), await ruleFor("https://inner.example")]).toEqual([
    "allow",
    "url.private",
  ]);
  expect(ruleFor.guard.warnings).toHaveLength(5);
});

test("behind a proxy, a name that has no DNS here is left to the proxy", async () => {
  const ruleFor = await judge(
    "",
    {},
    { HTTPS_PROXY: "proxy.example:3128", NO_PROXY: "a.example, .direct.example:443,10.0.0.0/8" },
  );
  expect((await ruleFor.guard.judge("https://docs.example")).route).toMatchObject({
    addresses: [],
    proxy: "http://proxy.example:3128/",
  });
  for (const url of ["https://x.direct.example", "http://docs.example", "https://wiki", "https://db.internal"])
    expect(await ruleFor(url)).toBe("url.dns");
  expect([await ruleFor("https://nota.example"), await ruleFor("https://192.168.0.1")]).toEqual([
    "allow",
    "url.private",
  ]);
});

test("the blocklist covers hosts and what is below them", async () => {
  const settings =
    "security:\n  website_blocklist:\n    enabled: true\n    domains: [A.example., '*.b.example', 'https://www.c.example:8443/x', 'not a host']\n    shared_files: [list.txt]\n";
  const ruleFor = await judge(
    settings,
    everywherePublic,
    {},
    { "~/.hermes/list.txt": "\uFEFF# ours\r\nmünchen.example # why\r\n0.0.0.0 ads*.example\r\n" },
  );
  for (const host of [
    "a.example",
    "x.y.A.example.",
    "x.b.example",
    "www.c.example",
    "xn--mnchen-3ya.example",
    "ads7.example",
  ]) {
    expect([host, await ruleFor(`https://${host}`)]).toEqual([host, "url.blocklist"]);
  }
  for (const host of ["nota.example", "a.example.org", "b.example", "c.example"])
    expect([host, await ruleFor(`https://${host}`)]).toEqual([host, "allow"]);
  expect(ruleFor.guard.warnings).toEqual([expect.stringContaining("blocklist entry 4")]);

  const missing = await judge(settings);
  expect([await missing("https://a.example"), await missing("https://z.example")]).toEqual([
    "url.blocklist",
    "url.blocklist-unreadable",
  ]);
  expect(missing.guard.warnings[0]).toContain("list.txt cannot be read: no such file");
  expect(await (await judge(settings.replace("true", "false")))("https://a.example")).toBe("allow");
});

test("no spelling of a refused address is allowed", async () => {
  const ruleFor = await judge();
  const byte = fc.nat(255);
  const address = fc
    .tuple(fc.constantFrom([127, 0], [10, 9], [172, 16], [192, 168], [169, 254], [100, 64], [0, 0]), byte, byte)
    .map(([head, c, d]) => [...head, c, d]);
  const number = fc.constantFrom(
    String,
    (n) => `0x${n.toString(16)}`,
    (n) => `0${n.toString(8)}`,
    (n) => `0X00${n.toString(16)}`,
  );
  const dotted = fc
    .tuple(address, fc.nat(3), fc.array(number, { minLength: 4, maxLength: 4 }))
    .map(([bytes, kept, spell]) =>
      [...bytes.slice(0, kept), bytes.slice(kept).reduce((sum, each) => sum * 256 + each)]
        .map((part, index) => spell[index](part))
        .join("."),
    );
  const disguise = fc.constantFrom(
    String,
    (host) => `${host}.`,
    (host) => host.replaceAll(".", "。"),
    (host) => host.replace(/\d/g, (digit) => `%3${digit}`),
    (host) => host.replace(/\d/g, (digit) => String.fromCharCode(0xff10 + Number(digit))),
  );
  const inSix = fc
    .tuple(address, fc.constantFrom("::ffff:@", "::@", "64:ff9b::@", "::ffff:0:@", "2002:@::1", "0:0:0:0:0:FFFF:@"))
    .map(
      ([[a, b, c, d], form]) => `[${form.replace("@", `${(a * 256 + b).toString(16)}:${(c * 256 + d).toString(16)}`)}]`,
    );
  const host = fc.oneof(
    fc.tuple(dotted, disguise).map(([plain, apply]) => apply(plain)),
    inSix,
  );
  const frame = fc.constantFrom(
    "http://@",
    "HTTPS://a.example:b%40@@:8443/",
    "http:/@#a.example",
    "http:///@?a",
    " http://@/",
  );
  await fc.assert(
    fc.asyncProperty(frame, host, async (url, spelled) =>
      /private|metadata/.test(await ruleFor(url.replace(/@(?!@)/, spelled))),
    ),
  );
});

test("an invalid URL is explained without its password", async () => {
  const { guard } = await judge();
  const why = async (url: string) => (await guard.judge(url)).refusal.message;
  for (const password of ["hun ter2", "hun/ter2", `hun${"x".repeat(300)}/`])
    expect(await why(`https://me:${password}@a.example/`)).toStartWith("'https://***@a.example/' is not");
  expect(await why("a.example/b")).toContain("does not start with https://");
});

test("a shared list may be a hosts file, an ad blocker's list or a spreadsheet's export", async () => {
  const list = `127.0.0.1 localhost\n0.0.0.0 a.example b.example\n::\tc.example www.kept.example\n! remark\n||d.example^
    "e.example"\nf.example,phishing,see kept.example\ng.example;\nh.example, i.example\n${"8.0.0.0/8\n".repeat(7)}`;
  const settings = "security: {allow_private_urls: true, website_blocklist: {enabled: true, shared_files: [list]}}";
  const ruleFor = await judge(settings, everywherePublic, {}, { "~/.hermes/list": list });
  for (const name of "abcdefghi")
    expect([name, await ruleFor(`https://${name}.example`)]).toEqual([name, "url.blocklist"]);
  expect([await ruleFor("http://localhost"), await ruleFor("https://kept.example")]).toEqual(["allow", "allow"]);
  expect(ruleFor.guard.warnings.slice(4)).toEqual([
    expect.stringContaining("list:14"),
    expect.stringContaining("2 more"),
  ]);
});
