id: ctx-2022-05
title: Hijacked ctx package steals environment variables
date: "2022-05-14"
severity: critical
summary: >-
  An attacker took over the ctx project on PyPI and published releases that send the process's environment
  variables away.
remediation:
  - >-
    From a clean machine, rotate every secret that was in the environment of a process that used ctx.
  - >-
    Remove ctx from your dependencies, then recreate the Python environment and any image made from it.
  - >-
    Review the access logs of the services that those secrets unlock.
aliases:
  PYSEC-2022-199: ["ctx"]
  GHSA-67r3-h899-9w95: ["ctx"]
references:
  - https://python-security.readthedocs.io/pypi-vuln/index-2022-05-24-ctx-domain-takeover.html
indicators: []
packages:
  PyPI:
    "ctx": ["0.1.2-1", "0.1.2-2", "0.1.4", "0.2", "0.2.1", "0.2.2", "0.2.2.1", "0.2.3", "0.2.4", "0.2.5", "0.2.6"]
