id: nx-s1ngularity-2025-08
title: Malicious Nx releases publish credentials to a public repository
date: "2025-08-26"
severity: critical
summary: >-
  An install script in these Nx releases gathers credentials and uploads them to a new public repository in
  the victim's GitHub account. It also adds a shutdown command to shell start-up files.
remediation:
  - >-
    From a clean machine, rotate your GitHub and npm tokens, the GitHub CLI's authorisation, and any secret in
    your files or environment.
  - >-
    Look in your GitHub account and its security log for a repository with s1ngularity-repository in its name.
    Save a copy, then delete it.
  - >-
    Remove the shutdown line from ~/.bashrc and ~/.zshrc. If /tmp/inventory.txt exists, it lists the files
    that were probably read.
  - >-
    Move to a version that is not listed, delete node_modules and clear the package manager's cache, then
    reinstall.
aliases:
  GHSA-cxm3-wv7p-598c: ["@nx/devkit", "@nx/enterprise-cloud", "@nx/eslint", "@nx/js", "@nx/key", "@nx/node", "@nx/workspace", "nx"]
  CVE-2025-10894: ["@nx/devkit", "@nx/enterprise-cloud", "@nx/eslint", "@nx/js", "@nx/key", "@nx/node", "@nx/workspace", "nx"]
  MAL-2025-41436: ["@nx/devkit"]
  MAL-2025-41437: ["@nx/enterprise-cloud"]
  MAL-2025-41438: ["@nx/eslint"]
  MAL-2025-41439: ["@nx/js"]
  MAL-2025-41441: ["@nx/node"]
  MAL-2025-41442: ["@nx/workspace"]
  MAL-2025-41443: ["nx"]
references:
  - https://github.com/nrwl/nx/security/advisories/GHSA-cxm3-wv7p-598c
indicators:
  - '/tmp/inventory.txt'
  - '/tmp/inventory.txt.bak'
ambiguous:
  - '/tmp/inventory.txt'
  - '/tmp/inventory.txt.bak'
packages:
  npm:
    "@nx/devkit": ["20.9.0", "21.5.0"]
    "@nx/enterprise-cloud": ["3.2.0"]
    "@nx/eslint": ["21.5.0"]
    "@nx/js": ["20.9.0", "21.5.0"]
    "@nx/key": ["3.2.0"]
    "@nx/node": ["20.9.0", "21.5.0"]
    "@nx/workspace": ["20.9.0", "21.5.0"]
    "nx": ["20.9.0", "20.10.0", "20.11.0", "20.12.0", "21.5.0", "21.6.0", "21.7.0", "21.8.0"]
