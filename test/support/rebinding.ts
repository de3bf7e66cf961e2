// Fetches argv's URL as a configured endpoint. DNS first names the test's server, and from then on an address where
// nothing listens. It is a program of its own because a private CA can be trusted only as a process starts.
import { findHome } from "../../lib/config/home.ts";
import { loadConfig } from "../../lib/config/load.ts";
import { UrlGuard } from "../../lib/guards/url/guard.ts";
import { HttpClient, textOf } from "../../lib/net/http/client.ts";

let lookups = 0;
const resolver = async () => (lookups++ === 0 ? ["127.0.0.1"] : ["127.0.0.2"]);
const home = findHome(process.env, process.cwd());
const client = new HttpClient(
  new UrlGuard(await loadConfig(home, process.env), { home, env: process.env, resolver }),
  false,
);
const text = await client.send({ url: process.argv[2], isConfigured: true }).then(textOf, (error) => error.message);
console.log(JSON.stringify({ text, lookups }));
