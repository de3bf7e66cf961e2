id: memtensor-2026-09
title: MemTensor agent memory packages carry a native credential stealer
date: "2026-09-23"
severity: critical
summary: >-
  Malicious releases of memoryos on PyPI and of the MemOS plugin for OpenClaw on npm contain a native program
  that steals credentials.
remediation:
  - >-
    Stop any agent that loads it, take the machine off the network and plan to rebuild it.
  - >-
    From a clean machine, rotate every password, token and key that the affected machine or CI job could read.
  - >-
    Move to a version that is not listed, and recreate node_modules or the Python environment with an empty
    cache.
aliases:
  MAL-2026-16475: ["memoryos"]
  MAL-2026-16476: ["@memtensor/memos-cloud-openclaw-plugin"]
  GHSA-mhjf-v53x-7p87: ["@memtensor/memos-cloud-openclaw-plugin"]
references:
  - https://safedep.io/memtensor-sckit-worm-npm-pypi/
  - https://github.com/advisories/GHSA-mhjf-v53x-7p87
indicators: []
packages:
  PyPI:
    "memoryos": ["2.0.34"]
  npm:
    "@memtensor/memos-cloud-openclaw-plugin": ["0.1.21", "0.1.23", "0.1.25"]
