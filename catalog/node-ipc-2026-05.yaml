id: node-ipc-2026-05
title: Hijacked node-ipc releases steal credentials over DNS
date: "2026-05-14"
severity: critical
summary: >-
  These node-ipc releases collect credentials as soon as the package is loaded with require, and send them out
  in DNS queries. Disabling install scripts does not stop them.
remediation:
  - >-
    Stop every process that loaded it.
  - >-
    From a clean machine, rotate every password, token and key that the affected machine or CI job could read.
  - >-
    Move to a version that is not listed, delete node_modules and clear the package manager's cache, then
    reinstall.
  - >-
    Search DNS logs for azurestaticprovider.net to find the machines that sent data.
aliases:
  MAL-2026-3744: ["node-ipc"]
  GHSA-pvh2-rg5g-69v7: ["node-ipc"]
references:
  - https://securitylabs.datadoghq.com/articles/node-ipc-npm-malware-analysis/
  - https://socket.dev/blog/node-ipc-package-compromised
indicators: []
packages:
  npm:
    "node-ipc": ["9.1.6", "9.2.3", "12.0.1"]
