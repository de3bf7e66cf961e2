id: ua-parser-js-2021-10
title: Hijacked ua-parser-js releases carry malware
date: "2021-10-22"
severity: critical
summary: >-
  An attacker published three ua-parser-js releases with malware inside. Assume that a machine that installed
  one is compromised.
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
  GHSA-pjwm-rvh2-c87w: ["ua-parser-js"]
references:
  - https://github.com/advisories/GHSA-pjwm-rvh2-c87w
  - https://github.com/faisalman/ua-parser-js/issues/536
indicators: []
packages:
  npm:
    "ua-parser-js": ["0.7.29", "0.8.0", "1.0.0"]
