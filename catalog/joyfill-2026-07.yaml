id: joyfill-2026-07
title: Joyfill prereleases run a trojan and a stealer on import
date: "2026-07-28"
severity: critical
summary: >-
  These beta releases of @joyfill/components and @joyfill/layouts start a remote-access trojan and a credential
  stealer when they are imported, so turning off install scripts was no protection.
remediation:
  - >-
    Take any machine that imported one, in a build, a test or a server, off the network and plan to rebuild it.
    Removing the package does not end the attacker's access.
  - >-
    From a clean machine, rotate every password, token and key that the affected machine or CI job could read.
  - >-
    Move to a version that is not listed, delete node_modules and clear the package manager's cache, then
    reinstall. Rebuild the bundles that include either package.
aliases:
  GHSA-887f-rwr9-wp54: ["@joyfill/layouts"]
  GHSA-x4p3-wjxx-m4x5: ["@joyfill/components"]
  MAL-2026-11160: ["@joyfill/components"]
  MAL-2026-11161: ["@joyfill/layouts"]
references:
  - https://github.com/homeofe/supply-chain-guard
indicators: []
packages:
  npm:
    "@joyfill/components": ["4.0.0-rc24-2773-beta.4", "4.0.0-rc24-2773-beta.5", "4.0.0-rc24-2773-beta.6"]
    "@joyfill/layouts": ["0.1.2-2773.beta.0", "0.1.2-2773.beta.1", "0.1.2-2773.beta.2"]
