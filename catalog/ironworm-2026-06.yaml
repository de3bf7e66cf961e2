id: ironworm-2026-06
title: IronWorm installs a native stealer and a rootkit
date: "2026-06-03"
severity: critical
summary: >-
  These releases run a native Linux program during installation that steals credentials, including AI provider
  keys, and republishes itself on npm. A kernel rootkit hides its processes and connections.
remediation:
  - >-
    Take any machine that installed it off the network and rebuild it from a clean image. The rootkit makes
    checks run on that machine unreliable.
  - >-
    From a clean machine, rotate your AI provider keys and the GitHub and registry tokens, SSH keys, cloud
    credentials and CI secrets that the machine could reach.
  - >-
    Check your GitHub account and the packages you publish for repositories, workflows, commits and releases
    that you did not make.
  - >-
    Move to a version that is not listed, delete node_modules and clear the package manager's cache, then
    reinstall.
aliases: {}
references:
  - https://research.jfrog.com/post/iron-worm-shai-hulud-rustier-cousin/
indicators: []
packages:
  npm:
    "ai3": ["0.3.5"]
    "aonote": ["0.11.1"]
    "arjson": ["0.1.4"]
    "arnext": ["0.1.5"]
    "arnext-arkb": ["0.0.2"]
    "atomic-notes": ["0.5.3"]
    "create-arnext-app": ["0.0.10"]
    "cwao": ["0.5.6"]
    "cwao-tools": ["0.3.1"]
    "cwao-units": ["0.8.3"]
    "fpjson-lang": ["0.1.7"]
    "hbsig": ["0.3.2"]
    "monade": ["0.0.7"]
    "roidjs": ["0.1.7"]
    "test-ajs": ["0.1.19"]
    "test-weavedb-sdk": ["1.1.1"]
    "testnpmnmp": ["1.0.21"]
    "wao": ["0.41.2"]
    "warp-contracts-plugin-deploy-test": ["3.0.1"]
    "wdb-cli": ["0.1.1"]
    "wdb-core": ["0.1.2"]
    "wdb-sdk": ["0.1.2"]
    "weavedb-base": ["0.45.3"]
    "weavedb-client": ["0.45.3"]
    "weavedb-console": ["0.2.1"]
    "weavedb-contracts": ["0.45.2"]
    "weavedb-exm-sdk": ["0.7.4"]
    "weavedb-exm-sdk-web": ["0.7.4"]
    "weavedb-lite": ["0.1.1"]
    "weavedb-node-client": ["0.45.3"]
    "weavedb-offchain": ["0.45.4"]
    "weavedb-sdk": ["0.45.3"]
    "weavedb-sdk-base": ["0.21.1"]
    "weavedb-sdk-node": ["0.45.3"]
    "weavedb-tools": ["0.45.3"]
    "weavedb-warp-contracts-plugin-deploy": ["1.0.11"]
    "zkjson": ["0.8.5"]
