id: subql-2026-10
title: "@subql/common release steals credentials and opens a shell"
date: "2026-10-05"
severity: critical
summary: >-
  This release steals credentials and gives the attacker a shell, both when it is installed and when it is
  imported. Its lock file, tmp.ts018051808.lock, is one that Mini Shai-Hulud worms leave too.
remediation:
  - >-
    Take any machine that installed or imported it off the network and plan to rebuild it. Before you revoke any
    token, stop and delete any gh-token-monitor service, with which those worms wipe files.
  - >-
    Only after that, and from a clean machine, rotate the GitHub and registry tokens, SSH keys, cloud
    credentials and CI secrets that the machine could reach.
  - >-
    Check your GitHub account and the packages you publish for repositories, workflows, commits and releases
    that you did not make.
  - >-
    Move to a version that is not listed, delete node_modules and clear the package manager's cache, then
    reinstall. Other @subql packages bring it in, so check the lockfile.
aliases:
  MAL-2026-17571: ["@subql/common"]
  GHSA-9333-3c4x-x3h5: ["@subql/common"]
references:
  - https://www.stepsecurity.io/blog/subql-ecosystem-compromised
  - https://github.com/advisories/GHSA-9333-3c4x-x3h5
indicators:
  - '/tmp/tmp.ts018051808.lock'
packages:
  npm:
    "@subql/common": ["5.8.3"]
