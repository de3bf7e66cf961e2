id: eslint-config-prettier-2025-07
title: Hijacked eslint-config-prettier and others run a Windows DLL
date: "2025-07-18"
severity: critical
summary: >-
  Releases published through phished npm accounts run a malicious library, node-gyp.dll, during installation.
  The payload is built for Windows.
remediation:
  - >-
    Take any Windows machine or runner that installed it off the network and plan to rebuild it.
  - >-
    From a clean machine, rotate the passwords, npm tokens and other secrets on those Windows machines.
  - >-
    Move to a version that is not listed, delete node_modules and clear the package manager's cache, then
    reinstall.
aliases:
  MAL-2025-6022: ["eslint-config-prettier"]
  MAL-2025-6024: ["got-fetch"]
references:
  - https://github.com/ossf/malicious-packages/pull/945
  - https://socket.dev/blog/npm-phishing-campaign-leads-to-prettier-tooling-packages-compromise
indicators:
  - 'node-gyp.dll'
packages:
  npm:
    "@pkgr/core": ["0.2.8"]
    "eslint-config-prettier": ["8.10.1", "9.1.1", "10.1.6", "10.1.7"]
    "eslint-plugin-prettier": ["4.2.2", "4.2.3"]
    "got-fetch": ["5.1.11", "5.1.12"]
    "napi-postinstall": ["0.3.1"]
    "synckit": ["0.11.9"]
