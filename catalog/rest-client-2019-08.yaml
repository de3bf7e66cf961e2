id: rest-client-2019-08
title: Hijacked rest-client gem runs remote code
date: "2019-08-14"
severity: critical
summary: >-
  These releases contain a backdoor that lets the attacker run code inside any application that loads the gem.
remediation:
  - >-
    Move to a version that is not listed, uninstall the bad gem and redeploy every application that bundled
    it.
  - >-
    Treat any server that ran it as breached: rebuild it, and rotate the application's secrets and database
    passwords.
aliases:
  CVE-2019-15224: ["rest-client"]
  GHSA-333g-rpr4-7hxq: ["rest-client"]
references:
  - https://github.com/rest-client/rest-client/issues/713
indicators: []
packages:
  RubyGems:
    "rest-client": ["1.6.10", "1.6.11", "1.6.12", "1.6.13"]
