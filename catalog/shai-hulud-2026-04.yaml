id: shai-hulud-2026-04
title: Mini Shai-Hulud hits lightning, intercom-client and SAP packages
date: "2026-04-29"
severity: critical
summary: >-
  These npm and PyPI releases run a credential stealer under the Bun runtime. It takes GitHub, npm and cloud
  secrets, and can plant hooks that restart it from Claude Code or VS Code.
remediation:
  - >-
    Take the machine off the network. Remove hooks and tasks that you did not add from .claude/ and .vscode/
    before you open the project again.
  - >-
    From a clean machine, rotate the GitHub and registry tokens, SSH keys, cloud credentials and CI secrets
    that the machine could reach.
  - >-
    Check your GitHub account and the packages you publish for repositories, workflows, commits and releases
    that you did not make.
  - >-
    Move to a version that is not listed, and recreate node_modules or the Python environment with an empty
    cache.
aliases:
  GHSA-w37p-236h-pfx3: []
references:
  - https://www.aikido.dev/blog/pytorch-lightning-pypi-compromise-mini-shai-hulud
  - https://socket.dev/blog/lightning-pypi-package-compromised
  - https://www.stepsecurity.io/blog/lightning-obfuscated-javascript-credential-stealer-bundled-in-pypi-wheel
  - https://github.com/homeofe/supply-chain-guard
indicators: []
packages:
  PyPI:
    "lightning": ["2.6.2", "2.6.3"]
  npm:
    "@cap-js/db-service": ["2.10.1"]
    "@cap-js/postgres": ["2.2.2"]
    "@cap-js/sqlite": ["2.2.2"]
    "intercom-client": ["7.0.4"]
    "mbt": ["1.2.48"]
