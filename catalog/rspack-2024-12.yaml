id: rspack-2024-12
title: Hijacked Rspack releases run a cryptocurrency miner
date: "2024-12-19"
severity: high
summary: >-
  Malicious releases of @rspack/core and @rspack/cli download the XMRig miner on Linux. They also look for
  cloud credential files and send them to the attacker.
remediation:
  - >-
    Stop and delete any XMRig miner on Linux machines and CI runners that installed it.
  - >-
    From a clean machine, rotate the cloud credentials stored on those machines.
  - >-
    Move to a version that is not listed, delete node_modules and clear the package manager's cache, then
    reinstall.
aliases: {}
references:
  - https://github.com/web-infra-dev/rspack/issues/8767
  - https://socket.dev/blog/rspack-supply-chain-attack
indicators: []
packages:
  npm:
    "@rspack/cli": ["1.1.7"]
    "@rspack/core": ["1.1.7"]
