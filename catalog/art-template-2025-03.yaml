id: art-template-2025-03
title: Hijacked art-template loads an iOS exploit kit in the browser
date: "2025-03-12"
severity: critical
summary: >-
  The browser bundle in these art-template releases loads an exploit kit aimed at iOS devices. The target is
  the people who visit a site that serves it.
remediation:
  - >-
    Move to a version that is not listed, in the lockfile and in any script tag or copied file that loads it.
  - >-
    Rebuild and redeploy every browser bundle made with it, then purge CDN and service worker caches.
  - >-
    Work out how long the bundle was served, and warn people who visited on iOS to update their devices and
    have them checked.
aliases:
  MAL-2026-4200: ["art-template"]
  GHSA-2jwj-r853-cwhh: ["art-template"]
references:
  - https://safedep.io/art-template-npm-supply-chain-compromise
indicators: []
packages:
  npm:
    "art-template": ["4.13.3", "4.13.5", "4.13.6"]
