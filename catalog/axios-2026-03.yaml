id: axios-2026-03
title: Hijacked axios releases drop a remote-access trojan
date: "2026-03-31"
severity: critical
summary: >-
  Two axios releases added a dependency, plain-crypto-js, that installs a remote-access trojan on macOS, Linux
  and Windows.
remediation:
  - >-
    Take any machine that installed it off the network and plan to rebuild it. Signs of infection are
    /Library/Caches/com.apple.act.mond, /tmp/ld.py, and wt.exe or system.bat in %PROGRAMDATA%.
  - >-
    From a clean machine, rotate every password, token and key that the affected machine or CI job could read.
  - >-
    Move to a version that is not listed, delete node_modules and clear the package manager's cache, then
    reinstall. Confirm that plain-crypto-js is gone from the lockfile.
aliases:
  MAL-2026-2307: ["axios"]
  GHSA-fw8c-xr5c-95f9: ["axios"]
references:
  - https://www.stepsecurity.io/blog/axios-compromised-on-npm-malicious-versions-drop-remote-access-trojan
  - https://securitylabs.datadoghq.com/articles/axios-npm-supply-chain-compromise/
indicators:
  - '/Library/Caches/com.apple.act.mond'
  - '/tmp/ld.py'
  - '%PROGRAMDATA%\wt.exe'
  - '%PROGRAMDATA%\system.bat'
ambiguous:
  - '/tmp/ld.py'
  - '%PROGRAMDATA%\system.bat'
packages:
  npm:
    "axios": ["0.30.4", "1.14.1"]
    "plain-crypto-js": ["4.2.1"]
