id: is-2025-07
title: Hijacked releases of the is package carry obfuscated malware
date: "2025-07-19"
severity: critical
summary: >-
  An attacker published two releases of the npm package named is with obfuscated malware inside. Assume that a
  machine that installed or ran one is compromised.
remediation:
  - >-
    Take any machine that installed it off the network and plan to rebuild it. Removing the package does not
    undo what it ran.
  - >-
    From a clean machine, rotate every password, token and key that the affected machine or CI job could read.
  - >-
    Move to a version that is not listed, delete node_modules and clear the package manager's cache, then
    reinstall.
aliases:
  MAL-2025-6020: ["is"]
references:
  - https://github.com/enricomarino/is/commit/0fe137a5946e4ecb0e649bd7dea48d5415a242fc
indicators: []
packages:
  npm:
    "is": ["3.3.1", "5.0.0"]
