id: strong-password-2019-07
title: Hijacked strong_password gem runs remote code
date: "2019-07-05"
severity: critical
summary: >-
  This release contains a backdoor that lets the attacker run code inside any application that loads the gem.
remediation:
  - >-
    Move to a version that is not listed, uninstall the bad gem and redeploy every application that bundled
    it.
  - >-
    Treat any server that ran it as breached: rebuild it, and rotate the application's secrets and database
    passwords.
aliases:
  CVE-2019-13354: ["strong_password"]
  GHSA-5h5r-ffc4-c455: ["strong_password"]
references:
  - https://withatwist.dev/strong-password-rubygem-hijacked.html
indicators: []
packages:
  RubyGems:
    "strong_password": ["0.0.7"]
