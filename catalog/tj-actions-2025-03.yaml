id: tj-actions-2025-03
title: Compromised tj-actions/changed-files prints CI secrets to the log
date: "2025-03-14"
severity: high
summary: >-
  The action's tags were pointed for a time at a commit that writes the job's secrets into the workflow log.
  Anyone who could read the log could recover them.
remediation:
  - >-
    Pin the action to the full hash of a commit that you have checked and that is not listed.
  - >-
    Rotate every secret available to a job that ran this commit. Start with public repositories, whose logs
    anyone can read.
  - >-
    Review the logs of those runs to see what was printed, keep a private copy, then delete them.
aliases:
  CVE-2025-30066: ["tj-actions/changed-files"]
  GHSA-mrrh-fwg8-r2c3: ["tj-actions/changed-files"]
references:
  - https://github.com/advisories/GHSA-mrrh-fwg8-r2c3
  - https://www.stepsecurity.io/blog/harden-runner-detection-tj-actions-changed-files-action-is-compromised
indicators: []
packages:
  GitHub Actions:
    "tj-actions/changed-files": ["0e58ed8671d6b60d0890c21b07f8835ace038e67"]
