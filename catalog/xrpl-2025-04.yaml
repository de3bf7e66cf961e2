id: xrpl-2025-04
title: Backdoored xrpl releases steal wallet keys
date: "2025-04-21"
severity: critical
summary: >-
  These releases of the XRP Ledger library send wallet keys to the attacker.
remediation:
  - >-
    Stop every service that runs this version.
  - >-
    Create new wallets on a clean machine and move the funds out of any wallet whose key or seed phrase it
    handled.
  - >-
    Move to a version that is not listed, reinstall, then rebuild and redeploy.
aliases:
  CVE-2025-32965: ["xrpl"]
  GHSA-33qr-m49q-rxfx: ["xrpl"]
references:
  - https://github.com/advisories/GHSA-33qr-m49q-rxfx
indicators: []
packages:
  npm:
    "xrpl": ["2.14.2", "4.2.1", "4.2.2", "4.2.3", "4.2.4"]
