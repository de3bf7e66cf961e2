id: reviewdog-2025-03
title: Compromised reviewdog/action-setup prints CI secrets to the log
date: "2025-03-11"
severity: high
summary: >-
  A malicious commit made reviewdog/action-setup write the job's secrets into the workflow log. Anyone who
  could read the log could recover them.
remediation:
  - >-
    Pin the action to the full hash of a commit that you have checked and that is not listed.
  - >-
    Rotate every secret available to a job that ran this commit. Start with public repositories, whose logs
    anyone can read.
  - >-
    Review the logs of those runs to see what was printed, keep a private copy, then delete them.
aliases:
  CVE-2025-30154: ["reviewdog/action-setup"]
  GHSA-qmg3-hpqr-gqvc: ["reviewdog/action-setup"]
references:
  - https://github.com/reviewdog/reviewdog/security/advisories/GHSA-qmg3-hpqr-gqvc
indicators: []
packages:
  GitHub Actions:
    "reviewdog/action-setup": ["f0d342d24037bb11d26b9bd8496e0808ba32e9ec"]
