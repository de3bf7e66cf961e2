id: node-ipc-2022-03
title: node-ipc overwrites files depending on IP location
date: "2022-03-07"
severity: critical
summary: >-
  These node-ipc releases look up the machine's location from its IP address and overwrite its files if that
  is in Russia or Belarus.
remediation:
  - >-
    Stop anything that loads this version, and do not run it again.
  - >-
    Move to a version that is not listed, delete node_modules and clear the package manager's cache, then
    reinstall.
  - >-
    If it ran from an address that could be placed in either country, including through a VPN, look for
    overwritten files and restore them from a backup.
aliases:
  GHSA-97m3-w2cp-4xx6: ["node-ipc"]
  CVE-2022-23812: ["node-ipc"]
references:
  - https://github.com/advisories/GHSA-97m3-w2cp-4xx6
  - https://github.com/RIAEvangelist/node-ipc/issues/233
indicators: []
packages:
  npm:
    "node-ipc": ["10.1.1", "10.1.2"]
