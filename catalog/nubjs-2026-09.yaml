id: nubjs-2026-09
title: A release of @nubjs/types contains malware
date: "2026-09-25"
severity: high
summary: >-
  GitHub reports malware in this one release of an otherwise legitimate package. The advisory does not say what
  it does, so assume that a machine that installed it is compromised.
remediation:
  - >-
    Take any machine that installed it off the network until you have examined or rebuilt it.
  - >-
    From a clean machine, rotate every password, token and key that the affected machine or CI job could read.
  - >-
    Move to a version that is not listed, delete node_modules and clear the package manager's cache, then
    reinstall.
aliases:
  MAL-2026-17186: ["@nubjs/types"]
  GHSA-7qx8-98q7-66p4: ["@nubjs/types"]
references:
  - https://github.com/advisories/GHSA-7qx8-98q7-66p4
indicators: []
packages:
  npm:
    "@nubjs/types": ["0.9.4"]
