id: ultralytics-2024-12
title: Compromised ultralytics releases run a cryptocurrency miner
date: "2024-12-04"
severity: high
summary: >-
  An attacker abused the project's release automation to ship a cryptocurrency miner in four ultralytics
  releases.
remediation:
  - >-
    Find and stop the miner on machines that ran it. Unexplained, sustained CPU load is the usual sign.
  - >-
    Delete the Python environment and the installer's cache, then recreate it with a version that is not
    listed. Rebuild any image made from it.
  - >-
    Check cloud bills and usage for the time that it was installed.
aliases:
  PYSEC-2024-154: ["ultralytics"]
references:
  - https://osv.dev/vulnerability/PYSEC-2024-154
indicators: []
packages:
  PyPI:
    "ultralytics": ["8.3.41", "8.3.42", "8.3.45", "8.3.46"]
