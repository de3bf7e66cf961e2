id: ledger-connect-kit-2023-12
title: Hijacked Ledger Connect Kit releases carry malware
date: "2023-12-14"
severity: critical
summary: >-
  An attacker used a phished npm account to publish malicious releases of @ledgerhq/connect-kit, a library
  that connects web apps to wallets. Both the machines that ran it and the users of apps that shipped it are
  at risk.
remediation:
  - >-
    Move to a version that is not listed, delete node_modules and clear the package manager's cache, then
    reinstall.
  - >-
    Rebuild and redeploy every browser bundle made with it, then purge CDN and service worker caches.
  - >-
    Tell users who connected a wallet to an affected build to review its transactions and approvals.
  - >-
    The advisory treats any machine that installed it as compromised, so rotate the secrets kept there as a
    precaution.
aliases:
  MAL-2023-8697: ["@ledgerhq/connect-kit"]
  GHSA-g9hp-hq3h-h6hx: ["@ledgerhq/connect-kit"]
references:
  - https://github.com/advisories/GHSA-g9hp-hq3h-h6hx
indicators: []
packages:
  npm:
    "@ledgerhq/connect-kit": ["1.1.5", "1.1.6", "1.1.7"]
