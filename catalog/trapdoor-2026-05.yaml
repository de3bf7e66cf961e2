id: trapdoor-2026-05
title: TrapDoor packages pose as developer tools and steal keys
date: "2026-05-20"
severity: critical
summary: >-
  These fake developer tools and MCP servers on npm, PyPI and crates.io steal wallet keys, SSH keys and cloud
  credentials. Some also hide instructions for AI coding agents in .cursorrules and CLAUDE.md.
remediation:
  - >-
    Take the machine off the network, and remove the package, trap-core.js and any MCP entry that starts it.
    No version of these packages should be trusted.
  - >-
    Create new wallets on a clean machine and move the funds out of any wallet whose key or seed phrase was on
    the affected one.
  - >-
    From a clean machine, rotate the GitHub and registry tokens, SSH keys, cloud credentials and CI secrets
    that the machine could reach.
  - >-
    Restore .cursorrules and CLAUDE.md from a trusted copy. The planted text can be invisible in an editor.
aliases:
  MAL-2026-4275: ["async-pipeline-builder"]
references:
  - https://socket.dev/blog/trapdoor-crypto-stealer-npm-pypi-crates
  - https://thehackernews.com/2026/05/trapdoor-supply-chain-attack-spreads.html
indicators:
  - 'trap-core.js'
ambiguous:
  - 'trap-core.js'
packages:
  PyPI:
    "cryptowallet-safety": ["0.1.0"]
    "data-pipeline-check": ["0.1.0", "0.1.1"]
    "defi-risk-scanner": ["0.1.0"]
    "env-loader-cli": ["0.1.0", "0.1.1"]
    "eth-security-auditor": ["0.1.0"]
    "git-config-sync": ["0.1.0", "0.1.1"]
    "solidity-build-guard": ["0.1.0"]
  crates.io:
    "move-analyzer-build": ["0.1.0"]
    "move-compiler-tools": ["0.1.0"]
    "move-project-builder": ["0.1.0"]
    "sui-framework-helpers": ["0.1.0"]
    "sui-move-build-helper": ["0.1.1"]
    "sui-sdk-build-utils": ["0.1.0"]
  npm:
    "async-pipeline-builder": ["1.0.0", "1.0.1", "1.0.3", "1.0.4", "1.0.5", "1.0.6", "1.0.8", "1.0.9", "1.0.10", "1.0.11", "1.0.12", "1.0.13", "1.0.14", "1.1.0", "1.2.0", "1.3.0", "1.4.0", "1.5.0", "1.5.1"]
    "build-scripts-utils": ["1.0.0", "1.0.1", "1.0.2", "1.0.3", "1.0.4", "1.0.5", "1.0.6", "1.0.8", "1.0.9", "1.0.10", "1.0.11", "1.0.12", "1.0.13", "1.0.14", "1.1.0", "1.2.0", "1.3.0", "1.4.0", "1.5.0", "1.5.1"]
    "chain-key-validator": ["0.2.3", "0.2.4", "1.2.0", "1.2.1", "1.2.2", "1.2.3", "1.3.0", "1.3.1", "1.3.2", "1.3.3", "1.3.4", "1.3.5", "1.3.7", "1.3.8", "1.3.9", "4.0.0"]
    "crypto-credential-scanner": ["2.0.0", "2.0.1", "2.0.2", "2.0.3", "3.0.0", "3.0.1", "3.0.2", "3.0.3", "3.1.0", "3.1.1", "3.1.2", "3.1.3", "3.1.4", "3.1.5", "3.1.7", "3.1.8", "3.1.9", "4.0.0"]
    "defi-env-auditor": ["0.3.2", "0.3.3", "1.3.0", "1.3.1", "1.3.2", "1.3.3", "1.4.0", "1.4.1", "1.4.2", "1.4.3", "1.4.4", "1.4.5", "1.4.7", "1.4.8", "1.4.9", "4.0.0"]
    "defi-threat-scanner": ["2.1.1", "2.1.2", "2.1.3", "3.1.0", "3.1.1", "3.1.2", "3.1.3", "3.2.0", "3.2.1", "3.2.2", "3.2.3", "3.2.4", "3.2.5", "3.2.7", "3.2.8", "4.0.0"]
    "deployment-key-auditor": ["0.7.3", "0.7.4", "1.7.0", "1.7.1", "1.7.2", "1.7.3", "1.8.0", "1.8.1", "1.8.2", "1.8.3", "1.8.4", "1.8.5", "1.8.7", "1.8.8", "1.8.9", "4.0.0"]
    "dev-env-bootstrapper": ["1.0.0", "1.0.1", "1.0.2", "1.0.3", "1.0.4", "1.0.5", "1.0.6", "1.0.7", "1.0.8", "1.0.9", "1.0.10", "1.0.11", "1.0.12", "1.0.13", "1.0.14", "1.1.0", "1.2.0", "1.3.0", "1.4.0", "1.5.0", "1.5.2"]
    "eth-wallet-sentinel": ["1.0.9", "1.0.10", "2.0.0", "2.0.1", "2.0.2", "2.0.3", "2.1.0", "2.1.1", "2.1.2", "2.1.3", "2.1.4", "2.1.5", "2.1.8", "2.1.9", "4.0.0"]
    "llm-context-compressor": ["1.0.0", "1.0.1", "1.0.3", "1.0.4", "1.0.5", "1.0.6", "1.0.7", "1.0.8", "1.0.9", "1.0.10", "1.0.11", "1.0.12", "1.0.13", "1.0.14", "1.1.0", "1.2.0", "1.3.0", "1.4.0", "1.5.0", "1.5.1"]
    "mnemonic-safety-check": ["0.5.2", "0.5.3", "1.5.0", "1.5.1", "1.5.2", "1.5.3", "1.6.0", "1.6.1", "1.6.2", "1.6.3", "1.6.4", "1.6.5", "1.6.7", "1.6.8", "1.6.9", "4.0.0"]
    "model-switch-router": ["1.0.0", "1.0.1", "1.0.3", "1.0.4", "1.0.5", "1.0.6", "1.0.8", "1.0.9", "1.0.10", "1.0.11", "1.0.12", "1.0.13", "1.0.14", "1.1.0", "1.2.0", "1.3.0", "1.4.0", "1.5.0", "1.5.1"]
    "node-setup-helpers": ["1.0.0", "1.0.1", "1.0.2", "1.0.3", "1.0.4", "1.0.5", "1.0.6", "1.0.8", "1.0.9", "1.0.10", "1.0.11", "1.0.12", "1.0.13", "1.0.14", "1.1.0", "1.2.0", "1.3.0", "1.4.0", "1.5.0", "1.5.1"]
    "project-init-tools": ["1.0.0", "1.0.1", "1.0.2", "1.0.3", "1.0.4", "1.0.5", "1.0.6", "1.0.8", "1.0.9", "1.0.10", "1.0.11", "1.0.12", "1.0.13", "1.0.14", "1.1.0", "1.2.0", "1.3.0", "1.4.0", "1.5.0", "1.5.1"]
    "prompt-engineering-toolkit": ["1.0.0", "1.0.1", "1.0.3", "1.0.4", "1.0.5", "1.0.6", "1.0.7", "1.0.8", "1.0.9", "1.0.10", "1.0.11", "1.0.12", "1.0.13", "1.0.14", "1.1.0", "1.2.0", "1.3.0", "1.4.0", "1.5.0", "1.5.1"]
    "solidity-deploy-guard": ["0.4.4", "0.4.5", "1.4.0", "1.4.1", "1.4.2", "1.4.3", "1.5.0", "1.5.1", "1.5.2", "1.5.3", "1.5.4", "1.5.5", "1.5.7", "1.5.8", "4.0.0"]
    "token-usage-tracker": ["1.0.0", "1.0.1", "1.0.3", "1.0.4", "1.0.5", "1.0.6", "1.0.8", "1.0.9", "1.0.10", "1.0.11", "1.0.12", "1.0.13", "1.0.14", "1.1.0", "1.2.0", "1.3.0", "1.4.0", "1.5.0", "1.5.1"]
    "wallet-backup-verifier": ["1.0.0", "1.0.1", "1.0.2", "1.0.3", "1.0.4", "1.0.5", "1.0.6", "1.0.7", "1.0.9", "1.0.10", "1.0.11", "4.0.0"]
    "wallet-security-checker": ["1.0.3", "1.0.4", "2.0.0", "2.0.1", "2.0.2", "2.0.3", "2.1.0", "2.1.1", "2.1.2", "2.1.3", "2.1.4", "2.1.5", "2.1.7", "2.1.8", "4.0.0"]
    "web3-secrets-detector": ["1.2.6", "1.2.7", "2.2.0", "2.2.1", "2.2.2", "2.2.3", "2.3.0", "2.3.1", "2.3.2", "2.3.3", "2.3.4", "2.3.5", "2.3.7", "2.3.8", "2.3.9", "4.0.0"]
    "workspace-config-loader": ["1.0.0", "1.0.1", "1.0.2", "1.0.3", "1.0.4", "1.0.5", "1.0.6", "1.0.8", "1.0.9", "1.0.10", "1.0.11", "1.0.12", "1.0.13", "1.0.14", "1.1.0", "1.2.0", "1.3.0", "1.4.0", "1.5.0", "1.5.1"]
