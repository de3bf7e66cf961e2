id: coa-rc-2021-11
title: Hijacked coa and rc releases steal passwords
date: "2021-11-04"
severity: critical
summary: >-
  Malicious releases of coa and rc delivered a password stealer. Assume that a machine that installed one is
  compromised.
remediation:
  - >-
    Take any machine that installed it off the network and plan to rebuild it. Removing the package does not
    undo what it ran.
  - >-
    From a clean machine, change every password saved on the affected one, and rotate its tokens and keys.
  - >-
    Move to a version that is not listed, delete node_modules and clear the package manager's cache, then
    reinstall.
aliases:
  GHSA-73qr-pfmq-6rp8: ["coa"]
  GHSA-g2q5-5433-rhrf: ["rc"]
references:
  - https://github.com/veged/coa/issues/99
  - https://github.com/advisories/GHSA-g2q5-5433-rhrf
indicators: []
packages:
  npm:
    "coa": ["2.0.3", "2.0.4", "2.1.1", "2.1.3", "3.0.1", "3.1.3"]
    "rc": ["1.2.9", "1.3.9", "2.3.9"]
