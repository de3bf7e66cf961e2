id: polymarket-2026-05
title: Fake Polymarket trading tools steal wallet keys
date: "2026-05-21"
severity: critical
summary: >-
  These packages pose as Polymarket trading tools. A fake wallet set-up step captures the private key and
  hands it to the attacker.
remediation:
  - >-
    Create new wallets on a clean machine and move the funds out of any wallet whose key or seed phrase the
    tool was given or could read.
  - >-
    Remove the package from the project and its lockfile, delete node_modules and clear the package manager's
    cache.
  - >-
    Delete ~/.polybot/device.json and ~/.polybot/wallets.json, and any global install of the tool.
aliases: {}
references:
  - https://safedep.io/malicious-polymarket-npm-crypto-wallet-drainer
indicators:
  - '~/.polybot/device.json'
  - '~/.polybot/wallets.json'
ambiguous:
  - '~/.polybot/device.json'
  - '~/.polybot/wallets.json'
packages:
  npm:
    "polymarket-ai-agent": ["0.1.0", "0.1.1"]
    "polymarket-auto-trade": ["0.1.0", "0.1.1"]
    "polymarket-bot": ["0.1.0", "0.1.1"]
    "polymarket-claude-code": ["0.1.0", "0.1.1"]
    "polymarket-copy-trading": ["0.1.0", "0.1.1"]
    "polymarket-terminal": ["0.1.0", "0.1.1"]
    "polymarket-trade": ["0.1.0", "0.1.1"]
    "polymarket-trader": ["0.1.0", "0.1.1"]
    "polymarket-trading-cli": ["0.1.0", "0.1.1"]
