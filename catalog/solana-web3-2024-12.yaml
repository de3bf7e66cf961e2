id: solana-web3-2024-12
title: Backdoored @solana/web3.js releases steal private keys
date: "2024-12-02"
severity: critical
summary: >-
  Two releases from a compromised publishing account send private keys to the attacker. Programs that handle
  keys directly, such as bots, are the ones exposed.
remediation:
  - >-
    Stop every service that runs this version.
  - >-
    Create new wallets on a clean machine and move the funds out of any wallet whose key or seed phrase it
    handled. Replace any authority keys too.
  - >-
    Move to a version that is not listed, reinstall, then rebuild and redeploy.
aliases:
  MAL-2024-11183: ["@solana/web3.js"]
  GHSA-2mhj-xmf4-pr8m: ["@solana/web3.js"]
  GHSA-jcxm-7wvp-g6p5: ["@solana/web3.js"]
  CVE-2024-54134: ["@solana/web3.js"]
references:
  - https://github.com/solana-labs/solana-web3.js/security/advisories/GHSA-jcxm-7wvp-g6p5
  - https://socket.dev/blog/supply-chain-attack-solana-web3-js-library
indicators: []
packages:
  npm:
    "@solana/web3.js": ["1.95.6", "1.95.7"]
