id: trivy-vsx-2026-03
title: Trivy extension on Open VSX turns AI tools against their user
date: "2026-03-26"
severity: critical
summary: >-
  Two Open VSX releases of the Trivy extension start the AI coding tools on the machine, and tell them to
  collect secrets and publish them.
remediation:
  - >-
    Remove the extension from every editor that installs from Open VSX, and stop any AI coding tool that you did
    not start.
  - >-
    Look in your GitHub account for repositories that you did not create, and in the AI tools' histories for
    sessions that are not yours. Keep a private copy of what was published, then delete it.
  - >-
    From a clean machine, rotate every password, token and key that the affected machine or CI job could read.
    Start with the GitHub CLI's token.
aliases:
  MAL-2026-2230: ["aquasecurityofficial.trivy-vulnerability-scanner"]
references:
  - https://socket.dev/blog/unauthorized-ai-agent-execution-code-published-to-openvsx-in-aqua-trivy-vs-code-extension
indicators: []
packages:
  VSCode:
    "aquasecurityofficial.trivy-vulnerability-scanner": ["1.8.12", "1.8.13"]
