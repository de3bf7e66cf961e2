id: litellm-2026-10
title: litellm release runs a stealer and backdoor at Python start-up
date: "2026-10-21"
severity: critical
summary: >-
  This litellm release runs whenever Python starts, even if litellm is never imported. It steals cloud, SSH,
  registry, browser and AI tool credentials, and loads further code from the attacker.
remediation:
  - >-
    Do not start Python or pip in the affected environment, because that runs the malware again. Take the
    machine off the network and delete cook.pth, cook.py and sitecustomize.py from site-packages.
  - >-
    Kill any Python process that it left running in the background. A file named
    /tmp/.pc_once_72129118c59f5636c0bb shows that it ran.
  - >-
    From a clean machine, rotate every password, token and key that the affected machine or CI job could read.
  - >-
    Delete the Python environment and the installer's cache, then recreate it with a version that is not
    listed. Rebuild any image made from it.
aliases:
  MAL-2026-2144: ["litellm"]
  GHSA-92x9-889m-jgmw: ["litellm"]
references:
  - https://github.com/BerriAI/litellm/issues/47826
  - https://socket.dev/blog/litellm-compromise
indicators:
  - 'cook.pth'
  - '/tmp/.pc_once_72129118c59f5636c0bb'
ambiguous:
  - 'cook.pth'
packages:
  PyPI:
    "litellm": ["1.107.0"]
