id: bitwarden-cli-2026-04
title: Malicious Bitwarden CLI release steals tokens and cloud secrets
date: "2026-04-22"
severity: critical
summary: >-
  This npm release of @bitwarden/cli contains bw1.js, which steals GitHub and npm tokens, SSH keys, .env files
  and cloud secrets. It can also infect packages that the victim publishes.
remediation:
  - >-
    Take the machine off the network, uninstall this version, including any global copy, and delete bw1.js.
  - >-
    From a clean machine, rotate the GitHub and registry tokens, SSH keys, cloud credentials and CI secrets
    that the machine could reach, and any secret in its .env files or shell history.
  - >-
    Check your GitHub account and the packages you publish for repositories, workflows, commits and releases
    that you did not make.
  - >-
    Move to a version that is not listed, delete node_modules and clear the package manager's cache, then
    reinstall.
aliases: {}
references:
  - https://socket.dev/blog/bitwarden-cli-compromised
  - https://www.endorlabs.com/learn/shai-hulud-the-third-coming----inside-the-bitwarden-cli-2026-4-0-supply-chain-attack
indicators:
  - 'bw1.js'
ambiguous:
  - 'bw1.js'
packages:
  npm:
    "@bitwarden/cli": ["2026.4.0"]
