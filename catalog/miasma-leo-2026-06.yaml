id: miasma-leo-2026-06
title: Miasma worm hits LeoPlatform packages and a Go module
date: "2026-06-24"
severity: critical
summary: >-
  The npm releases in this wave start a credential-stealing worm through binding.gyp, and one Go module was
  poisoned too. Like other Miasma waves, it watches a stolen GitHub token and can wipe files when that token
  is revoked.
remediation:
  - >-
    Before you revoke or rotate any token, take the machine off the network, then stop and delete the
    gh-token-monitor systemd unit or LaunchAgent, ~/.local/bin/gh-token-monitor.sh, and
    ~/.local/share/updater/update.py with its update-monitor service. Revoking first can make the malware wipe
    your files.
  - >-
    Only after that, and from a clean machine, rotate the GitHub and registry tokens, SSH keys, cloud
    credentials and CI secrets that the machine could reach.
  - >-
    Check your GitHub account and the packages you publish for repositories, workflows, commits and releases
    that you did not make. Look for planted hooks in .claude/ and .vscode/ too.
  - >-
    Move to a version that is not listed, delete node_modules and clear the npm or Go module cache, then
    reinstall.
aliases: {}
references:
  - https://socket.dev/blog/miasma-mini-shai-hulud-hits-leoplatform-npm-packages-go-ecosystem
indicators: []
packages:
  Go:
    "github.com/verana-labs/verana-blockchain": ["v0.10.1-dev.20"]
  npm:
    "hexo-deployer-wrangler": ["1.0.4"]
    "hexo-shoka-swiper": ["0.1.10"]
    "leo-auth": ["4.0.6"]
    "leo-aws": ["2.0.4"]
    "leo-cache": ["1.0.2"]
    "leo-cdk-lib": ["0.0.2"]
    "leo-cli": ["3.0.3"]
    "leo-config": ["1.1.1"]
    "leo-connector-elasticsearch": ["2.0.6"]
    "leo-connector-mongo": ["3.0.8"]
    "leo-connector-mysql": ["3.0.3"]
    "leo-connector-oracle": ["2.0.1"]
    "leo-connector-redshift": ["3.0.6"]
    "leo-cron": ["2.0.2"]
    "leo-logger": ["1.0.8"]
    "leo-sdk": ["6.0.19"]
    "leo-streams": ["2.0.1"]
    "prism-silq": ["1.0.1"]
    "rstreams-metrics": ["2.0.2"]
    "rstreams-shard-util": ["1.0.1"]
    "serverless-convention": ["2.0.4"]
    "serverless-leo": ["3.0.14"]
    "solo-nav": ["1.0.1"]
