id: miasma-hades-2026-06
title: Hades wave of the Miasma worm runs at Python start-up
date: "2026-06-05"
severity: critical
summary: >-
  These PyPI releases start a credential-stealing worm whenever Python starts, even if the package is never
  imported. It threatens to wipe the user's data when its stolen GitHub token stops working.
remediation:
  - >-
    Before you revoke or rotate any token, take the machine off the network, then stop and delete the
    gh-token-monitor and update-monitor services, ~/.local/bin/gh-token-monitor.sh and
    ~/.local/share/updater/update.py. Revoking first can make the malware wipe your files.
  - >-
    Without starting Python in it, delete the affected environment, then recreate it with a version that is
    not listed. The file /tmp/.bun_ran shows that the worm ran.
  - >-
    Only after that, and from a clean machine, rotate the GitHub and registry tokens, SSH keys, cloud
    credentials and CI secrets that the machine could reach.
  - >-
    Check your GitHub account and the packages you publish for repositories, workflows, commits and releases
    that you did not make. Look for planted hooks in .claude/ and .vscode/ too.
aliases:
  MAL-2026-5314: ["embiggen"]
references:
  - https://socket.dev/blog/shai-hulud-descends-to-hades-miasma-pypi-wave
indicators:
  - '/tmp/.bun_ran'
  - '~/.local/share/updater/update.py'
ambiguous:
  - '~/.local/share/updater/update.py'
packages:
  PyPI:
    "bramin": ["0.0.2", "0.0.3", "0.0.4"]
    "cmd2func": ["0.2.2", "0.2.3"]
    "coolbox": ["0.4.1", "0.4.2"]
    "dreamgen": ["1.8.1"]
    "dynamo-release": ["1.5.4"]
    "embiggen": ["0.11.97"]
    "ensmallen": ["0.8.101"]
    "executor-engine": ["0.3.4", "0.3.5"]
    "executor-http": ["0.1.3", "0.1.4"]
    "funcdesc": ["0.2.2", "0.2.3"]
    "gpsea": ["0.9.14"]
    "magique": ["0.6.8", "0.6.9"]
    "magique-ai": ["0.4.4", "0.4.5"]
    "mem8": ["6.0.1"]
    "mrbios": ["0.1.1", "0.1.2"]
    "napari-ufish": ["0.0.2", "0.0.3"]
    "nucbox": ["0.1.2", "0.1.3"]
    "okite": ["0.0.7", "0.0.8"]
    "pantheon-agents": ["0.6.1", "0.6.2"]
    "pantheon-toolsets": ["0.5.5", "0.5.6"]
    "phenopacket-store-toolkit": ["0.1.7"]
    "pyphetools": ["0.9.120"]
    "spateo-release": ["1.1.2"]
    "synago": ["0.1.1", "0.1.2"]
    "ufish": ["0.1.2", "0.1.3"]
    "uprobe": ["0.1.3", "0.1.4"]
