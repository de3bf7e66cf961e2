id: event-stream-2018-09
title: event-stream gains a dependency that targets the Copay wallet
date: "2018-09-09"
severity: high
summary: >-
  A new maintainer added flatmap-stream to event-stream. Its encrypted payload only unlocked inside builds of
  the Copay wallet, where it planted code to steal users' private keys.
remediation:
  - >-
    Move event-stream to a version that is not listed and confirm that flatmap-stream is gone from the
    lockfile and node_modules.
  - >-
    If you shipped Copay or a fork of it with this dependency, release a clean build and tell its users to
    move their funds to new wallets.
aliases:
  GHSA-mh6f-8j2x-4483: ["event-stream", "flatmap-stream"]
  GHSA-9x64-5r7x-2q53: ["flatmap-stream"]
references:
  - https://github.com/advisories/GHSA-mh6f-8j2x-4483
  - https://github.com/dominictarr/event-stream/issues/116
indicators: []
packages:
  npm:
    "event-stream": ["3.3.6"]
    "flatmap-stream": all
