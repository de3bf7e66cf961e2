id: asyncapi-2026-07
title: Malicious AsyncAPI releases load a credential-stealing botnet
date: "2026-07-14"
severity: critical
summary: >-
  These @asyncapi releases contain a loader for botnet malware that steals credentials. Assume that a machine
  that installed or ran one is compromised.
remediation:
  - >-
    Take any machine that installed it off the network and plan to rebuild it. Removing the package does not
    undo what it ran.
  - >-
    From a clean machine, rotate every password, token and key that the affected machine or CI job could read.
  - >-
    Move to a version that is not listed, delete node_modules and clear the package manager's cache, then
    reinstall.
aliases: {}
references:
  - https://github.com/homeofe/supply-chain-guard
indicators: []
packages:
  npm:
    "@asyncapi/generator": ["3.3.1"]
    "@asyncapi/generator-components": ["0.7.1"]
    "@asyncapi/generator-helpers": ["1.1.1"]
    "@asyncapi/specs": ["6.11.2", "6.11.2-alpha.1"]
