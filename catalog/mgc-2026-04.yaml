id: mgc-2026-04
title: mgc releases carry malware after an account takeover
date: "2026-04-02"
severity: critical
summary: >-
  An attacker took over the account that publishes mgc and released versions with malware inside. Assume that
  a machine that installed one is compromised.
remediation:
  - >-
    Take any machine that installed it off the network and plan to rebuild it. Removing the package does not
    undo what it ran.
  - >-
    From a clean machine, rotate every password, token and key that the affected machine or CI job could read.
  - >-
    Move to a version that is not listed, delete node_modules and clear the package manager's cache, then
    reinstall.
aliases: {}
references:
  - https://github.com/homeofe/supply-chain-guard
indicators: []
packages:
  npm:
    "mgc": ["1.2.1", "1.2.2", "1.2.3", "1.2.4"]
