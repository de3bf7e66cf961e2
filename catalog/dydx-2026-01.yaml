id: dydx-2026-01
title: Hijacked dYdX clients steal wallets and install a trojan
date: "2026-01-27"
severity: critical
summary: >-
  These releases of the dYdX v4 clients on npm and PyPI steal the wallet secrets that they handle. The PyPI
  release also carries a remote-access trojan.
remediation:
  - >-
    Stop whatever uses the client. On a clean machine, create new wallets and move the funds out of every wallet
    whose seed phrase or key it could see.
  - >-
    Take any machine that ran the PyPI release off the network and plan to rebuild it. Removing the package does
    not end the attacker's access.
  - >-
    From a clean machine, rotate every password, token and key that the affected machine or CI job could read.
  - >-
    Move to a version that is not listed, and recreate node_modules or the Python environment with an empty
    cache.
aliases:
  PYSEC-2026-1: ["dydx-v4-client"]
references:
  - https://thehackernews.com/2026/02/compromised-dydx-npm-and-pypi-packages.html
  - https://github.com/jaschadub/compromised-packages-check
indicators: []
packages:
  PyPI:
    "dydx-v4-client": ["1.1.5.post1"]
  npm:
    "@dydxprotocol/v4-client-js": ["1.0.31", "1.15.2", "1.22.1", "3.4.1"]
