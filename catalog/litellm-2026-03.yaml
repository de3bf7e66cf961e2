id: litellm-2026-03
title: Hijacked litellm releases steal credentials at Python start-up
date: "2026-03-24"
severity: critical
summary: >-
  These litellm releases steal SSH keys, cloud credentials and Kubernetes tokens, and install a backdoor.
  Where litellm_init.pth is present, the malware runs whenever Python starts, even if litellm is never
  imported.
remediation:
  - >-
    Do not start Python or pip in the affected environment, because that runs the malware again. Take the
    machine off the network and delete litellm_init.pth from site-packages.
  - >-
    Stop and delete the backdoor, ~/.config/sysmon/sysmon.py, and the systemd service that starts it.
    Rebuilding the machine is safer.
  - >-
    From a clean machine, rotate the model API keys, SSH keys, cloud credentials and Kubernetes tokens that
    the affected one could reach.
  - >-
    Delete the Python environment and the installer's cache, then recreate it with a version that is not
    listed. Rebuild any image made from it.
aliases:
  MAL-2026-2144: ["litellm"]
  PYSEC-2026-2: ["litellm"]
references:
  - https://github.com/BerriAI/litellm/issues/24518
  - https://securitylabs.datadoghq.com/articles/litellm-compromised-pypi-teampcp-supply-chain-campaign/
indicators:
  - 'litellm_init.pth'
packages:
  PyPI:
    "litellm": ["1.82.7", "1.82.8"]
