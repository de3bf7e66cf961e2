import { cargoAccess } from "../../supplychain/ecosystems/cargo/access.ts";
import { CARGO_LOGINS } from "../../supplychain/ecosystems/cargo/logins.ts";
import type { Client } from "./client.ts";
import { generalTrust } from "./client.ts";

export const CARGO_CLIENT: Client = {
  access: cargoAccess,
  logins: CARGO_LOGINS,
  variables: ({ access, proxy, trust }) => ({
    CARGO_HTTP_PROXY: proxy,
    CARGO_HTTP_CAINFO: trust.whole(generalTrust(access)),
  }),
  bypassOptions: /^(?:--config=)?http\.proxy\b/,
};
