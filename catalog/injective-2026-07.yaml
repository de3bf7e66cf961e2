id: injective-2026-07
title: Backdoored Injective SDK steals wallet seed phrases and keys
date: "2026-07-08"
severity: critical
summary: >-
  This release of @injectivelabs/sdk-ts sends out the seed phrases and private keys that it is asked to load.
  The other listed packages depend on it. The code runs when a wallet is used, not during installation.
remediation:
  - >-
    Stop every service that runs this version.
  - >-
    Create new wallets on a clean machine and move the funds out of any wallet whose key or seed phrase it
    handled.
  - >-
    Move all @injectivelabs packages to a version that is not listed, then rebuild, redeploy and purge caches.
  - >-
    If you shipped it to users, tell them to move their funds too.
aliases:
  MAL-2026-10165: ["@injectivelabs/sdk-ts"]
  GHSA-5fc4-fm2x-6f4r: ["@injectivelabs/sdk-ts"]
references:
  - https://github.com/InjectiveLabs/injective-ts/issues/697
indicators: []
packages:
  npm:
    "@injectivelabs/exceptions": ["1.20.21"]
    "@injectivelabs/networks": ["1.20.21"]
    "@injectivelabs/sdk-ts": ["1.20.21"]
    "@injectivelabs/ts-types": ["1.20.21"]
    "@injectivelabs/utils": ["1.20.21"]
    "@injectivelabs/wallet-base": ["1.20.21"]
    "@injectivelabs/wallet-core": ["1.20.21"]
    "@injectivelabs/wallet-cosmos": ["1.20.21"]
    "@injectivelabs/wallet-cosmos-strategy": ["1.20.21"]
    "@injectivelabs/wallet-cosmostation": ["1.20.21"]
    "@injectivelabs/wallet-evm": ["1.20.21"]
    "@injectivelabs/wallet-ledger": ["1.20.21"]
    "@injectivelabs/wallet-magic": ["1.20.21"]
    "@injectivelabs/wallet-private-key": ["1.20.21"]
    "@injectivelabs/wallet-strategy": ["1.20.21"]
    "@injectivelabs/wallet-trezor": ["1.20.21"]
    "@injectivelabs/wallet-turnkey": ["1.20.21"]
    "@injectivelabs/wallet-wallet-connect": ["1.20.21"]
