id: duckdb-2025-09
title: Hijacked DuckDB and Prebid releases tamper with crypto transactions
date: "2025-09-09"
severity: critical
summary: >-
  A day after the chalk and debug hijack, releases of the DuckDB npm packages, prebid.js and @coveops/abi
  shipped code that tampers with cryptocurrency transactions.
remediation:
  - >-
    Move to a version that is not listed, delete node_modules and clear the package manager's cache, then
    reinstall.
  - >-
    Rebuild and redeploy everything made with it, then purge CDN and service worker caches. Check script tags
    that load it from a CDN too.
  - >-
    If an affected build was live where cryptocurrency is handled, tell its users to review their transactions
    and approvals.
aliases:
  GHSA-w62p-hx95-gf2c: ["@duckdb/duckdb-wasm", "@duckdb/node-api", "@duckdb/node-bindings", "duckdb"]
  CVE-2025-59037: ["@duckdb/duckdb-wasm", "@duckdb/node-api", "@duckdb/node-bindings", "duckdb"]
  MAL-2025-46990: ["prebid.js"]
  MAL-2025-46991: ["@duckdb/duckdb-wasm"]
  MAL-2025-46992: ["@duckdb/node-api"]
  MAL-2025-46993: ["@duckdb/node-bindings"]
references:
  - https://github.com/duckdb/duckdb-node/security/advisories/GHSA-w62p-hx95-gf2c
  - https://snyk.io/blog/npm-supply-chain-attack-via-open-source-maintainer-compromise/
indicators: []
packages:
  npm:
    "@coveops/abi": ["2.0.1"]
    "@duckdb/duckdb-wasm": ["1.29.2"]
    "@duckdb/node-api": ["1.3.3"]
    "@duckdb/node-bindings": ["1.3.3"]
    "duckdb": ["1.3.3"]
    "prebid.js": ["10.9.2"]
