id: canistersprawl-2026-04
title: CanisterSprawl worm steals credentials and spreads through npm
date: "2026-04-08"
severity: critical
summary: >-
  These releases, among them pgserve and @automagik/genie, steal the credentials on a machine and use its
  publishing tokens to put the worm in further packages.
remediation:
  - >-
    Take any machine that installed one off the network, and publish nothing from it.
  - >-
    From a clean machine, revoke your npm and other publishing tokens first, then rotate every other secret on
    the affected one.
  - >-
    Check the packages that you publish for releases that you did not make.
  - >-
    Move to a version that is not listed, delete node_modules and clear the package manager's cache, then
    reinstall.
aliases: {}
references:
  - https://github.com/jaschadub/compromised-packages-check
  - https://github.com/triconinfotech/shai-hulud-malicious-packages
indicators: []
packages:
  npm:
    "@automagik/genie": ["4.260421.33", "4.260421.34", "4.260421.35", "4.260421.36", "4.260421.37", "4.260421.38", "4.260421.39", "4.260421.40"]
    "@fairwords/loopback-connector-es": ["1.4.3", "1.4.4"]
    "@fairwords/websocket": ["1.0.38", "1.0.39"]
    "@openwebconcept/design-tokens": ["1.0.1", "1.0.2", "1.0.3"]
    "@openwebconcept/theme-owc": ["1.0.1", "1.0.2", "1.0.3"]
    "pgserve": ["1.1.11", "1.1.12", "1.1.13"]
