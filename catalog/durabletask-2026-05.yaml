id: durabletask-2026-05
title: Hijacked durabletask releases steal cloud credentials and spread
date: "2026-05-19"
severity: critical
summary: >-
  On Linux, importing one of these durabletask releases fetches rope.pyz, which steals cloud credentials. It
  spreads to other machines through AWS Systems Manager and Kubernetes.
remediation:
  - >-
    Take the machine off the network, then stop and delete pgsql-monitor.service, pgmonitor.py (in /usr/bin or
    ~/.local/bin) and rope.pyz.
  - >-
    From a clean machine, rotate the cloud credentials, Kubernetes tokens and other secrets that the affected
    one could reach.
  - >-
    Search the Systems Manager and Kubernetes audit logs for commands that you did not run, and rebuild the
    instances and pods that they reached.
  - >-
    Delete the Python environment and the installer's cache, then recreate it with a version that is not
    listed. Rebuild any image made from it.
aliases: {}
references:
  - https://safedep.io/malicious-durabletask-pypi-supply-chain-attack
indicators:
  - 'rope.pyz'
  - 'pgsql-monitor.service'
  - '/usr/bin/pgmonitor.py'
ambiguous:
  - 'rope.pyz'
  - 'pgsql-monitor.service'
  - '/usr/bin/pgmonitor.py'
packages:
  PyPI:
    "durabletask": ["1.4.1", "1.4.2", "1.4.3"]
