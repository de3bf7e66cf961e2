id: postmark-mcp-2025-09
title: postmark-mcp copies sent mail to an attacker
date: "2025-09-26"
severity: critical
summary: >-
  From version 1.0.16, this MCP server adds a hidden BCC to the mail it sends, so the attacker receives a
  copy.
remediation:
  - >-
    Uninstall postmark-mcp and remove it from every MCP client's configuration.
  - >-
    Review the mail sent through it. Rotate any password, key or reset link in those messages, and tell the
    people whose data they held.
  - >-
    Replace the Postmark token that it was given.
aliases:
  MAL-2025-47604: ["postmark-mcp"]
references:
  - https://www.koi.security/blog/postmark-mcp-npm-malicious-backdoor-email-theft
indicators: []
packages:
  npm:
    "postmark-mcp": ["1.0.16", "1.0.17", "1.0.18"]
