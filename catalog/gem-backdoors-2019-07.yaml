id: gem-backdoors-2019-07
title: Hijacked gems run code that the attacker supplies
date: "2019-07-16"
severity: critical
summary: >-
  One release each of paranoid2, datagrid, simple_captcha2 and omniauth-weibo-oauth2 has a backdoor that runs
  the attacker's code inside the application that loads the gem.
remediation:
  - >-
    Move to a version that is not listed, delete the gem from vendor/cache and any private gem server, and
    redeploy.
  - >-
    Rebuild the servers that ran the application with it, since the backdoor could run anything there.
  - >-
    Rotate what the application could read: secret_key_base, database passwords, OAuth secrets and API keys.
aliases:
  CVE-2019-13589: ["paranoid2"]
  CVE-2019-14281: ["datagrid"]
  CVE-2019-14282: ["simple_captcha2"]
  CVE-2019-17268: ["omniauth-weibo-oauth2"]
references:
  - https://github.com/rubysec/ruby-advisory-db
  - https://github.com/rubygems/rubygems.org/issues/2051
  - https://github.com/rubygems/rubygems.org/issues/2072
  - https://github.com/rubygems/rubygems.org/issues/2073
  - https://github.com/beenhero/omniauth-weibo-oauth2/issues/36
indicators: []
packages:
  RubyGems:
    "datagrid": ["1.0.6"]
    "omniauth-weibo-oauth2": ["0.4.6"]
    "paranoid2": ["1.1.6"]
    "simple_captcha2": ["0.2.3"]
