id: mrmustard-2026-07
title: Hijacked mrmustard release steals credentials on import
date: "2026-07-24"
severity: critical
summary: >-
  Importing this mrmustard release sends environment variables, AWS credentials and SSH keys to the attacker.
  It keeps itself running through cron, a .pth file and shell start-up files.
remediation:
  - >-
    Take the machine off the network. Delete ~/.cache/.tf_cache/hw_probe.pyc and the cron entry, .pth file and
    shell start-up lines that run it.
  - >-
    From a clean machine, rotate every password, token and key that the affected machine or CI job could read.
  - >-
    Delete the Python environment and the installer's cache, then recreate it with a version that is not
    listed. Rebuild any image made from it.
aliases:
  MAL-2026-11049: ["mrmustard"]
  GHSA-7h9m-3hvr-pjg2: ["mrmustard"]
references:
  - https://github.com/homeofe/supply-chain-guard
indicators: []
packages:
  PyPI:
    "mrmustard": ["0.7.4"]
