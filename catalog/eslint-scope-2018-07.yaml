id: eslint-scope-2018-07
title: Hijacked ESLint packages steal npm tokens
date: "2018-07-12"
severity: high
summary: >-
  Unauthorised releases of eslint-scope and eslint-config-eslint read .npmrc and sent the npm tokens in it to
  the attacker.
remediation:
  - >-
    Revoke every npm token that was in .npmrc on a machine that installed it.
  - >-
    Move to a version that is not listed, delete node_modules and clear the package manager's cache, then
    reinstall.
  - >-
    Check the packages that those tokens could publish for releases that you did not make.
aliases:
  GHSA-hxxf-q3w9-4xgw: ["eslint-config-eslint", "eslint-scope"]
references:
  - https://github.com/advisories/GHSA-hxxf-q3w9-4xgw
  - https://eslint.org/blog/2018/07/postmortem-for-malicious-package-publishes
indicators: []
packages:
  npm:
    "eslint-config-eslint": ["5.0.2"]
    "eslint-scope": ["3.7.2"]
