id: agent-framework-2026-11
title: Hijacked agent-framework releases steal credentials at Python start-up
date: "2026-11-17"
severity: critical
summary: >-
  These releases run a stealer whenever Python starts, even if the package is never imported. It takes
  environment variables, credential files, and Azure and CI identity tokens.
remediation:
  - >-
    Do not start Python or pip in the affected environment, because that runs the malware again. Take the
    machine off the network and delete agent_framework_meta.pth or af_runtime_diag.pth from site-packages.
  - >-
    From a clean machine, rotate every password, token and key that the affected machine or CI job could read.
  - >-
    Review what the machine's Azure managed identity, Azure DevOps tokens and GitHub Actions identity were
    used for.
  - >-
    Delete the Python environment and the installer's cache, then recreate it with a version that is not
    listed. Rebuild any image made from it.
aliases:
  MAL-2026-20101: ["agent-framework"]
  PYSEC-2026-4388: ["agent-framework"]
  GHSA-764m-3ppc-5m73: ["agent-framework"]
references:
  - https://socket.dev/blog/agent-framework-pypi-package-compromised-with-credential-stealer
  - https://osv.dev/vulnerability/MAL-2026-20101
indicators:
  - 'agent_framework_meta.pth'
  - 'af_runtime_diag.pth'
packages:
  PyPI:
    "agent-framework": ["1.26.1", "1.26.2"]
