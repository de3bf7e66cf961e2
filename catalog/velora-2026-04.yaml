id: velora-2026-04
title: Velora SDK release fetches a remote-access trojan on import
date: "2026-04-07"
severity: critical
summary: >-
  This release of @velora-dex/sdk downloads and starts a remote-access trojan when it is imported, so turning
  off install scripts was no protection.
remediation:
  - >-
    Take any machine that imported it off the network and plan to rebuild it. Removing the package does not end
    the attacker's access.
  - >-
    On a clean machine, create new wallets and move the funds out of any wallet whose key or seed phrase was on
    the affected one.
  - >-
    From a clean machine, rotate every password, token and key that the affected machine or CI job could read.
  - >-
    Move to a version that is not listed, delete node_modules and clear the package manager's cache, then
    reinstall.
aliases:
  GHSA-57c6-f5f4-7j4h: ["@velora-dex/sdk"]
  MAL-2026-2510: ["@velora-dex/sdk"]
references:
  - https://github.com/VeloraDEX/sdk/issues/233
indicators: []
packages:
  npm:
    "@velora-dex/sdk": ["9.4.1"]
