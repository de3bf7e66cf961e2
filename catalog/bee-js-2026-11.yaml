id: bee-js-2026-11
title: Malicious bee-js release fetches a wallet stealer and backdoor
date: "2026-11-09"
severity: critical
summary: >-
  An install hook in this @ethersphere/bee-js release downloads and runs the attacker's code, which steals
  wallets and leaves a backdoor.
remediation:
  - >-
    Take the machine off the network, stop and delete solidity-langsupport-runner.service, and plan to rebuild
    it.
  - >-
    Create new wallets on a clean machine and move the funds out of any wallet whose key or seed phrase was on
    the affected one.
  - >-
    From a clean machine, rotate every password, token and key that the affected machine or CI job could read.
  - >-
    Move to a version that is not listed, delete node_modules and clear the package manager's cache, then
    reinstall.
aliases:
  MAL-2026-18773: ["@ethersphere/bee-js"]
  GHSA-hh7j-5m3j-23pf: ["@ethersphere/bee-js"]
references:
  - https://socket.dev/blog/bee-js-compromise
  - https://github.com/advisories/GHSA-hh7j-5m3j-23pf
indicators:
  - 'solidity-langsupport-runner.service'
packages:
  npm:
    "@ethersphere/bee-js": ["13.3.0"]
