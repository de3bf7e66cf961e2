id: jscrambler-2026-07
title: Malicious jscrambler releases drop a native stealer
date: "2026-07-11"
severity: critical
summary: >-
  These releases of jscrambler and its build plugins drop a native program that steals from the machine it runs
  on. Assume that a machine that installed or ran one is compromised.
remediation:
  - >-
    Take any machine that installed it off the network and plan to rebuild it. Removing the package does not
    undo what it ran.
  - >-
    From a clean machine, rotate every password, token and key that the affected machine or CI job could read.
  - >-
    Move to a version that is not listed, delete node_modules and clear the package manager's cache, then
    reinstall.
aliases:
  MAL-2026-10187: ["jscrambler"]
  GHSA-v3g3-4x77-rw68: ["jscrambler"]
references:
  - https://safedep.io/jscrambler-npm-supply-chain-compromise/
indicators: []
packages:
  npm:
    "grunt-jscrambler": ["8.5.2"]
    "gulp-jscrambler": ["8.6.2"]
    "jscrambler": ["8.14.0", "8.16.0", "8.17.0", "8.18.0", "8.20.0"]
    "jscrambler-metro-plugin": ["9.0.2"]
    "jscrambler-webpack-plugin": ["8.6.2"]
