id: codfish-action-2026-06
title: Repointed semantic-release-action tags steal CI tokens
date: "2026-06-24"
severity: critical
summary: >-
  The tags of codfish/semantic-release-action were pointed at commits that steal the job's tokens, which in a
  release job can usually publish. Reports link it to the Miasma worm.
remediation:
  - >-
    Pin the action to the full hash of a commit that you have checked and that is not listed.
  - >-
    Before you revoke any token, take self-hosted runners that ran it off the network and rebuild them. Other
    Miasma waves wipe the home directory when a stolen token is revoked.
  - >-
    Rotate every secret available to a job that ran one of these commits, starting with GitHub and registry
    tokens.
  - >-
    Check your GitHub account and the packages you publish for repositories, workflows, commits and releases
    that you did not make.
aliases: {}
references:
  - https://github.com/homeofe/supply-chain-guard
indicators: []
packages:
  GitHub Actions:
    "codfish/semantic-release-action": ["5792aba0e2180b9b80b77644370a6889d5817456", "6b9501e1889cc45c91726729610cf69c2442b8c5", "bcb6b1d409144318e8fad2171d6fe06d02299d1a"]
