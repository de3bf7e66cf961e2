id: pypi-phishing-2022-08
title: Phished PyPI accounts publish releases that run malware at install
date: "2022-08-26"
severity: critical
summary: >-
  Maintainers of deep-translator, exotel and spam lost their PyPI accounts to phishing. The attacker's
  releases download and run malware during installation.
remediation:
  - >-
    Take any machine that installed it off the network and plan to rebuild it. Removing the package does not
    undo what it ran.
  - >-
    From a clean machine, rotate every password, token and key that the affected machine or CI job could read.
  - >-
    Delete the Python environment and the installer's cache, then recreate it with a version that is not
    listed. Rebuild any image made from it.
aliases:
  PYSEC-2022-250: ["exotel"]
  PYSEC-2022-251: ["spam"]
  PYSEC-2022-252: ["deep-translator"]
references:
  - https://twitter.com/pypi/status/1562442207079976966
  - https://checkmarx.com/blog/first-known-phishing-attack-against-pypi-users/
indicators: []
packages:
  PyPI:
    "deep-translator": ["1.8.5"]
    "exotel": ["0.1.6"]
    "spam": ["2.0.2", "4.0.2"]
