id: cline-2026-02
title: Unauthorised cline release installs OpenClaw globally
date: "2026-02-17"
severity: moderate
summary: >-
  Someone with a stolen npm token published a cline release whose install script installs another tool,
  OpenClaw, globally. The release is not a stealer.
remediation:
  - >-
    Move cline to a version that is not listed.
  - >-
    Unless you installed OpenClaw yourself, stop it if it is running and remove the global openclaw npm
    package.
aliases: {}
references:
  - https://adnanthekhan.com/posts/clinejection/
indicators: []
packages:
  npm:
    "cline": ["2.3.0"]
