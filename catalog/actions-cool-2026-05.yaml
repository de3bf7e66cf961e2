id: actions-cool-2026-05
title: Repointed actions-cool tags steal secrets from runner memory
date: "2026-05-18"
severity: critical
summary: >-
  The tags of actions-cool/issues-helper and maintain-one-comment were pointed at commits that read the job's
  secrets from the runner's memory. Only 6 of the 68 malicious commits are listed here, so another hash is not
  shown to be safe.
remediation:
  - >-
    Remove both actions, or pin each to the full hash of a commit from before 18 May 2026 that you have checked.
  - >-
    Rotate every secret available to a job that ran either action by tag on or after that day, even those not
    passed to its step.
  - >-
    Rebuild self-hosted runners that ran it. Check your GitHub account and the packages you publish for
    repositories, workflows, commits and releases that you did not make.
aliases: {}
references:
  - https://github.com/homeofe/supply-chain-guard
indicators: []
packages:
  GitHub Actions:
    "actions-cool/issues-helper": ["1c9e803c80cc7fed000022d4c94f4b5bc2e90062", "f0448c62fc57b8a5ce23d8acd6e795cdd76a3b6c", "147337a919d92f4bf42f02843682d694650f1e22", "3480e51eec2be03a70d6fe17507413a96fe5b57d", "5c267592a87e92c2b005b338bd0d2724c2f64acb"]
    "actions-cool/maintain-one-comment": ["7f6120bb10c870b9fde146961a18e5bf0b3d4401"]
