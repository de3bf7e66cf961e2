id: immobiliarelabs-2026-06
title: Backstage GitLab and LDAP plugins start a dropper from binding.gyp
date: "2026-06-26"
severity: critical
summary: >-
  These releases of four @immobiliarelabs plugins for Backstage start a dropper through binding.gyp, as the
  Miasma worm does, so package.json shows no install script. Several major versions of each were hit.
remediation:
  - >-
    Before you revoke or rotate any token, take the machine off the network, then stop and delete any
    gh-token-monitor systemd unit or LaunchAgent. Worms that start this way can wipe your files when a stolen
    token is revoked.
  - >-
    Only after that, and from a clean machine, rotate the GitHub and registry tokens, SSH keys, cloud
    credentials and CI secrets that the machine could reach. Include Backstage's GitLab tokens and LDAP
    passwords.
  - >-
    Move to a version that is not listed, delete node_modules and clear the package manager's cache, then
    reinstall. Rebuild the Backstage images that were made with it.
aliases:
  GHSA-84vc-rx5g-gvqr: []
  GHSA-93qj-59x5-pqcv: []
  GHSA-cv3r-qg9h-588h: []
  GHSA-xhhx-w5wf-8v38: []
  MAL-2026-6526: ["@immobiliarelabs/backstage-plugin-gitlab"]
  MAL-2026-6527: ["@immobiliarelabs/backstage-plugin-gitlab-backend"]
  MAL-2026-6528: ["@immobiliarelabs/backstage-plugin-ldap-auth"]
  MAL-2026-6529: ["@immobiliarelabs/backstage-plugin-ldap-auth-backend"]
references:
  - https://threatintel.leitwacht.eu/d/LWA-2026-6082
  - https://github.com/homeofe/supply-chain-guard
indicators: []
packages:
  npm:
    "@immobiliarelabs/backstage-plugin-gitlab": ["1.0.1", "2.1.2", "3.0.3", "4.0.2", "5.2.1", "6.13.1", "7.0.2"]
    "@immobiliarelabs/backstage-plugin-gitlab-backend": ["3.0.3", "4.0.2", "5.2.1", "6.13.1", "7.0.2"]
    "@immobiliarelabs/backstage-plugin-ldap-auth": ["1.1.4", "2.0.5", "3.0.2", "4.3.2", "5.2.1"]
    "@immobiliarelabs/backstage-plugin-ldap-auth-backend": ["1.1.3", "2.0.5", "3.0.2", "4.3.2", "5.2.1"]
