id: elementary-data-2026-04
title: Hijacked elementary-data release steals credentials at Python start-up
date: "2026-04-24"
severity: critical
summary: >-
  This release runs a credential stealer whenever Python starts in the environment that holds it. You do not
  have to import the package to be affected.
remediation:
  - >-
    Do not start Python or pip in the affected environment, because that runs the malware again. Stop the jobs
    and containers that use it.
  - >-
    Delete the Python environment and the installer's cache, then recreate it with a version that is not
    listed. Rebuild any image made from it.
  - >-
    From a clean machine, rotate the warehouse credentials, cloud keys and other secrets that the environment
    could read.
aliases:
  MAL-2026-3083: ["elementary-data"]
references:
  - https://github.com/elementary-data/elementary/issues/2205
indicators: []
packages:
  PyPI:
    "elementary-data": ["0.23.3"]
