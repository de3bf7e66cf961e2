id: num2words-2025-07
title: Phished num2words releases carry malware
date: "2025-07-28"
severity: critical
summary: >-
  An attacker used phished credentials to publish two num2words releases with malware inside. Assume that a
  machine that installed or ran one is compromised.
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
  MAL-2025-6794: ["num2words"]
  PYSEC-2025-72: ["num2words"]
  GHSA-jxr6-qrxx-2ph2: ["num2words"]
references:
  - https://www.stepsecurity.io/blog/supply-chain-security-alert-num2words-pypi-package-shows-signs-of-compromise
indicators: []
packages:
  PyPI:
    "num2words": ["0.5.15", "0.5.16"]
