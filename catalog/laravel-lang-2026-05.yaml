id: laravel-lang-2026-05
title: Rewritten Laravel-Lang tags run a stealer on autoload
date: "2026-05-22"
severity: critical
summary: >-
  An attacker rewrote the tags of the laravel-lang packages lang, http-statuses, attributes and actions so
  that Composer's autoloader ran a stealer. Clean installs share the same version numbers, so no version is
  listed.
remediation:
  - >-
    If you installed or updated these packages on or soon after 22 May 2026, compare the commit hashes in
    composer.lock with those in the references.
  - >-
    If you had a malicious commit, take the machine off the network and rotate every secret that it could
    read, including those in .env.
  - >-
    Delete vendor/ and Composer's cache, then reinstall from commits that you have checked.
aliases: {}
references:
  - https://www.stepsecurity.io/blog/laravel-lang-supply-chain-attack
  - https://socket.dev/blog/laravel-lang-compromise
  - https://github.com/Laravel-Lang/lang/issues/8295
indicators: []
packages: {}
