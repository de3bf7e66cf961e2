id: wfx-2026-11
title: wfx campaign's CI secret stealer is carried into releases
date: "2026-11-10"
severity: high
summary: >-
  Stolen GitHub accounts pushed a stealer of CI secrets to many repositories, and these releases were made from
  some of them. Composer and Go do not run it; a repository's workflows do. The file docs/wfx-audit.md is the
  attacker's harmless test of write access.
remediation:
  - >-
    If docs/wfx-audit.md or a wfx-docs branch is in a repository of yours, revoke the tokens and sessions of the
    account that added it.
  - >-
    In that repository, and in any fork or copy of these releases, remove .ci-*.sh scripts, build-audit-*.yml
    workflows and workflow edits that you did not make, on every branch.
  - >-
    If such a workflow ran, rotate every secret and cloud credential available to it. A gap in the run numbers
    may be a run that was deleted.
  - >-
    Move to a version that is not listed. A project that only installed one has no secrets to rotate.
aliases: {}
references:
  - https://www.aikido.dev/blog/compromised-github-accounts-push-ci-secret-stealer-to-tens-of-thousands-of-repositories
  - https://safedep.io/blog/github-actions-wfx-credential-stealer
  - https://www.stepsecurity.io/blog/wfx-phantom-the-github-actions-secret-stealer
indicators:
  - 'docs/wfx-audit.md'
packages:
  Go:
    "github.com/onuragtas/docker-env": ["v1.0.278", "v1.0.280"]
    "github.com/vkuznet/gocurl": ["v0.0.0-20261111095532-8d5aad0cb0da"]
  Packagist:
    "digitalelvis/neuronai-studio": ["3.14.3"]
