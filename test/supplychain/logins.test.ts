import { expect, test } from "bun:test";
import { CLIENTS } from "../../lib/firewall/clients/table.ts";
import { grantsOf, standInsFor } from "../../lib/firewall/sandboxed/grants.ts";
import { Machine } from "../support/machine.ts";

const SECRET = "${SECRET}";

/** What each registry under `.example` would be sent, and the stand-ins. */
function sent(client, files, vouched = []) {
  const machine = new Machine(files);
  const place = { userHome: machine.home, cwd: machine.project, env: {} };
  const use = { client, place, access: client.access(place) };
  const outside = { env: { SECRET: "secret" }, project: machine.project, vouched, indexes: [] };
  const grants = grantsOf(use, outside).filter(({ url, logins }) => url.host.includes(".example") && logins[0]);
  const logins = Object.fromEntries(grants.map(({ url, logins }) => [url.href, logins[0].secret]));
  return { logins, standIns: Object.keys(standInsFor(use, outside)) };
}

const OWN = "https://own.example/npm/";
const NPMRC = { "~/.npmrc": `registry=${OWN}\n//own.example/:_authToken=mine\n_authToken=mine\n` };

test.each([
  ["another host", "registry=https://other.example/npm/"],
  ["a variable", `registry=https://other.example/\n//other.example/:_authToken=${SECRET}`],
  ["a variable in the address", `registry=https://a:${SECRET}@other.example/${SECRET}/`],
  ["plain HTTP", "registry=http://own.example/npm/"],
  ["another port", "registry=https://own.example:8443/npm/"],
  ["a longer name", "registry=https://own.example.other.example/npm/"],
  ["another part of the server", "registry=https://own.example/api/v4/"],
])("a project's .npmrc gets no login with %s", (_, text) => {
  expect(sent(CLIENTS.npm[0], { ...NPMRC, ".npmrc": text }).logins).toEqual({ [OWN]: "mine" });
});

test("a project's own token goes to the registry beside it, and the user's to one that it covers", () => {
  const npmrc =
    "registry=https://other.example/\n//other.example/:_authToken=its\n@a:registry=https://own.example/a/npm/";
  expect(sent(CLIENTS.npm[0], { ...NPMRC, ".npmrc": npmrc }).logins).toEqual({
    [OWN]: "mine",
    "https://other.example/": "its",
    "https://own.example/a/npm/": "mine",
  });
});

test.each([
  [
    "Yarn",
    CLIENTS.yarn[1],
    { "~/.yarnrc.yml": "npmAuthToken: mine", ".yarnrc.yml": "npmRegistryServer: https://other.example/r/" },
  ],
  [
    "Cargo",
    CLIENTS.cargo[0],
    {
      "~/.cargo/credentials.toml": '[registries.team]\ntoken = "mine"',
      ".cargo/config.toml": '[registries.team]\nindex = "sparse+https://other.example/r/"',
    },
  ],
  [
    "Poetry",
    CLIENTS.poetry[0],
    {
      "~/.config/pypoetry/auth.toml": '[http-basic.team]\nusername = "me"\npassword = "mine"',
      "pyproject.toml": '[[tool.poetry.source]]\nname = "team"\nurl = "https://other.example/r/"',
    },
  ],
])("%s's login follows the project's address only once the user names that too", (_, client, files) => {
  expect(sent(client, files).logins).toEqual({});
  expect(sent(client, files, ["https://other.example/r/"]).logins).toEqual({ "https://other.example/r/": "mine" });
});

test(".netrc's default entry is sent nowhere", () => {
  const files = {
    "~/.netrc": "machine own.example login me password mine\ndefault login me password any\n",
    "uv.toml": 'extra-index-url = ["https://own.example/simple", "https://other.example/simple"]',
  };
  expect(sent(CLIENTS.uv[0], files).logins).toEqual({ "https://own.example/simple/": "mine" });
});

test("a project cannot have a stand-in put into a variable that steers a program", () => {
  const npmrc = ["LD_LIBRARY_PATH", "NODE_OPTIONS", "NPM_TOKEN"].map((name) => `//${name}/:_authToken=$\{${name}}`);
  expect(sent(CLIENTS.npm[0], { ".npmrc": npmrc.join("\n") }).standIns).toEqual(["NPM_TOKEN"]);
});
