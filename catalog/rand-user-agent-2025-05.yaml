id: rand-user-agent-2025-05
title: Hijacked rand-user-agent releases carry a remote-access trojan
date: "2025-05-05"
severity: critical
summary: >-
  Three releases that the maintainers did not make hide a trojan, which lets the attacker run commands on the
  machine and take its files.
remediation:
  - >-
    Take any machine that loaded one of these releases off the network and plan to rebuild it. Removing the
    package does not end the attacker's access.
  - >-
    From a clean machine, rotate every password, token and key that the affected machine or CI job could read.
  - >-
    Move to a version that is not listed, delete node_modules and clear the package manager's cache, then
    reinstall.
aliases: {}
references:
  - https://www.aikido.dev/blog/catching-a-rat-remote-access-trojian-rand-user-agent-supply-chain-compromise
  - https://github.com/tstromberg/supplychain-attack-data
indicators: []
packages:
  npm:
    "rand-user-agent": ["1.0.110", "2.0.83", "2.0.84"]
