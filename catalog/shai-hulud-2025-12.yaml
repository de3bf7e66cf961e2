id: shai-hulud-2025-12
title: Shai-Hulud returns with renamed files
date: "2025-12-28"
severity: critical
summary: >-
  This is the November 2025 Shai-Hulud worm under new file names. Expect the same behaviour: it steals
  credentials, infects the victim's packages and may destroy the home directory.
remediation:
  - >-
    Before you revoke or rotate any token, kill the worm's Bun processes, take the machine off the network,
    and delete bun_installer.js, environment_source.js and any GitHub runner that you did not register. The
    worm can wipe the home directory when it loses its access.
  - >-
    Only after that, and from a clean machine, rotate the GitHub and registry tokens, SSH keys, cloud
    credentials and CI secrets that the machine could reach.
  - >-
    Check your GitHub account and the packages you publish for repositories, workflows, commits and releases
    that you did not make. Stolen data is kept in 3nvir0nm3nt.json, cl0vd.json, c9nt3nts.json and
    pigS3cr3ts.json.
  - >-
    Move to a version that is not listed, delete node_modules and clear the package manager's cache, then
    reinstall.
aliases: {}
references:
  - https://github.com/Cobenian/shai-hulud-detect
indicators:
  - 'bun_installer.js'
  - 'environment_source.js'
  - '3nvir0nm3nt.json'
  - 'cl0vd.json'
  - 'c9nt3nts.json'
  - 'pigS3cr3ts.json'
ambiguous:
  - 'bun_installer.js'
  - 'environment_source.js'
packages:
  npm:
    "@vietmoney/react-big-calendar": ["0.26.0", "0.26.1", "0.26.2"]
