id: xygeni-action-2026-03
title: Repointed xygeni-action tag opens a reverse shell
date: "2026-03-03"
severity: critical
summary: >-
  A tag of xygeni/xygeni-action was pointed for a time at a commit that gives the attacker a shell on the
  runner. A workflow that used the tag then ran it even though its own file never changed.
remediation:
  - >-
    Pin the action to the full hash of a commit that you have checked and that is not listed.
  - >-
    Rotate every secret available to a job that ran this commit. The job's log shows which commit a tag led to.
  - >-
    Rebuild self-hosted runners that ran it, and check what those jobs pushed or published.
aliases:
  GHSA-f8q5-h5qh-33mh: ["xygeni/xygeni-action"]
references:
  - https://github.com/advisories/GHSA-f8q5-h5qh-33mh
indicators: []
packages:
  GitHub Actions:
    "xygeni/xygeni-action": ["4bf1d4e19ad81a3e8d4063755ae0f482dd3baf12"]
