id: xinference-2026-04
title: Hijacked xinference releases steal credentials on import
date: "2026-04-22"
severity: critical
summary: >-
  Importing one of these xinference releases sends environment variables, SSH keys, cloud tokens, wallets and
  other secrets to the attacker.
remediation:
  - >-
    Stop every process that imported it and take the machine off the network.
  - >-
    From a clean machine, rotate every password, token and key that the affected machine or CI job could read.
    Move the funds out of any wallet stored there.
  - >-
    Delete the Python environment and the installer's cache, then recreate it with a version that is not
    listed. Rebuild any image made from it.
aliases:
  MAL-2026-3000: ["xinference"]
  GHSA-9x96-4gxh-mxx2: ["xinference"]
references:
  - https://blog.gitguardian.com/three-supply-chain-campaigns-hit-npm-pypi-and-docker-hub-in-48-hours/
  - https://research.jfrog.com/post/xinference-compromise/
indicators: []
packages:
  PyPI:
    "xinference": ["2.6.0", "2.6.1", "2.6.2"]
