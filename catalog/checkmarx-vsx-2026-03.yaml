id: checkmarx-vsx-2026-03
title: Checkmarx extensions on Open VSX steal credentials and persist
date: "2026-03-26"
severity: critical
summary: >-
  These Open VSX releases of two Checkmarx extensions steal the developer's credentials, and leave a backdoor
  that outlasts the extension.
remediation:
  - >-
    Take the machine off the network and plan to rebuild it. Uninstalling the extension leaves the backdoor in
    place.
  - >-
    From a clean machine, rotate the GitHub and registry tokens, SSH keys, cloud credentials and Checkmarx API
    keys that the machine could reach.
  - >-
    Remove these versions from every editor that installs from Open VSX, and from any mirror of it, before you
    install one that is not listed.
aliases:
  MAL-2026-2231: ["checkmarx.ast-results"]
  MAL-2026-2232: ["checkmarx.cx-dev-assist"]
references:
  - https://checkmarx.com/blog/checkmarx-security-update/
  - https://github.com/DataDog/indicators-of-compromise
indicators: []
packages:
  VSCode:
    "checkmarx.ast-results": ["2.53.0"]
    "checkmarx.cx-dev-assist": ["1.7.0"]
