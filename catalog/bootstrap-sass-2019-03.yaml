id: bootstrap-sass-2019-03
title: Backdoored bootstrap-sass gem runs code from a cookie
date: "2019-03-26"
severity: critical
summary: >-
  This release contains a backdoor that runs code sent in a cookie. Anyone able to reach an application that
  loaded the gem could take it over.
remediation:
  - >-
    Move to a version that is not listed, uninstall the bad gem and redeploy every application that bundled
    it.
  - >-
    Treat any server that ran it as breached: rebuild it, and rotate the application's secrets and database
    passwords.
aliases:
  CVE-2019-10842: ["bootstrap-sass"]
  GHSA-vqqv-v9m2-48p2: ["bootstrap-sass"]
references:
  - https://github.com/twbs/bootstrap-sass/issues/1195
indicators: []
packages:
  RubyGems:
    "bootstrap-sass": ["3.2.0.3"]
