id: megalodon-2026-05
title: Tiledesk server releases bundle a workflow that steals CI secrets
date: "2026-05-18"
severity: high
summary: >-
  The Megalodon campaign added secret-stealing GitHub Actions workflows to thousands of repositories. These
  @tiledesk/tiledesk-server releases were published from one of them and contain the workflow.
remediation:
  - >-
    If you forked or copied this code into a repository, delete the malicious workflow from every branch and
    check whether it ran.
  - >-
    If it ran, rotate every secret and cloud credential available to that repository's workflows.
  - >-
    Move to a version that is not listed, delete node_modules and clear the package manager's cache, then
    reinstall.
aliases:
  MAL-2026-4228: ["@tiledesk/tiledesk-server"]
  GHSA-5vfv-hpg7-77hj: ["@tiledesk/tiledesk-server"]
references:
  - https://safedep.io/megalodon-mass-github-repo-backdooring-ci-workflows/
indicators: []
packages:
  npm:
    "@tiledesk/tiledesk-server": ["2.18.6", "2.18.7", "2.18.9", "2.18.10", "2.18.11", "2.18.12"]
