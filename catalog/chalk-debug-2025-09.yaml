id: chalk-debug-2025-09
title: Hijacked chalk and debug releases swap wallet addresses
date: "2025-09-08"
severity: critical
summary: >-
  After a maintainer was phished, releases of chalk, debug and other small utilities shipped code that
  replaces cryptocurrency addresses with the attacker's. It acts in the browser, so the people at risk are the
  users of a site built with it.
remediation:
  - >-
    Move to a version that is not listed, delete node_modules and clear the package manager's cache, then
    reinstall.
  - >-
    Rebuild and redeploy every browser bundle made with it, then purge CDN and service worker caches.
  - >-
    If an affected bundle was live on a site that handles cryptocurrency, tell its users to review their
    transactions and approvals.
aliases:
  MAL-2025-46969: ["chalk"]
  GHSA-2v46-p5h4-248w: ["chalk"]
  MAL-2025-46985: ["color"]
  GHSA-qrmh-qg46-72pp: ["color"]
  CVE-2025-59143: ["color"]
references:
  - https://www.aikido.dev/blog/npm-debug-and-chalk-packages-compromised
indicators: []
packages:
  npm:
    "ansi-regex": ["6.2.1"]
    "ansi-styles": ["6.2.2"]
    "backslash": ["0.2.1"]
    "chalk": ["5.6.1"]
    "chalk-template": ["1.1.1"]
    "color": ["5.0.1"]
    "color-convert": ["3.1.1"]
    "color-name": ["2.0.1"]
    "color-string": ["2.1.1"]
    "debug": ["4.4.2"]
    "error-ex": ["1.3.3"]
    "has-ansi": ["6.0.1"]
    "is-arrayish": ["0.3.3"]
    "proto-tinker-wc": ["0.1.87"]
    "simple-swizzle": ["0.2.3"]
    "slice-ansi": ["7.1.1"]
    "strip-ansi": ["7.1.1"]
    "supports-color": ["10.2.1"]
    "supports-hyperlinks": ["4.1.1"]
    "wrap-ansi": ["9.0.1"]
