id: telnyx-2026-03
title: Hijacked telnyx releases carry malware
date: "2026-03-27"
severity: critical
summary: >-
  An attacker published two releases of the Telnyx Python SDK with malware inside. It can leave a backdoor
  that starts at login.
remediation:
  - >-
    Take the machine off the network and plan to rebuild it. Look for an audiomon systemd user service on
    Linux, or msbuild.exe in the Windows Startup folder.
  - >-
    From a clean machine, rotate every password, token and key that the affected machine or CI job could read.
  - >-
    Delete the Python environment and the installer's cache, then recreate it with a version that is not
    listed. Rebuild any image made from it.
aliases:
  MAL-2026-2254: ["telnyx"]
references:
  - https://github.com/team-telnyx/telnyx-python/issues/235
  - https://www.akamai.com/blog/security-research/telnyx-sdk-pypi-2026-teampcp-supply-chain-attacks
  - https://thehackernews.com/2026/03/teampcp-pushes-malicious-telnyx.html
indicators: []
packages:
  PyPI:
    "telnyx": ["4.87.1", "4.87.2"]
