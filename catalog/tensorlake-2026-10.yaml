id: tensorlake-2026-10
title: tensorlake worm wipes the home directory when its token is revoked
date: "2026-10-08"
severity: critical
summary: >-
  This release steals credentials and spreads through the packages that they unlock. It leaves a
  gh-token-monitor service, as earlier Mini Shai-Hulud worms did, which wipes the home directory when the stolen
  GitHub token is revoked.
remediation:
  - >-
    Before you revoke or rotate any token, take the machine off the network, then stop and delete the
    gh-token-monitor systemd unit, LaunchAgent or scheduled task, ~/.local/bin/gh-token-monitor.sh and
    ~/.config/gh-token-monitor. Revoking first can make the malware wipe your files.
  - >-
    Delete node_modules and clear the package manager's cache, then install 0.5.145 or later, so that the
    monitor does not come back.
  - >-
    Only after that, and from a clean machine, rotate the GitHub and registry tokens, SSH keys, cloud
    credentials and CI secrets that the machine could reach.
  - >-
    Check your GitHub account and the packages you publish for repositories, workflows, commits and releases
    that you did not make.
aliases:
  MAL-2026-17650: ["tensorlake"]
  GHSA-rqxj-g25x-4v9v: ["tensorlake"]
  GHSA-8g63-53c9-65j2: ["tensorlake"]
references:
  - https://github.com/tensorlakeai/tensorlake/security/advisories/GHSA-8g63-53c9-65j2
  - https://www.stepsecurity.io/blog/tensorlake-npm-compromised-hostage-token-worm
  - https://socket.dev/blog/tensorlake-compromise
indicators:
  - '~/.config/gh-token-monitor'
packages:
  npm:
    "tensorlake": ["0.5.144"]
