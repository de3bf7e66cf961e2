id: nx-console-2026-05
title: Malicious Nx Console extension steals credentials and adds a backdoor
date: "2026-05-18"
severity: critical
summary: >-
  This version of the Nx Console extension for VS Code steals developer and cloud credentials once a workspace
  is opened. It installs the same kitty-monitor backdoor as the AntV worm, which is reported to wipe files
  when a stolen token is revoked.
remediation:
  - >-
    Before you revoke or rotate any token, take the machine off the network, then stop and delete the process
    running ~/.local/share/kitty/cat.py, that file, ~/Library/LaunchAgents/com.user.kitty-monitor.plist and
    /var/tmp/.gh_update_state. Revoking first may set off a wiper.
  - >-
    Replace the extension with a version that is not listed, and remove hooks that you did not add from
    ~/.claude/settings.json.
  - >-
    Only after that, and from a clean machine, rotate the GitHub and registry tokens, SSH keys, cloud
    credentials and CI secrets that the machine could reach. Include 1Password items and AI tool keys.
aliases:
  MAL-2026-5161: ["nrwl.angular-console"]
  GHSA-c9j4-9m59-847w: ["nrwl.angular-console"]
references:
  - https://www.stepsecurity.io/blog/nx-console-vs-code-extension-compromised
  - https://nx.dev/blog/nx-console-v18-95-0-postmortem
indicators:
  - '~/.local/share/kitty/cat.py'
  - '~/Library/LaunchAgents/com.user.kitty-monitor.plist'
  - '/var/tmp/.gh_update_state'
packages:
  VSCode:
    "nrwl.angular-console": ["18.95.0"]
